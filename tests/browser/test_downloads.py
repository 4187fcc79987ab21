"""Files go to the browser that owns the data, and end with the data."""

import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, Visitor, running_server

LINES = pd.DataFrame({"id": [f"L{n}" for n in range(50)], "yield": np.arange(50) % 23, "gblup": np.arange(50) / 3})


@pytest.fixture
def selecting(visit):
    visitor = visit()
    visitor.upload(LINES)
    visitor.go("Selection")
    return visitor


def unused_ticket(visitor):
    """Asks for a file, and keeps the page's request for it from reaching the server."""
    visitor.page.route("**/download", lambda route: route.fulfill(body=""))
    with visitor.page.expect_request("**/download") as request:
        visitor.download("Selected IDs")
    return {"X-Ticket": request.value.headers["x-ticket"]}


def test_a_file_goes_once_and_only_to_its_own_browser(selecting, visit):
    ticket, address = unused_ticket(selecting), f"{selecting.server}/download"
    assert visit().context.request.post(address, headers=ticket).status == 404
    assert selecting.context.request.post(address).status == 404
    response = selecting.context.request.post(address, headers=ticket)
    assert "L49" in response.text() and response.headers["cache-control"] == "no-store"
    assert selecting.context.request.post(address, headers=ticket).status == 404


def test_no_other_origin_is_allowed_to_send_a_ticket(selecting):
    asking = {"Origin": "http://localhost", "Access-Control-Request-Method": "POST"}
    response = selecting.context.request.fetch(f"{selecting.server}/download", method="OPTIONS", headers=asking)
    assert "access-control-allow-origin" not in response.headers


def test_clearing_the_data_empties_a_second_tab_and_ends_its_downloads(selecting):
    ticket, second = unused_ticket(selecting), selecting.context.new_page()
    second.goto(f"{selecting.server}/summary")
    second.get_by_role("button", name="Clear data").click()
    # Well before the next heartbeat would.
    expect(selecting.page.get_by_text("There are no data yet")).to_be_visible(timeout=15_000)
    expect(selecting.page.locator(".explorer")).to_have_count(0)
    assert selecting.context.request.post(f"{selecting.server}/download", headers=ticket).status == 404


def test_a_tab_that_has_not_heard_of_the_clearing_gets_no_file(selecting):
    selecting.page.evaluate("courier.otherTabs.close(); courier.otherTabs = new BroadcastChannel('unheard')")
    second = selecting.context.new_page()
    second.goto(f"{selecting.server}/summary")
    second.get_by_role("button", name="Clear data").click()
    expect(second.get_by_text("There are no data yet")).to_be_visible()
    selecting.page.get_by_role("button", name="Selected IDs").click()
    expect(selecting.page.get_by_text("There are no data yet")).to_be_visible()
    selecting.settle()
    assert [url for url in selecting.requests if url.endswith("/download")] == []


def test_the_report_and_the_settings_come_the_same_way(selecting):
    selecting.go("Report")
    assert "gblup" in json.dumps(json.loads(selecting.download("Save the settings").path().read_bytes()))
    assert selecting.download("Download the report").path().stat().st_size > 10_000
    assert sum(url.endswith("/download") for url in selecting.requests) == 2
    assert [url for url in selecting.requests if "/media/" in url and not url.endswith((".woff2", ".svg"))] == []


def test_choices_and_files_work_under_a_base_path(browser, tmp_path):
    command = ["-m", "streamlit", "run", ROOT / "app.py", "--server.headless=true", "--server.baseUrlPath=lab/check"]
    with running_server(tmp_path, command) as (address, _):
        visitor = Visitor(browser, f"{address}/lab/check").open()
        visitor.upload(LINES)
        visitor.go("Selection")
        visitor.type(visitor.page.get_by_label("Exact percentage selected"), "20")
        assert len(pd.read_csv(visitor.download("Selected IDs").path())) == 10
        visitor.context.close()
