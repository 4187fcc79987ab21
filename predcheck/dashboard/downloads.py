"""Files for the browser that asked, each made on demand and given once. Streamlit's own are open to any address."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from metrics import InputError
from predcheck.dashboard import browsers, courier
from predcheck.dashboard.server import COOKIE
from predcheck.dashboard.workspace import Workspace
from predcheck.sections.blocks import Text

Make = Callable[[], bytes | str]

_LONGEST_SUBJECT_BYTES = 150


@dataclass(frozen=True)
class File:
    name: str
    make: Make
    edition: str
    cookie: str | None


def file_name(name: str, subject: str, extension: str) -> str:
    """Letters of any script, digits, points and hyphens, which every file system takes."""
    words = "".join(each if each.isalnum() or each in ".-" else " " for each in subject.replace("%", "pct")).split()
    short = "_".join(words).encode()
    if len(short) > _LONGEST_SUBJECT_BYTES:
        short = short[: _LONGEST_SUBJECT_BYTES // 2] + b"__" + short[-_LONGEST_SUBJECT_BYTES // 2 :]
    return f"{name}_{short.decode(errors='ignore')}".rstrip("_.") + f".{extension}"


def button(label: str, make: Make | None, name: str, key: str, kind: Any = "tertiary") -> None:
    """Disabled while there is no `make`.

    A click asks for the file on the screen. If the same run changes the screen, the new file takes its place.
    """
    asked = st.session_state.setdefault("files asked for", {})
    file = make and File(name, make, courier.edition(), st.context.cookies.get(COOKIE))
    if key in asked:
        asked[key] = file
    ask = {"on_click": asked.update, "args": ({key: file},)}
    st.button(label, key=key, type=kind, icon=":material/download:", disabled=file is None, **ask)


def tickets(workspace: Workspace) -> dict[str, str]:
    """The name of each file that waits for this tab, by its ticket. Call once the page is drawn."""
    asked, own = st.session_state.get("files asked for", {}), st.session_state.setdefault("tickets", [])
    while asked:
        if (file := asked.popitem()[1]) and file.edition == workspace.edition:
            own.append(secrets.token_urlsafe(32))
            workspace.downloads[own[-1]] = file
    return {ticket: file.name for ticket in own if (file := workspace.downloads.get(ticket))}


def _serve(request: Request) -> Response:
    """The ticket comes in a header, which keeps it out of logs, and which no page of another origin can send."""
    ticket = request.headers.get("X-Ticket", "")
    for workspace in browsers.workspaces():
        if (file := workspace.downloads.get(ticket)) and file.cookie == request.cookies.get(COOKIE):
            workspace.downloads.pop(ticket, None)
            try:
                content = file.make()
            except InputError as refusal:
                workspace.messages.append(refusal)
                return Response(status_code=422)
            except Exception:
                workspace.messages.append(
                    Text("predcheck met a fault of its own and could not make that file.", "doubt")
                )
                raise
            if file.edition == workspace.edition:
                # Compressing a large file would hold up every other user.
                headers = {"Cache-Control": "no-store", "Content-Encoding": "identity"}
                return Response(content, headers=headers, media_type="application/octet-stream")
    return Response(status_code=404)


ROUTE = Route("/{page:path}download", _serve, methods=["POST"])
"""Beneath any page's address, so that a base path or a proxy's prefix needs no setting."""
