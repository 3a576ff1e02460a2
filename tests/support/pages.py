"""Pages as a reader meets them, in Chromium and in Firefox."""
import json

import pytest
from browser import chromium, firefox, visit
from harness import conda
from selenium.webdriver.support.select import Select


class Page:
    def __init__(self, browser):
        self.browser = browser

    def show(self, furlong, html, fragment=""):
        visit(self.browser, furlong.write("page.html", html.encode()).as_uri() + fragment)
        self.browser.execute_script(
            "window.errors = []; addEventListener('error', (event) => errors.push(event.message))"
        )

    def open(self, furlong, *flags, fragment=""):
        self.show(furlong, furlong("report", "--format", "html", *flags).out, fragment)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)", selector)

    def unfold(self):
        if self.all("#filters[hidden]"):
            self.all("#toggle")[0].click()

    def choose(self, name, text):
        self.unfold()
        Select(self.all(f'select[name="{name}"]')[0]).select_by_visible_text(text)

    def fragment(self):
        return "#" + self.browser.current_url.partition("#")[2]


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def browser(request):
    with (
        chromium() if request.param == "chromium" else firefox(str(conda("geckodriver", "geckodriver") / "geckodriver"))
    ) as driver:
        yield driver


@pytest.fixture
def page(browser):
    if browser.name == "firefox":
        yield Page(browser)
        assert not browser.execute_script("return window.errors")
        return
    browser.get_log("performance")
    yield Page(browser)
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert requests and all(url.startswith(("data:", "chrome:")) or url.endswith("/page.html") for url in requests)
