import socket
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from predcheck.examples import EXAMPLES


def every_tab(visitor):
    for title in visitor.page.get_by_test_id("stSidebarNavLink").all_inner_texts():
        visitor.go(title.strip())
        yield title
        for tab in visitor.page.get_by_role("tab").all()[1:]:
            tab.click()
            visitor.settle()
            yield title


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_every_page_draws_with_each_example(visit, example):
    visitor = visit()
    visitor.example(example.title)
    titles = set()
    for title in every_tab(visitor):
        expect(visitor.page.locator(".pc .lead:visible, .explorer:visible, .pc:visible").first).to_be_visible()
        assert visitor.page.get_by_text("cannot be shown").count() == 0
        titles.add(title.strip())
    assert ("Selection" in titles) == (example.settings.kind == "continuous")


def test_column_names_are_shown_as_typed_and_fetch_nothing(visit):
    names = ["risk ![a](http://localhost:9/a.png) **b** $x$", "risk <img src='http://localhost:9/b.png'> Δ風"]
    random = np.random.default_rng(1)
    table = pd.DataFrame(
        {"died": np.arange(80) % 2, "centre": np.repeat(names, 40)} | {n: random.random(80) for n in names}
    )
    visitor = visit()
    visitor.upload(table)
    assert len(list(every_tab(visitor))) > 10
    visitor.go("Compare")
    for name in names:
        expect(visitor.page.locator(".legendtext").get_by_text(name, exact=True).first).to_be_visible()
        expect(visitor.page.get_by_role("rowheader", name=name).first).to_be_visible()


def test_each_browser_keeps_its_own_data_through_a_reload(visit):
    visitors = {rows: visit() for rows in (30, 40)}
    for rows, visitor in visitors.items():
        visitor.upload(pd.DataFrame({"died": np.arange(rows) % 2, "risk": np.linspace(0.1, 0.9, rows)}))
    for rows, visitor in visitors.items():
        expect(visitor.open("summary").page.get_by_text(f"on {rows} individuals")).to_be_visible()
    expect(visit("summary").page.get_by_text("There are no data yet")).to_be_visible()


def test_a_dropped_connection_keeps_the_data(visit):
    visitor, connections = visit(), []
    visitor.page.route_web_socket("**/stream", lambda route: connections.append((route, route.connect_to_server())))
    visitor.open().example(EXAMPLES["diabetes_risk"].title)
    for end in connections[0]:
        end.close()
    for _ in range(600):
        if len(connections) == 1:
            visitor.page.wait_for_timeout(100)
    assert len(connections) > 1
    visitor.settle()
    visitor.go("c-index")
    expect(visitor.page.get_by_text("AUC of 'risk_standard'")).to_be_visible()


def test_escape_closes_a_list_and_changes_nothing(visit):
    visitor = visit()
    visitor.example(EXAMPLES["breast_cancer"].title)
    visitor.go("Data")
    reading = visitor.page.locator(".lead").inner_text()
    fields = [visitor.page.get_by_role("combobox", name=name).first for name in ("Outcome", "Censored", "Predictions")]
    for field in (*fields, visitor.page.get_by_role("textbox", name="Horizon").first):
        field.click()
        field.press("Escape")
        field.press("Escape")
        visitor.page.locator(".page-title").click()
        visitor.settle()
        assert visitor.page.locator(".lead").inner_text() == reading


def test_the_first_page_loads_plotly_out_of_sight(visit):
    visitor = visit()
    expect(visitor.page.locator(".st-key-warm-up [data-testid=stPlotlyChart]")).to_be_attached()
    assert not visitor.page.locator(".st-key-warm-up").is_visible()
    assert any("PlotlyChart" in url for url in visitor.requests)


def test_pasted_cells(visit):
    page = visit().page
    page.get_by_role("button", name="Paste cells").click()
    page.get_by_label("Cells copied").fill("Outcome\tRisk\nyes\t0,8\nno\t0,1\nno\t0,4\nyes\t0,3\n")
    page.get_by_role("button", name="Use these cells").click()
    expect(page.get_by_text("4 of 4 rows are used")).to_be_visible()


def test_a_figure_has_its_own_download(visit):
    visitor = visit()
    visitor.example(EXAMPLES["diabetes_risk"].title)
    visitor.go("Calibration")
    visitor.page.get_by_role("button", name="Download").first.click()
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="PDF").first.click()
    assert download.value.path().read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_our_own_components_have_no_serious_accessibility_fault(visit, scheme):
    faults = []
    for name, titles in (
        ("diabetes_risk", ["Summary", "ROC and threshold", "Compare"]),
        ("simulated_breeding", ["Selection"]),
    ):
        visitor = visit(color_scheme=scheme)
        visitor.example(EXAMPLES[name].title)
        for title in titles:
            visitor.go(title)
            found = Axe().run(visitor.page, context="[data-testid=stHtml], .stBidiComponent").response
            assert found["passes"]
            faults += [
                (title, each["id"], each["nodes"][0]["html"])
                for each in found["violations"]
                if each["impact"] in ("serious", "critical")
            ]
    assert faults == []


def test_a_websocket_from_another_origin_is_refused(server):
    address = urlsplit(server)
    lines = [
        "GET /_stcore/stream HTTP/1.1",
        f"Host: {address.netloc}",
        "Origin: http://localhost:9",
        "Upgrade: websocket",
    ]
    lines += ["Connection: Upgrade", "Sec-WebSocket-Version: 13", f"Sec-WebSocket-Key: {'A' * 22}=="]
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        connection.sendall("\r\n".join([*lines, "", ""]).encode())
        assert b" 403 " in connection.recv(100)


def test_escape_keeps_the_first_choice_in_a_list_that_started_empty(visit):
    visitor = visit()
    page = visitor.page
    visitor.upload(
        pd.DataFrame({"died": np.arange(60) % 2, "risk": np.linspace(0.1, 0.9, 60), "age": np.arange(60) % 17})
    )
    for name, choice in (("Kind of outcome", "Time to an event"), ("Follow-up time", "age")):
        page.get_by_role("combobox", name=name).click()
        page.get_by_role("option", name=choice).click()
        page.keyboard.press("Escape")
        visitor.settle()
    page.locator(".page-title").click()
    visitor.settle()
    expect(page.locator(".lead")).to_contain_text("Reading 'age' as follow-up time")
