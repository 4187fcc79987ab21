from playwright.sync_api import expect

from tests.predcheck import made_up


def test_an_answer_shows_a_columns_name_as_text_and_brings_the_results(visit):
    name = "relapse *a* www.example.org :smile: $b$ [c](d)"
    frame, visitor = made_up.table(f"id, died=y, {name}=status, risk=p"), visit()
    file = {"name": "data.csv", "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    visitor.page.locator("input[type=file]").first.set_input_files(file)
    button = visitor.page.locator(".st-key-question button", has_text="relapse").first
    assert name in button.inner_text().replace("\u2060", "")
    assert button.locator("a, em, img").count() == 0
    visitor.page.locator(".st-key-question button", has_text="died").first.click()
    expect(visitor.page.get_by_text("240 of 240 rows are used")).to_be_visible()
    visitor.go("Summary")
    expect(visitor.page.get_by_text("Outcome: 'died'. Event: '1'.")).to_be_visible()
