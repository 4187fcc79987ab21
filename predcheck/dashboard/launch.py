"""Running app.py, from a checkout or from where the wheel put it."""

from streamlit.web import cli

from predcheck.dashboard import browsers
from predcheck.dashboard.server import SITE
from predcheck.samples.sources import Source


def launch(source: Source | None, port: int | None, host: str | None, open_browser: bool) -> None:
    if source:
        browsers.offer_to_first_browser(source)
    options = [] if port is None else [f"--server.port={port}"]
    if not open_browser:
        options.append("--server.headless=true")
    if host:
        options += ["--server.address=0.0.0.0", f"--browser.serverAddress={host}"]
        options += [f"--server.allowedHosts={name}" for name in (host, "localhost", "127.0.0.1")]
    cli.main(["run", str(SITE / "app.py"), *options], prog_name="predcheck", standalone_mode=False)
