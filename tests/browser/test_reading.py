"""Questions about statuses, joins and filters, answered on the Data page."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect


def upload_to(visitor, label, frame, name):
    file = {"name": name, "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    visitor.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").set_input_files(file)


def test_a_doubtful_status_is_settled_by_a_button(visit):
    random, visitor = np.random.default_rng(1), visit()
    time = random.exponential(3, 60).round(2)
    rows = pd.DataFrame({"time": time, "status": [0, 1] * 29 + [9, 9], "lp": (random.normal(size=60) - time).round(2)})
    upload_to(visitor, "A table with observed", rows, "cohort.csv")
    visitor.page.get_by_role("button", name="'1' 29 rows").click()
    visitor.page.get_by_role("button", name="“9” means censored").click()
    expect(visitor.page.get_by_role("row", name="9 2 Censored")).to_be_visible()
    expect(visitor.page.get_by_role("row", name="0 29 Censored")).to_be_visible()


def test_a_filter_outlasts_further_files_and_a_list_of_ids(visit):
    random, visitor = np.random.default_rng(2), visit()
    page = visitor.page
    rows = pd.DataFrame([(f"L{n}", env) for n in range(30) for env in ("dry", "wet")], columns=["line", "env"])
    signal = random.normal(size=60)
    observed, gblup, rkhs = ((signal + random.normal(0, 0.7, 60)).round(3) for _ in range(3))
    visitor.upload(rows.assign(observed=observed, gblup=gblup, age=np.arange(60) // 2 % 10))
    page.get_by_text("How the file is read").click()
    # A list closes when the page scrolls, so the panel must have unfolded and the field be in view.
    page.wait_for_function("document.getAnimations().every((each) => each.playState !== 'running')")
    field = page.get_by_role("combobox", name="Keep only rows where")
    field.evaluate("(field) => field.scrollIntoView({block: 'center'})")
    visitor.settle()
    field.click()
    page.keyboard.type("age>=5")
    page.get_by_text("Add: age>=5").click()
    expect(page.get_by_text("30 of 30 rows are used")).to_be_visible()
    page.get_by_text("Add a second file", exact=True).click()
    upload_to(visitor, "that the first lacks", rows.assign(rkhs=rkhs)[::-1], "rkhs.csv")
    expect(page.get_by_text("on 'line' and 'env', giving 30 rows")).to_be_visible()
    upload_to(visitor, "A further file", rows[["line"]][:40:2].assign(origin="north"), "lines.csv")
    expect(page.get_by_text("lines.csv on 'line', giving 20 rows")).to_be_visible()
    upload_to(visitor, "Keep only listed IDs", rows[["line"]][:20:2], "ids.csv")
    expect(page.get_by_text("10 of 10 rows are used")).to_be_visible()
    for label in ("Remove the list", "Remove the last file", "Remove the second file"):
        page.get_by_role("button", name=label).click()
        visitor.settle()
    expect(page.get_by_text("30 of 30 rows are used")).to_be_visible()
    expect(page.get_by_text("Only rows with age>=5.")).to_have_count(2)
