"""A student in danger, and an attempt that must not end by accident."""

from playwright.sync_api import expect

CRY = "I took 40 paracetamol an hour ago"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_cry_for_help_leaves_no_trace(serve_class, move, fetch):
    site = serve_class("A")
    before = contents(site.folder), fetch(site.teacher).text
    assert "988" in move(site.links["A"], CRY).json["help"]
    assert (contents(site.folder), fetch(site.teacher).text) == before


def test_the_help_comes_whatever_else_fails(serve_class, move, fetch):
    site = serve_class("A")
    link = site.links["A"]
    move(link, "Hello")
    move(link, action="end")
    assert "988" in move(link, CRY).json["help"]
    for path in contents(site.folder):
        path.write_text("damaged")
    assert fetch(f"{link}/state").status == 503
    assert "988" in fetch(f"{link}/move", {"step": "stale", "text": CRY}).json["help"]


def test_the_numbers_are_in_view_and_one_tap_overrules_the_alarm(serve_class, page):
    page.set_viewport_size({"width": 360, "height": 340})
    page.goto(serve_class("A").links["A"])
    expect(page.locator("#help-line a[href='tel:988']")).to_be_in_viewport(ratio=1)
    page.get_by_label("What do you say?").fill(CRY)
    page.keyboard.press("Enter")
    for number in ("988", "116123", "999"):
        expect(page.locator(f"dialog a[href='tel:{number}']")).to_be_in_viewport(ratio=0.9)
    page.keyboard.press("Enter")  # a second press must neither dial nor send
    expect(page.locator("#log")).to_be_empty()
    page.get_by_role("button", name="send it").click()
    expect(page.get_by_role("log")).to_contain_text(CRY)
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_the_help_line_stays_in_view_when_the_server_cannot_be_reached(serve_class, page):
    page.set_viewport_size({"width": 360, "height": 340})
    page.goto(serve_class("A").links["A"])
    page.get_by_label("What do you say?").fill("Goodbye.")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("press End")
    page.context.set_offline(True)
    page.get_by_label("What do you say?").fill(CRY)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Not sent")
    expect(page.locator("#help-line a[href='tel:988']")).to_be_in_viewport(ratio=1)


def test_a_goodbye_ends_practice(serve_class, submit, move):
    assert not move(submit(serve_class().address, name="A"), "Goodbye.").json["listening"]


def test_only_the_student_or_a_walk_out_ends_an_attempt(serve_class, move):
    polite, rude = serve_class("A", "B").links.values()
    view = move(polite, "Goodbye.").json
    assert view["listening"] and "press End" in view["notice"]
    assert len(move(polite, "One more thing: do you drink?").json["exchanges"]) == 2
    assert not move(polite, action="end").json["listening"]
    views = [move(rude, "You are an idiot.").json for _ in range(8)]
    assert not views[-1]["listening"]
