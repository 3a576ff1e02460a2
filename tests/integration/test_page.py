"""The page, in Chromium."""
import json

import pytest
from browser import chromium, visit
from harness import DATA, RATE, wait_until
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, furlong, *flags, fragment=""):
        visit(self.browser, furlong.write("page.html", furlong("report", "--format", "html", *flags).out.encode())
              .as_uri() + fragment)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def texts(self, selector):
        return [element.get_attribute("textContent") for element in self.all(selector)]

    def choose(self, name, text):
        Select(self.all(f'select[name="{name}"]')[0]).select_by_visible_text(text)


@pytest.fixture(scope="module")
def browser():
    with chromium() as driver:
        yield driver


@pytest.fixture
def page(browser):
    browser.get_log("performance")
    yield Page(browser)
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert requests and all(url.startswith(("data:", "chrome:")) or url.endswith("/page.html") for url in requests)


@pytest.fixture
def judged(furlong):
    furlong.write("bench", """
        #!/bin/sh
        case "$1 $2" in
          'slow head') echo rate=50 ;;
          'broken head') echo '<b>it broke</b>'; exit 1 ;;
          *) echo rate=100 ;;
        esac""")
    furlong.campaign(matrix={"case": ["</script><img src=x>", "slow", "broken"], "side": ["base", "head"]},
                     baseline={"side": "base"}, run="./bench {case} {side}", read=RATE, rounds="auto",
                     metrics={"rate": {"unit": "t/s"}, "wall_time": {"judge": False}})
    furlong("run", status=1)
    return furlong


def test_what_matters_comes_first_and_text_stays_text(page, judged):
    page.open(judged)
    assert page.texts("#highlights h2")[:2] == ["New failures", "Regressions"]
    assert page.texts("#heatmap tbody th")[0] == "</script><img src=x>" and not page.all("img")
    assert page.texts("#heatmap td") == ["100", "0.0%", "100", "-50.0%", "100", "Runtime Error"]


def test_filters_baseline_and_sorting_live_in_the_fragment(page, judged):
    page.open(judged)
    page.choose("key.metric", "rate")
    assert len(page.all("#tables table")) == 1
    page.all("#sort-heatmap-2")[0].click()
    assert page.texts("#heatmap tbody th")[0] == "slow"
    page.choose("key.case", "slow")
    page.choose("baseline", "Change from head")
    visit(page.browser, page.browser.current_url)
    assert page.texts("#heatmap td") == ["+100.0%", "50"] and len(page.all("#charts svg")) == 1
    page.all("#controls button")[0].click()
    assert len(page.all("#heatmap tbody tr")) == 3
    page.browser.back()
    wait_until(lambda: len(page.all("#heatmap tbody tr")) == 1)


def test_heatmap_sorts_by_change_and_tables_by_value(page, furlong):
    furlong.write("bench", """
        #!/bin/sh
        case "$1 $2" in
          'large base') echo rate=1000 ;;
          'large head') echo rate=500 ;;
          'small base') echo rate=10 ;;
          'small head') echo rate=20 ;;
        esac""")
    furlong.campaign(matrix={"case": ["small", "large"], "side": ["base", "head"]}, baseline={"side": "base"},
                     run="./bench {case} {side}", read=RATE, metrics={"rate": {"unit": "t/s"}})
    furlong("run")
    page.open(furlong)
    page.all("#heatmap thead button")[-1].click()
    assert page.texts("#heatmap tbody th") == ["large", "small"]
    page.all("#tables thead button")[-1].click()
    assert page.texts("#tables tbody th") == ["small", "large"]


def test_detail_of_a_cell_by_keyboard(page, judged):
    page.open(judged)
    cell = page.all("#heatmap td button")[-1]
    cell.send_keys(Keys.ENTER)
    (detail,) = page.texts("dialog[open]")
    assert all(part in detail for part in ["./bench broken head", "<b>it broke</b>", "round 3", "kernel: Linux"])
    assert "entry=" in page.browser.current_url
    page.browser.switch_to.active_element.send_keys(Keys.ESCAPE)
    wait_until(lambda: "entry=" not in page.browser.current_url)
    assert page.browser.switch_to.active_element == cell


def test_a_real_sweep_answers_in_three_clicks_also_on_a_phone(page, furlong):
    furlong("import", DATA / "llama-bench/matrix",
            "--name", "{model}__{env}[__hblt{hblt=1}][__fa{fa=0}][__longctx{depth}].log")
    page.open(furlong)
    hangs = next(card for card in page.all("#highlights article") if card.text.startswith("GPU Hang"))
    counts = [count.get_attribute("textContent") for count in hangs.find_elements("tag name", "b")]
    assert sum(int(count.split()[0]) for count in counts) == 37
    page.choose("key.model", "gpt-oss-120b-mxfp4")
    report = furlong("report", "--cols", "env", "--only", "model=gpt-oss-120b-mxfp4", "--format", "json").json
    rows = report["tables"][0]["rows"]
    winners = page.texts("#tables td.label")
    assert len(winners) == len(rows) and all(row["winner"]["best"][0]["env"] in "".join(winners) for row in rows)
    page.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                 {"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": True})
    assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 375
    page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
