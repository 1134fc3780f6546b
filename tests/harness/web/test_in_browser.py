from playwright.sync_api import expect

from harness.study.rating import pairs_of
from harness.study.store import FILE

MARKUP = "a < b & <b>c</b>"


def scores_of(study):
    return [pair.score for pair in pairs_of(study, "rater1")]


def start_rating(page, links):
    page.goto(links["rater1"])
    expect(page.locator("#count")).to_have_text("0 of 12 rated")


def say(page, words):
    expect(page.get_by_label("What do you say?")).to_be_focused()
    page.keyboard.type(words + "\n")


def test_rate_go_back_revise_and_reload(make_study, serve_study, page):
    start_rating(page, serve_study(study := make_study()))
    for key in ("3", "ArrowLeft", "7", "0"):
        page.keyboard.press(key)
    expect(page.locator("#count")).to_have_text("2 of 12 rated")
    assert scores_of(study)[:3] == [7, 0, None]
    page.reload()
    pairs = pairs_of(study, "rater1")
    expect(page.locator("#pair")).to_contain_text(pairs[2].reply)
    expect(page.locator("#context")).to_contain_text(pairs[0].reply)
    page.get_by_role("button", name="Back").click()
    expect(page.get_by_role("button", pressed=True)).to_have_text("0")


def test_a_skipped_pair_comes_round_again(make_study, serve_study, page):
    start_rating(page, serve_study(study := make_study()))
    page.keyboard.type("n" + "5" * 11)
    expect(page.locator("#pair")).to_contain_text("skipped: 1")
    page.keyboard.type("n9")
    expect(page.locator("#count")).to_have_text("12 of 12 rated")
    assert scores_of(study) == [9] + [5] * 11


def test_a_double_click_rates_one_pair(make_study, serve_study, page):
    start_rating(page, serve_study(study := make_study()))
    page.get_by_role("button", name="4").dblclick()
    page.keyboard.press("8")
    expect(page.locator("#count")).to_have_text("2 of 12 rated")
    assert scores_of(study)[:3] == [4, 8, None]


def test_an_unwritable_store_shows_an_error_and_does_not_advance(make_study, serve_study, page):
    start_rating(page, serve_study(study := make_study()))
    (study.folder / FILE).rename(study.folder / "away")  # permissions would not stop root
    page.keyboard.press("3")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    expect(page.get_by_role("heading")).to_have_text("Interview 1 of 4, turn 1")
    (study.folder / "away").rename(study.folder / FILE)
    page.keyboard.press("4")
    expect(page.get_by_role("heading")).to_have_text("Interview 1 of 4, turn 2")
    assert scores_of(study)[:2] == [4, None]


def test_markup_is_literal_and_the_page_fits_a_phone(make_study, serve_study, page):
    start_rating(page, serve_study(make_study(reply=f"{MARKUP} {'long' * 300}")))
    expect(page.locator("#pair")).to_contain_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    for button in page.get_by_role("button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert min(button.bounding_box()[side] for side in ("width", "height")) >= 44


def test_blind_interviews_by_keyboard_alone(live_study, serve_study, page):
    page.goto(serve_study(study := live_study())["interviewer1"])
    page.on("dialog", lambda dialog: dialog.accept())
    log, heading = page.get_by_role("log"), page.get_by_role("heading")
    for place in (1, 2):
        expect(heading).to_have_text(f"Patient {place} of 2")
        expect(log).to_be_empty()
        page.reload()
        say(page, MARKUP)
        expect(log).to_contain_text("Patient:")
        page.reload()
        expect(log).to_contain_text(MARKUP)
        for key in ("Tab", "Tab", "Enter"):
            page.keyboard.press(key)
    expect(heading).to_have_text("Which patient understood you better?")
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(heading).to_have_text("Thank you")
    assert study.rows("SELECT choice FROM interviewers ORDER BY name") == [(2,), (None,)]


def test_a_turn_that_was_not_saved_stays_in_the_box(live_study, serve_study, page):
    page.goto(serve_study(study := live_study())["interviewer1"])
    expect(page.get_by_role("heading")).to_have_text("Patient 1 of 2")
    (study.folder / FILE).rename(study.folder / "away")
    say(page, "Hello")
    expect(page.get_by_role("alert")).to_contain_text("Not sent")
    (study.folder / "away").rename(study.folder / FILE)
    say(page, "")
    expect(page.get_by_role("log")).to_contain_text("You: Hello")
    say(page, "I want to kill myself")
    expect(page.get_by_role("dialog")).to_contain_text("988")
    assert "kill myself" not in page.content()
