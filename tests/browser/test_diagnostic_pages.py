import numpy as np
import pandas as pd
from playwright.sync_api import expect


def test_a_typed_table_gets_its_page_without_a_slider(visit):
    visitor = visit()
    page = visitor.page
    page.get_by_role("button", name="Type a 2×2 table").click()
    counts = {"True positives": "90", "False positives": "100", "False negatives": "10", "True negatives": "1,900"}
    for label, count in counts.items():
        page.get_by_label(label).fill(count)
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator(".page-title")).to_have_text("Confusion table")
    assert visitor.shown("tp", "tn", "sensitivity", "specificity") == [90, 1900, 90, 95]
    expect(page.get_by_role("slider")).to_have_count(0)
    page.get_by_label("Prevalence in the population").fill("10")
    page.keyboard.press("Enter")
    expect(page.locator("[data-metric=ppv_at_prevalence]")).to_have_text("66.7%")


def test_a_typed_table_reaches_its_page_however_soon_it_is_sent(visit):
    visitor = visit()
    page = visitor.page
    page.get_by_role("button", name="Type a 2×2 table").click()
    for label in ("True positives", "False positives", "False negatives", "True negatives"):
        page.get_by_label(label).press_sequentially("25")
    page.get_by_role("button", name="Use this table").click()
    # Any run that the courier asked for would race with the form's.
    assert page.evaluate("window.courier.sent") == 0
    assert visitor.shown("tp", "tn") == [25, 25]


def test_clearing_the_data_empties_the_typed_table(visit):
    visitor = visit()
    page = visitor.page
    visitor.upload(pd.DataFrame({"outcome": [0, 1] * 10, "risk": np.linspace(0.1, 0.9, 20)}))
    page.get_by_text("Open other data").click()
    page.get_by_role("button", name="Type a 2×2 table").click()
    for label in ("True positives", "False positives", "False negatives", "True negatives"):
        page.get_by_label(label).fill("25")
    page.get_by_role("button", name="Use this table").click()
    expect(page.locator(".page-title")).to_have_text("Confusion table")
    visitor.go("Data")
    page.get_by_role("button", name="Clear data").click()
    expect(page.get_by_text("Or try an example")).to_be_visible()
    page.get_by_role("button", name="Type a 2×2 table").click()
    expect(page.get_by_label("True negatives")).to_have_value("")


def test_a_screening_test_is_not_rounded_to_perfection(visit):
    page = visit().page
    page.get_by_role("button", name="Type a 2×2 table").click()
    counts = {"True positives": "90", "False positives": "30", "False negatives": "10", "True negatives": "99970"}
    for label, count in counts.items():
        page.get_by_label(label).fill(count)
    page.get_by_role("button", name="Use this table").click()
    for key, shown in {"specificity": "99.970%", "npv": "99.990%", "type1_error": "0.030%", "ppv": "75.0%"}.items():
        expect(page.locator(f"[data-metric={key}]")).to_have_text(shown)


def test_a_ratings_order_is_asked_and_its_slider_steps_through_the_labels(visit):
    visitor = visit()
    page = visitor.page
    ratings = np.repeat(["2", "3", "4a", "4b", "5"] * 2, [33, 6, 6, 11, 2, 3, 2, 2, 11, 33])
    table = pd.DataFrame({"outcome": np.repeat([0, 1], [58, 51]), "prediction": ratings})
    file = {"name": "reads.csv", "mimeType": "text/csv", "buffer": table.to_csv(index=False).encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    page.get_by_role("button", name="Fill in their usual order").click()
    expect(page.get_by_text("'2' < '3' < '4a' < '4b' < '5'")).to_be_visible()
    visitor.go("ROC and threshold")
    page.get_by_label("Threshold rating").select_option("4a")
    expect(page.get_by_text("chosen after seeing these data")).to_be_visible()
    assert visitor.shown("tp", "fp") == [46, 19]
    page.get_by_role("slider", name="Threshold", exact=True).press("ArrowLeft")
    visitor.go("Summary")
    expect(page.get_by_text("Flagged: 'prediction' ≥ '3'.")).to_be_visible()
