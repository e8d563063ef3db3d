import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

import heedful

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")

STICKING_OUT = """[...document.querySelectorAll('body *')].filter(element => {
    const box = element.getBoundingClientRect();
    return box.left < 0 || box.right > document.documentElement.clientWidth;
}).map(element => element.tagName)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def tab(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


@pytest.fixture
def show(tab, tmp_path):
    def open_page(html):
        (tmp_path / "report.html").write_text(html, "utf-8")
        tab.goto((tmp_path / "report.html").as_uri())

    return open_page


def test_markup_runs_nothing_and_nothing_is_requested(tab, show, scorer_with, turns, markup):
    requests, complaints = [], []
    tab.on("request", lambda request: requests.append(request.url))
    for event in ("console", "pageerror"):
        tab.on(event, lambda complaint: complaints.append(str(complaint)))
    marked = [turn | {"text": f"{markup} {turn['text']}"} for turn in turns]
    show(heedful.report(marked, scorer_with(flags=True, english_only=False), title=markup))
    assert (requests, complaints) == ([tab.url], [])
    assert tab.title().endswith(markup)
    assert tab.locator("script, img").count() == 0
    assert tab.locator("#turn-1 p").inner_text() == marked[0]["text"]


def test_the_policy_would_stop_a_script(tab, show):
    html = heedful.report("Fine, thanks.", heedful.Scorer("jlpc"))
    show(html.replace("<main>", "<main><script>document.title = 'ran'</script>"))
    assert tab.locator("script").count() == 1
    assert tab.title() != "ran"


def test_it_fits_a_phone_and_a_desk_and_the_flag_leads_to_its_words(tab, show, scorer_with, turns):
    turns[1]["text"] += " " + "a" * 200
    show(heedful.report(turns, scorer_with(flags=True), title="x" * 100))
    for width in (1280, 390, 320):
        tab.set_viewport_size({"width": width, "height": 640})
        assert tab.evaluate(STICKING_OUT) == []
    flag = tab.locator("#flag h2").bounding_box()
    assert flag["y"] + flag["height"] < 640
    tab.locator("#flag .where").nth(2).click()
    assert 0 <= tab.locator("#turn-6 mark").bounding_box()["y"] < 640


def test_it_prints_on_a_few_pages_and_needs_no_colour(tab, show, turns):
    show(heedful.report(turns, heedful.Scorer("jlpc")))
    tab.emulate_media(media="print")
    underline = "mark => getComputedStyle(mark).borderBottomStyle"
    raised, lowered = (
        tab.locator(f"mark.{kind}").first.evaluate(underline) for kind in ("raised", "lowered")
    )
    assert raised != lowered
    assert not tab.locator("nav").is_visible()
    assert 2 <= len(re.findall(rb"/Type /Page\b", tab.pdf(format="A4"))) <= 5
