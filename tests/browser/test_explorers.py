import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix, roc_curve

import metrics
from predcheck.examples import EXAMPLES


@pytest.fixture(scope="module")
def patients():
    random = np.random.default_rng(3)
    risk = random.beta(1.5, 5, 5000)
    return pd.DataFrame({"died": (random.random(5000) < risk).astype(int), "risk": risk})


@pytest.fixture
def exploring(visit, patients):
    visitor = visit()
    visitor.upload(patients)
    visitor.go("ROC and threshold")
    expect(visitor.page.get_by_role("slider")).to_be_visible()
    return visitor


def threshold_field(visitor):
    return visitor.page.get_by_label("Exact threshold")


def checked_threshold(visitor, patients):
    threshold = float(threshold_field(visitor).input_value())
    expected = confusion_matrix(patients.died, patients.risk >= threshold).ravel().tolist()
    assert visitor.shown("tn", "fp", "fn", "tp") == expected
    return threshold


def test_the_table_follows_the_slider_before_it_is_released(exploring, patients):
    page, seen = exploring.page, {checked_threshold(exploring, patients)}
    for part in (page.get_by_role("slider"), page.locator("svg.plot").first, page.locator("table.confusion")):
        expect(part).to_be_in_viewport(ratio=1)
    for share in (0.2, 0.85):
        exploring.drag("Threshold", share)
        seen.add(held := checked_threshold(exploring, patients))
        page.mouse.up()
    assert len(seen) == 3
    expect(page.get_by_text("chosen after seeing these data")).to_be_visible()
    exploring.go("Summary")
    expect(page.get_by_text(f"Flagged: 'risk' ≥ {held}.")).to_be_visible()
    exploring.open("threshold")
    assert checked_threshold(exploring, patients) == held


def test_keys_the_curve_typing_and_the_menu_move_it_too(exploring, patients):
    page, start = exploring.page, checked_threshold(exploring, patients)
    page.get_by_role("slider").press("PageUp")
    assert (keyed := checked_threshold(exploring, patients)) > start
    page.locator("svg.plot").first.click(position={"x": 300, "y": 30})
    assert checked_threshold(exploring, patients) < keyed
    expect(page.get_by_text("chosen after seeing these data")).to_be_visible()
    exploring.settle()

    threshold_field(exploring).fill("0.1234567")
    threshold_field(exploring).press("Enter")
    expect(page.locator(".answer")).to_contain_text("0.1234567")
    assert checked_threshold(exploring, patients) == 0.1234567

    page.get_by_label("Ways to choose the threshold").select_option("youden")
    expect(page.get_by_text("A cut chosen on these data flatters them").first).to_be_visible()
    alarms, found, _ = roc_curve(patients.died, patients.risk)
    tn, fp, fn, tp = exploring.shown("tn", "fp", "fn", "tp")
    assert tp / (tp + fn) - fp / (fp + tn) == pytest.approx(max(found - alarms))

    page.get_by_label("Prevalence in the population").fill("2")
    page.keyboard.press("Enter")
    threshold = checked_threshold(exploring, patients)
    expected = metrics.ppv_at_prevalence(patients.died, patients.risk, threshold=threshold, prevalence=0.02)
    assert exploring.shown("ppv_at_prevalence") == pytest.approx([100 * expected.value], abs=0.051)


def test_the_slider_works_under_competing_risks(visit):
    example, visitor = EXAMPLES["simulated_competing"], visit()
    visitor.example(example.title)
    visitor.go("ROC and threshold")
    visitor.drag("Threshold", 0.3)
    rows = pd.read_csv(io.BytesIO(example.data.first.content))
    arrays = rows.years, rows.status.map({"censored": 0, "relapse": 1, "died": 2}), rows.risk_5y
    options = {"horizon": 5, "threshold": float(threshold_field(visitor).input_value())}
    expected = [100 * getattr(metrics.survival, key)(*arrays, **options).value for key in ("sensitivity", "ppv")]
    assert visitor.shown("sensitivity", "ppv") == pytest.approx(expected, abs=0.051)


def test_from_a_trial_in_several_environments_to_the_selection_list(visit):
    random = np.random.default_rng(5)
    trial = pd.DataFrame(
        {"line": np.tile(np.arange(700, 800), 2), "env": np.repeat(["E1", "E2"], 100), "fold": np.arange(200) % 5}
    )
    trial["yield"] = random.normal(size=200)
    for model in ("gblup", "pedigree_blup", "rkhs"):
        trial[model] = 0.3 * trial["yield"] + random.normal(0, 0.4, 200)
    visitor = visit()
    page = visitor.page
    visitor.upload(trial)
    visitor.go("Selection")
    page.get_by_role("combobox", name="Group").click()
    page.get_by_role("option", name="E2").click()
    expect(page.get_by_text("Selected, of 100")).to_be_visible()
    visitor.drag("Fraction selected", 0.25)
    places, second = int(visitor.shown("places")[0]), trial.query("env == 'E2'")
    best, picked = (second.nlargest(places, name)["line"] for name in ("yield", "gblup"))
    assert places != 10
    assert visitor.shown("coincidence") == pytest.approx([100 * picked.isin(best).mean()], abs=0.051)
    page.mouse.up()
    differential = second.nlargest(places, "gblup")["yield"].mean() - second["yield"].mean()
    expect(page.locator(".card").nth(1)).to_contain_text(f"{differential:.3f}")
    expect(page.locator(".st-key-progress")).to_have_count(0)
    visitor.settle()
    with page.expect_download() as download:
        page.get_by_role("button", name="Selected IDs").click()
    assert pd.read_csv(download.value.path())["id"].tolist() == picked.tolist()


def test_selection_within_groups_colours_the_best_of_each_and_draws_no_edge(visit):
    random = np.random.default_rng(6)
    trial = pd.DataFrame({"env": np.repeat(["E1", "E2"], [40, 60]), "gblup": random.normal(size=100)})
    trial["yield"] = trial["gblup"] + random.normal(size=100)
    visitor = visit()
    visitor.upload(trial)
    visitor.go("Selection")
    plot, field = visitor.page.locator("svg.plot"), visitor.page.get_by_label("Exact percentage selected")
    field.fill("25")
    field.press("Enter")
    expect(visitor.page.locator(".answer")).to_contain_text("25% in each group")
    coloured = plot.locator("path[stroke='var(--model)']:not([hidden])")
    assert coloured.evaluate_all("(paths) => paths.map((path) => path.getAttribute('d')).join('')").count("M") == 25
    best, picked = (trial.groupby("env")[name].rank(pct=True) > 0.75 for name in ("yield", "gblup"))
    assert visitor.shown("coincidence") == pytest.approx([100 * best[picked].mean()], abs=0.051)
    plot.click(position={"x": 100, "y": 100})
    assert (field.input_value(), plot.locator(".cut").count()) == ("25", 0)
