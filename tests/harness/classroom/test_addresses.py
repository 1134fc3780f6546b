from urllib.parse import urljoin

import pytest

from harness.web.address import Address
from harness.web.classroom import student_path, teacher_path

PUBLIC = "https://school.example/parry"
LOCAL, PROXIED, OPEN = Address(), Address(url=PUBLIC), Address(loopback=False)


@pytest.fixture
def serve(serve_class):
    def start(address, *names):
        site = serve_class(*names, address=address, model="parry1")
        return site.address, site.course

    return start


@pytest.mark.parametrize("kept", ["", "/parry"])
def test_no_redirect_leaves_the_given_address(serve, fetch, kept):
    server, course = serve(PROXIED, "Ada")
    student, teacher = student_path(course, *course.roster), teacher_path(course)

    def leads_to(path, body=None):
        location = fetch(server + kept + path, body).headers["Location"]
        return location and urljoin(PUBLIC + path, location)

    for path in (student, teacher):
        assert leads_to(path + "/") == leads_to(path + "///") == PUBLIC + path
        assert fetch(server + kept + path).status == 200
    assert leads_to(teacher, b"debriefs=release") == PUBLIC + teacher
    assert leads_to("/static") is leads_to("/static/") is None


def test_joining_stays_under_the_address_with_or_without_its_slash(serve, fetch):
    server, _ = serve(PROXIED)
    location = fetch(server + "/", b"name=Ada").headers["Location"]
    assert all(urljoin(PUBLIC + end, location).startswith(PUBLIC + "/chat/") for end in ("", "/"))
    assert fetch(server + location).status == 200


@pytest.mark.parametrize(
    ("address", "host", "origin", "site", "accepted"),
    [
        (LOCAL, "127.0.0.1:8000", None, None, True),
        (LOCAL, "LOCALHOST:9000", "http://localhost:9000", "same-origin", True),
        (LOCAL, "[::1]:8000", "null", "same-origin", True),
        (LOCAL, "other.example:8000", None, None, False),
        (LOCAL, "127.0.0.1.other.example", "http://127.0.0.1.other.example", "same-origin", False),
        (LOCAL, "127.0.0.1:8000", "https://other.example", None, False),
        (LOCAL, "127.0.0.1:8000", "http://127.0.0.1:3000", None, False),
        (LOCAL, "127.0.0.1:8000", "null", None, False),
        (LOCAL, "127.0.0.1:8000", None, "cross-site", False),
        (LOCAL, "[", "http://[", None, False),
        (PROXIED, "school.example", "https://school.example", "same-origin", True),
        (PROXIED, "127.0.0.1:8000", "https://school.example:443", None, True),
        (PROXIED, "127.0.0.1:8000", "https://school.example.other.example", None, False),
        (PROXIED, "other.example", None, None, False),
        (OPEN, "lab-pc.local:8000", "http://lab-pc.local:8000", None, True),
        (OPEN, "lab-pc.local:8000", "http://other.example", None, False),
        (OPEN, "lab-pc.local:8000", "null", None, False),
    ],
)
def test_only_its_own_pages_may_post(serve, fetch, address, host, origin, site, accepted):
    headers = {"Host": host, "Origin": origin, "Sec-Fetch-Site": site}
    sent = {name: value for name, value in headers.items() if value}
    assert fetch(serve(address)[0] + "/", b"name=Ada", sent).status == (303 if accepted else 403)


def test_a_studys_link_opens_from_an_email_but_under_no_other_name(make_study, serve_study, fetch):
    link = serve_study(make_study())["rater1"]
    assert fetch(link, headers={"Sec-Fetch-Site": "cross-site"}).status == 200
    assert fetch(link + "/pairs", headers={"Host": "other.example"}).status == 403
    assert fetch(link + "/pairs", headers={"Origin": "http://other.example"}).status == 403
    assert urljoin(link + "/", fetch(link + "/").headers["Location"]) == link


@pytest.mark.parametrize("url", ["school.example/parry", "https://", "https://a.example/?x=1"])
def test_an_address_that_cannot_hold_links_is_refused(refused, url):
    assert "https://HOST" in refused("serve", "--url", url)


def test_a_browser_can_join_over_plain_http_but_not_from_another_site(serve, browser, chromium):
    """To a name that is not loopback's, a browser sends no `Sec-Fetch-Site`."""
    server, _ = serve(OPEN)
    named = server.replace("127.0.0.1", "lab-pc.test")
    flags = ["--host-resolver-rules=MAP lab-pc.test 127.0.0.1", "--no-proxy-server"]
    with browser.browser_type.launch(executable_path=chromium, args=flags) as own:
        page = own.new_page()
        page.goto(named)
        page.fill("#name", "Ada")
        page.click("button")
        page.fill("#text", "How old are you?")
        with page.expect_response("**/move") as moved:
            page.press("#text", "Enter")
        assert moved.value.status == 200
        page.goto("about:blank")
        page.set_content(f'<form method="post" action="{named}"><button name="name" value="Eve">')
        with page.expect_response(f"{named}/") as posted:
            page.click("button")
        assert posted.value.status == 403
