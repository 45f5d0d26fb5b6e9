"""The web page, in headless Chromium."""

import re
import shutil
from uuid import uuid4

import pytest
from playwright.sync_api import expect, sync_playwright

from support.potteries import EDGES, NODES, export

MARKUP = "<img src=x onerror=alert(1)>"
QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    found = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if found is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def open_page(browser, url):
    """Opens the page as a new user. Any script error, dialog or call to another site fails."""
    problems = []

    def open_page(space, **options):
        headers = {"X-Clew-Space": space, "X-Clew-User": uuid4().hex}
        page = browser.new_context(extra_http_headers=headers, **options).new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("request", lambda sent: sent.url.startswith(url) or problems.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert problems == []


def say(page, text):
    replies = page.locator(".reply .text")
    before = replies.count()
    page.get_by_label("Your message").fill(text)
    page.keyboard.press("Enter")
    expect(replies).to_have_count(before + 1)
    return page.locator(".reply").last


def test_load_ask_clarify_correct_see_the_change_and_undo(open_page, tmp_path):
    page = open_page(uuid4().hex)
    expect(page.get_by_text("This space is empty")).to_be_visible()
    page.get_by_role("button", name="Load a file").click()
    nodes, edges = {**NODES, MARKUP: ("Vase", {})}, (*EDGES, ("Ansel Quill", "MADE", MARKUP))
    page.locator("#files").set_input_files(export(tmp_path / "graph.jsonl", nodes, edges))
    # Other tests may have left nodes of their own on the server.
    page.locator("#loading").get_by_role("button").click()
    if page.url.endswith("#load"):
        page.get_by_role("button", name="Ask about it").click()
    expect(page.locator("#holds")).to_contain_text("19 nodes")

    expect(say(page, "Which vases did Ansel Quill make?")).to_contain_text(MARKUP)
    expect(page.locator("#query pre")).to_contain_text("MADE")
    assert page.locator("main img").count() == 0

    say(page, "Where does Corin Hale work?").get_by_role(
        "button", name=re.compile("age 70")
    ).click()
    expect(page.locator(".reply .text").last).to_have_text("Emberworks")

    question, other = "Who decorated Dawn Heron?", "Mirela Voss"
    reply = say(page, question)
    made = page.locator(".reading", has_text="that made").first.locator("strong")
    assert int(made.inner_text()[:-1]) < 30
    reply.get_by_role("button", name="Correct it").click()
    page.get_by_label("The right answer").fill(other)
    page.keyboard.press("Enter")
    reply.get_by_role("button", name="Ask again").click()
    expect(page.locator(".reply .text").last).to_have_text(other)
    assert int(made.inner_text()[:-1]) > 70

    page.get_by_role("link", name="Learned").click()
    learned = page.locator("#view-learned")
    expect(learned.locator("tr", has_text='"who decorated @" means').first).to_be_visible()
    learned.get_by_role("button", name="Undo").first.click()
    expect(learned.get_by_text("undone")).to_be_visible()
    page.get_by_role("link", name="Ask", exact=True).click()
    expect(say(page, question).locator(".text")).to_have_text("Zoë Marchétti")


def test_the_other_views_on_a_narrow_dark_screen(open_page, space):
    page = open_page(space, viewport={"width": 390, "height": 800}, color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.locator(".welcome .choice").first.click()
    expect(page.locator(".reply.answered")).to_be_visible()
    say(page, "Who made Dawn Heron?")
    page.locator("#grounds summary").first.click()
    page.locator("#grounds").get_by_role("button", name="Mirela Voss").click()
    expect(page.locator("#inspector")).to_contain_text("5 relationships")
    assert page.evaluate("document.querySelector('main').scrollWidth") <= 390

    page.get_by_role("link", name="Communities").click()
    page.locator("button.community").first.click()
    expect(page.locator("#community-list")).to_contain_text("Some of its nodes")

    page.get_by_role("link", name="Console").click()
    page.get_by_role("button", name="Facts that answers most often rest on").click()
    expect(page.locator("#rows")).to_contain_text("Mirela Voss MADE Dawn Heron")
