from playwright.sync_api import expect


def say(page, words):
    expect(page.get_by_label("What do you say?")).to_be_focused()
    page.keyboard.type(words + "\n")
    expect(page.get_by_role("log")).to_contain_text(words)


def reach(page, control):
    """Tab to a control and press it."""
    expect(control).to_be_visible()
    for _ in range(15):
        if control.evaluate("node => node === document.activeElement"):
            break
        page.keyboard.press("Tab")
    expect(control).to_be_focused()
    page.keyboard.press("Enter")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_practice_by_keyboard_alone_on_a_phone(serve_class, page):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(serve_class().address)
    page.keyboard.press("Tab")
    expect(page.get_by_role("textbox", name="Your name")).to_be_focused()
    page.keyboard.type("<b>A</b>\n")
    expect(page.get_by_role("heading")).to_have_text("<b>A</b>: interview")
    say(page, "How old are you?")
    reach(page, page.get_by_text("Trace of your last turn"))
    trace = page.get_by_role("list", name="Trace")
    expect(trace).to_contain_text("identity.age")
    page.get_by_label("What do you say?").focus()
    say(page, "Do you drink?")
    expect(trace).to_contain_text("substance.alcohol")
    assert fits(page)
    for control in page.locator("button:visible, summary, #actions a").all():
        expect(control).to_be_in_viewport(ratio=0.9)
        assert control.bounding_box()["height"] >= 44

    first_line = page.get_by_role("log").locator("p").first.element_handle()
    reach(page, button(page, "Undo"))
    expect(page.locator("#notice[role=status]")).to_contain_text("taken back")
    expect(page.get_by_role("log")).not_to_contain_text("Do you drink?")
    assert first_line.evaluate("node => node.isConnected")  # or it would be read out again

    page.reload()
    reach(page, button(page, "End"))
    expect(page.locator("#notice")).to_contain_text("debrief is ready")
    reach(page, page.get_by_role("link", name="Debrief"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Debrief for <b>A</b>")
    assert fits(page)
    page.go_back()
    reach(page, button(page, "Try again"))
    expect(page.get_by_role("heading")).to_have_text("<b>A</b>: interview 2")
    expect(page.get_by_role("log")).to_be_empty()


def test_a_timed_assignment_ends_by_itself_and_waits_for_the_teacher(serve_class, page):
    site = serve_class("A", "B", station="risk", rules={"seconds": 4})
    page.goto(site.links["A"])
    reach(page, button(page, "Start the clock"))
    expect(page.get_by_role("timer")).to_contain_text("0:0")
    say(page, "Hello")
    expect(page.locator("summary, #actions a")).to_have_count(0)
    expect(page.locator("#notice")).to_contain_text("Time is up", timeout=15_000)
    expect(page.get_by_role("textbox")).to_have_count(0)

    page.goto(site.teacher)
    expect(page.get_by_role("table", name="Not finished").get_by_role("rowheader")).to_have_text(
        "B"
    )
    reach(page, button(page, "Release the debriefs"))
    expect(button(page, "Hold the debriefs back")).to_be_visible()
    page.goto(site.links["A"])
    reach(page, page.get_by_role("link", name="Debrief"))
    expect(page.get_by_role("heading", level=1)).to_have_text("Debrief for A")


def test_the_last_reply_stays_in_view_when_the_screen_shrinks(serve_class, page):
    page.goto(serve_class("A").links["A"])
    say(page, "How old are you?")
    page.set_viewport_size({"width": 360, "height": 340})
    expect(page.locator(".speech").last).to_be_in_viewport()
