"""Letting go of what absent users have left in the server's memory."""

import asyncio
import ctypes
import gc
import math
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pyarrow
from streamlit import runtime

from predcheck.dashboard import browsers


def release_memory() -> None:
    """Hand freed memory back to the system; Arrow and glibc would each keep it for reuse."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


async def _keep_house() -> None:
    """Closes sessions disconnected for a whole round: they refer to the data, and a quiet server keeps them."""
    disconnected: set[str] = set()
    while True:
        await asyncio.sleep(browsers.HEARTBEAT_SECONDS)
        server, before = runtime.get_instance(), disconnected
        disconnected = {each for each in set(browsers.SESSIONS) if not server.is_active_session(each)}
        for session in before & disconnected:
            server.close_session(session)
            browsers.SESSIONS.discard(session)
        if browsers.sweep(time.monotonic()) or before:
            release_memory()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """When the server stops, so does all slow work, which would otherwise keep the process alive."""
    task = asyncio.create_task(_keep_house())
    yield
    task.cancel()
    browsers.sweep(math.inf)
