"""Finding one's way through a page, by touch and by keyboard."""
import pytest
from harness import RATE, imported, wait_until
from selenium.webdriver.common.keys import Keys
from touch import press, type_keys


@pytest.fixture
def long_sweep(furlong):
    logs = {f"{name}{i}_{env}": f"{100 + i + rate} ± 1" for name in ("gemma", "glm", "llama") for i in range(20)
            for env, rate in [("x", 0), ("y", 20)]}
    imported(furlong, {**logs, "glm3_y": "GPU Hang", "glm4_y": "GPU Hang", "glm5_x": "GPU Hang"})
    return furlong


def scroll(page, top):
    page.browser.execute_script("scrollTo(0, arguments[0])", top)


def scrolled(page):
    return page.browser.execute_script("return scrollY")


@pytest.mark.parametrize("word", ["hang", "failed"])
def test_search_finds_failures_and_is_one_step_back(page, long_sweep, word):
    page.open(long_sweep, "--cols", "env")
    type_keys(page, Keys.TAB, word)
    assert page.texts("#tables tbody th") == ["glm3", "glm4", "glm5"]
    assert page.texts("#failures .counts tbody tr") == ["y2", "x1"]
    page.browser.back()
    wait_until(lambda: len(page.all("#tables tbody th")) == 60)
    assert page.all("#search")[0].get_attribute("value") == ""


def test_a_closed_detail_does_not_come_back_and_a_reload_keeps_the_place(page, long_sweep, use):
    page.open(long_sweep, "--cols", "env")
    page.choose("baseline", "y")
    use("#tables td button", 80)
    wait_until(lambda: page.all("dialog[open]"))
    use("dialog button")
    wait_until(lambda: "open=" not in page.browser.current_url)
    place = scrolled(page)
    page.browser.refresh()
    wait_until(lambda: page.all("#tables") and abs(scrolled(page) - place) < 2)
    page.browser.back()
    wait_until(lambda: "baseline" not in page.browser.current_url)
    assert place > 1000 and not page.all("dialog[open]")


def test_the_heading_stays_in_view(page, long_sweep):
    page.open(long_sweep, "--cols", "env")
    page.browser.execute_script("document.querySelectorAll('#tables tbody tr')[30].scrollIntoView()")
    wait_until(lambda: page.browser.execute_script(
        "return Boolean(document.elementFromPoint(60, 12).closest('#tables thead'))"))


def test_typing_in_a_list_picks_what_was_typed(page, long_sweep):
    page.open(long_sweep, "--cols", "env")
    page.unfold()
    page.browser.execute_script("document.getElementById('choose-key.model').focus()")
    type_keys(page, "glm12")
    wait_until(lambda: page.texts("#tables tbody th") == ["glm12"])


def test_links_lead_past_the_table(page, long_sweep, use):
    page.open(long_sweep, "--cols", "env")
    press(page, page.all("#tables .skip")[0])
    type_keys(page, Keys.TAB)
    assert not page.browser.execute_script("return document.activeElement.closest('table')") and scrolled(page) > 1000
    scroll(page, 0)
    use("#contents a", page.texts("#contents a").index("Failed cells"))
    wait_until(lambda: page.browser.switch_to.active_element.text == "Failed cells")
    type_keys(page, Keys.TAB)
    assert page.browser.execute_script("return Boolean(document.activeElement.closest('#failures'))")


@pytest.fixture
def packers(furlong):
    cells = {"gzip 1": "5 54", "gzip 6": "10 41", "gzip 9": "18 40", "xz 1": "15 32", "xz 6": "51 33", "xz 9": "52 31"}
    cases = "".join(f"'{cell}') echo {text};;\n" for cell, text in cells.items())
    furlong.write("bench", f'#!/bin/sh\ncase "$*" in\n{cases}esac')
    furlong.campaign(matrix={"level": [1, 6, 9], "tool": ["gzip", "xz"]}, compare="tool", run="./bench {tool} {level}",
                     read={"regex": r"(?P<time>\d+) (?P<size>\d+)"},
                     metrics={"time": {"better": "lower"}, "size": {"better": "lower"}})
    furlong("run")
    return furlong


def test_only_what_nothing_beats_is_ringed_and_named(page, packers):
    page.open(packers)
    names = ["level=1 gzip", "level=1 xz", "level=6 gzip", "level=9 xz"]
    assert sorted(page.texts("#tradeoff .name")) == names and len(page.all("#tradeoff circle.best")) == 4
    assert "level=1 xz: size 32, time 15" in page.texts("#tradeoff li")
    assert "time" not in page.texts("select[name=across] option")


def test_a_filter_without_a_control_is_named_on_the_first_screen(page, packers, use):
    page.open(packers)
    page.choose("key.level", "9")
    page.choose("compete", "tool and level")
    page.open(packers, fragment=page.fragment())
    assert not page.all("select[name='key.level']") and page.texts("#in-force button") == ["level = 9 ✕"]
    assert page.all("#in-force button")[0].rect["y"] < 400
    use("#in-force button")
    wait_until(lambda: "key.level" not in page.browser.current_url)
    assert not page.all("#in-force button") and len(page.all(".ranking b")) == 12


def test_exact_counts_accepted_regressions_and_the_reasons_of_failures(page, furlong, use):
    furlong.campaign(
        matrix={"case": ["lookup", "sort"], "side": [2, 3]}, baseline={"side": 2},
        run="echo rate={side}8933667 a={side} b={side}", read=[RATE, {"regex": r"a=(?P<a>\d) b=(?P<b>\d)"}],
        metrics={"rate": {"better": "lower", "exact": True}, "a": {"max": 2}, "b": {"max": 1}},
        accept=[{"match": {"case": "sort", "metric": "rate"}, "up-to": "50%", "reason": "It is stable now."}])
    furlong("run")
    page.open(furlong)
    assert page.texts("#overview h3") == ["New failures (4)", "Regressions (1)", "Accepted regressions (1)"]
    items = page.texts("#overview li")
    assert "a is 3" in items[0] and "b is 3" in items[1] and "It is stable now." in items[5]
    assert "From 28,933,667 to 38,933,667. The counts are exact, and the threshold is 2%." in items[4]
    assert "95% interval" not in page.texts("#notes")[0] and "accepted" in " ".join(page.texts("#tables td"))
    use("#overview li button", 1)
    wait_until(lambda: page.all("dialog[open]"))
    assert "b is 3" in page.texts("dialog")[0]
    page.open(furlong, fragment="#search=worse+accepted")
    assert page.texts("#overview h3")[-1] == "Accepted regressions (1)" and "Regressions (1)" not in page.texts("h3")


def test_a_flame_graph_can_be_read_zoomed_and_filtered(page, furlong, use):
    furlong.write("a.cpp", """
        namespace a_rather_long_name_of_a_namespace { struct b {};
          template <class T> void lookup(int n) { for (int i = 0; i < n; ++i) {} } }
        using namespace a_rather_long_name_of_a_namespace;
        void cached() { for (int i = 0; i < 200000; ++i) {} }
        void rest() { for (int i = 0; i < 9000000; ++i) {} }
        int main() { rest(); if (N) lookup<b>(900000); else cached(); }""")
    furlong.campaign(matrix={"case": ["one"], "n": [0, 1]}, baseline={"n": 0}, measure="instructions",
                     build="c++ -g -DN={n} -o {build}/a a.cpp", run="{build}/a")
    furlong("run")
    furlong("explain")
    html = (furlong / "furlong.results/report/index.html").read_text()
    page.show(furlong, html)
    assert "::b> (a.cpp:" in page.texts("#why p")[0]
    names = page.texts(".flames div")
    place = next(i for i, name in enumerate(names) if "lookup<" in name)
    box = page.all(".flames div")[place]
    name = box.find_element("css selector", "bdi").rect
    assert name["x"] < box.rect["x"] and name["x"] + name["width"] <= box.rect["x"] + box.rect["width"] + 1
    width = box.rect["width"]
    use(".flames div", place)
    wait_until(lambda: box.rect["width"] > 5 * width)
    assert page.texts(".reading")[0].startswith(names[place]) and page.texts(".reading")[0].endswith(", new")
    use("#why .plain-button")
    wait_until(lambda: box.rect["width"] == pytest.approx(width, abs=1))
    use(".flames div", names.index("cached"))
    wait_until(lambda: page.texts(".reading")[1].endswith(", removed"))
    for words, is_shown in [("lookup", True), ("worse", True), ("better", False)]:
        page.show(furlong, html, f"#search={words}")
        assert bool(page.all("#why")) == is_shown
