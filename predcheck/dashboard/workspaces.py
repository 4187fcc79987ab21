"""Each browser's workspace, found by its cookie, held in memory alone, and forgotten when idle."""

import gc
import math
import secrets
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial

import pyarrow
import streamlit as st

from predcheck.dashboard.server import COOKIE
from predcheck.dashboard.workspace import Workspace
from predcheck.sources import Source

IDLE_SECONDS = 3600
ABSENT_SECONDS = 150
"""After this long with no page open, results are freed; the file and the choices stay for the rest of the hour."""
HEARTBEAT_SECONDS = 30


@dataclass
class _Entry:
    workspace: Workspace
    used: float = 0.0
    seen: float = 0.0


_entries: dict[str, _Entry] = {}
_offered: list[Source] = []
_lock = threading.Lock()


def offer_to_first_browser(source: Source) -> None:
    _offered.append(source)


def _token() -> str:
    """A browser that refuses cookies keeps its data until it reloads."""
    cookie = st.context.cookies.get(COOKIE)
    is_ours = isinstance(cookie, str) and len(cookie) >= 40
    return str(st.session_state.setdefault("browser", cookie if is_ours else secrets.token_urlsafe(32)))


def current() -> Workspace:
    token = _token()
    with _lock:
        if not _sweeper.is_alive():
            _sweeper.start()
        entry = _entries.get(token) or _entries.setdefault(token, _Entry(Workspace()))
        entry.used = entry.seen = time.monotonic()
        if _offered:
            entry.workspace.arrivals.append(partial(entry.workspace.open, _offered.pop()))
    return entry.workspace


@st.fragment(run_every=HEARTBEAT_SECONDS)
def heartbeat() -> None:
    """Tells the server that a page is open, and empties that page once its workspace has been forgotten."""
    if entry := _entries.get(_token()):
        entry.seen = time.monotonic()
    else:
        st.rerun()


def sweep(now: float) -> None:
    with _lock:
        for token, entry in list(_entries.items()):
            if now - entry.used > IDLE_SECONDS:
                _entries.pop(token).workspace.clear()
            elif now - entry.seen > ABSENT_SECONDS:
                entry.workspace.shed()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """When the server stops, so does all slow work, which would otherwise keep the process alive."""
    yield
    sweep(math.inf)


def _keep_sweeping() -> None:
    while True:
        time.sleep(HEARTBEAT_SECONDS)
        sweep(time.monotonic())
        release_memory()


def release_memory() -> None:
    """Samples refer to their own cached results, so only the collector frees them; Arrow keeps a pool of its own."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()


_sweeper = threading.Thread(target=_keep_sweeping, name="predcheck-sweeper", daemon=True)
