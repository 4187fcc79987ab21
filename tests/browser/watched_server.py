"""`predcheck FILE`, with quick housekeeping and no temporary folder. It keeps what Streamlit holds in state.json."""

import json
import sys
import tempfile
import threading
import time
from pathlib import Path

from streamlit import runtime

from predcheck.dashboard import browsers, launch
from predcheck.samples.sources import Source


def watch():
    while True:
        time.sleep(0.05)
        if browsers.SESSIONS or Path("state.json").exists():
            server = runtime.get_instance()
            state = {
                "sessions": server._session_mgr.num_sessions(),
                "uploads": sum(map(len, list(server.uploaded_file_mgr.file_storage.values()))),
            }
            Path("state.new").write_text(json.dumps(state))
            Path("state.new").replace("state.json")


if __name__ == "__main__":
    browsers.HEARTBEAT_SECONDS = 0.5
    tempfile.tempdir = "no such folder"
    threading.Thread(target=watch, daemon=True).start()
    source = Source("offered.csv", b"died,risk\n1,0.8\n0,0.1\n0,0.4\n1,0.3\n")
    launch.launch(source, int(sys.argv[-1].split("=")[1]), host=None, open_browser=False)
