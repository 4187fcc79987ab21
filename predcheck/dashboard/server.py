"""What keeps the server private: a cookie for each browser, no foreign origins, and no data on disk or in logs."""

import logging
import secrets
import sys
import traceback
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PACKAGE = Path(__file__).parents[1]
SITE = _PACKAGE / "site" if (_PACKAGE / "site").is_dir() else _PACKAGE.parent
"""The folder of app.py, pages/ and .streamlit/: inside the package when installed, beside it in a checkout."""
SCRIPT = _PACKAGE / "dashboard" / "script.py"
COOKIE = "predcheck_browser"

_HEADERS = {
    "Content-Security-Policy": "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
    "style-src 'self' 'unsafe-inline'; connect-src 'self' data: blob:; form-action 'self'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
}


class Private:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        connection = HTTPConnection(scope)
        origin = connection.headers.get("origin")
        if scope["type"] == "websocket" and origin and urlsplit(origin).netloc != connection.headers.get("host"):
            # Streamlit would ask an outside service for this machine's address before it refused.
            return await send({"type": "websocket.close", "code": 1008})

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                if COOKIE not in connection.cookies and "/static/" not in scope["path"]:
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    cookie = f"{COOKIE}={secrets.token_urlsafe(32)}; Path=/; HttpOnly; SameSite=Lax{secure}"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        return await self.app(scope, receive, send_privately)


def discreet_record(*arguments: Any, **options: Any) -> logging.LogRecord:
    """An error's message may quote a cell, so a log keeps only its type and the line that raised it."""
    record = logging.LogRecord(*arguments, **options)
    if record.exc_info and (error := record.exc_info[1]):
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if _is_ours(frame.filename)]
        place = "".join(f" at {Path(frame.filename).name}:{frame.lineno}" for frame in (own or frames)[-1:])
        record.msg, record.args, record.exc_info = f"Unexpected {type(error).__name__}{place}.", (), None
    return record


def _is_ours(filename: str) -> bool:
    return any(Path(filename).is_relative_to(_PACKAGE.parent / package) for package in ("predcheck", "metrics"))


def apologise(_: Exception) -> bool:
    """Stands in for Streamlit's error box."""
    st.error("predcheck met a fault of its own and could not finish this page. Your data and choices are still loaded.")
    return True


def private_middleware() -> list[Middleware]:
    """Also makes the two changes that only the whole process can."""
    logging.setLogRecordFactory(discreet_record)
    # Starlette would write an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize
    return [Middleware(Private)]
