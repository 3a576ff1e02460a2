"""The page of a report."""
import pytest
from harness import DATA, RATE, imported, wait_until
from selenium.webdriver.common.keys import Keys


@pytest.fixture
def judged(furlong):
    furlong.write("bench", """
        #!/bin/sh
        case "$1 $2 $3" in
          'slow head '*) echo rate=$((50 + $3)) ;;
          'broken head '*) echo '<b>it broke</b>'; exit 1 ;;
          '<'*' head 2') exit 1 ;;
          *) echo rate=100 ;;
        esac""")
    furlong.campaign(matrix={"case": ["</script><img src=x>", "slow", "broken"], "side": ["base", "head"]},
                     baseline={"side": "base"}, run="./bench {case} {side} {round}", read=RATE, rounds=9,
                     metrics={"rate": {"unit": "t/s"}})
    furlong("run", status=1)
    return furlong


@pytest.fixture
def sweep(furlong):
    imported(
        furlong,
        {
            f"{model}_{env}": f"{rate} ± 1"
            for model, rates in {"a": [100, 200, 150], "b": [50, 40, 45]}.items()
            for env, rate in zip("xyz", rates)
        },
    )
    return furlong


@pytest.fixture
def matrix(furlong):
    furlong(
        "import",
        DATA / "llama-bench/matrix",
        "--name",
        "{model}__{env}[__hblt{hblt=1}][__fa{fa=0}][__longctx{depth}].log",
    )
    return furlong


def test_regressions_come_first_and_text_stays_text(page, judged):
    page.open(judged, "--title", "<i>T</i>", "--description", "<img src=y>", "--label", "side:head=<u>new</u>")
    assert page.texts("#overview h3") == ["New failures (2)", "Regressions (1)"]
    assert page.texts("#tables tbody th") == ["slow", "</script><img src=x>", "broken"]
    assert page.texts("#charts h3")[0] == "slow" and page.texts("h1") == ["<i>T</i>"] and not page.all("img, u, h1 i")
    assert "<u>new</u>" in page.texts("#tables thead th") and "Machine" in page.texts("#facts dt")
    values = " ".join(page.texts("#tables tbody td"))
    assert all(part in values for part in ["-45.0% worse", "mean 55, max 59", "1 of 9 failed", "Runtime Error"])


def test_the_detail_has_what_the_service_used(page, furlong):
    furlong.one_run(service="sleep 400", run="true")
    page.open(furlong)
    page.all("#tables tbody td button")[0].send_keys(Keys.ENTER)
    assert all(part in page.texts("dialog")[0] for part in ["Resources", "service_peak_rss: ", "client_peak_rss: "])


def test_the_detail_has_each_round_beside_the_baseline_and_opens_by_keyboard(page, judged):
    page.open(judged)
    cell = page.all("#tables tbody td button")[3]
    cell.send_keys(Keys.ENTER)
    assert [text.split("20")[0] for text in page.texts("dialog[open] tbody tr")[:3]] == [
        "1100100ok",
        "2100runtime_error",
        "3100100ok",
    ]
    assert all(part in page.texts("dialog")[0] for part in ["Against base:", "./bench", "kernel: Linux"])
    page.browser.switch_to.active_element.send_keys(Keys.ESCAPE)
    wait_until(lambda: "open=" not in page.browser.current_url)
    assert page.browser.switch_to.active_element == cell
    page.choose("baseline", "head")
    page.all("#tables tbody td button")[0].click()
    assert "Against head: " in page.texts("dialog[open]")[0]


def test_everything_follows_the_filters_which_live_in_the_link(page, sweep):
    page.open(sweep, "--cols", "env")
    assert page.texts("#headline")[0].startswith("y ranks first") and page.texts(".ranking b") == [
        "1.000",
        "0.919",
        "0.791",
    ]
    page.choose("key.model", "b")
    page.open(sweep, "--cols", "env", fragment=page.fragment())
    assert page.texts("#headline")[0].startswith("x ranks first") and page.texts(".ranking b") == [
        "1.000",
        "0.900",
        "0.800",
    ]
    assert page.texts("#charts .bars > :nth-child(3n+1)") == ["★ x", "z", "y"] and page.texts(".best tbody tr") == [
        "bx11.1% ahead of z"
    ]
    page.all("#tick-0")[0].click()
    assert page.texts("#tables tbody td") == ["40.00 ± 1.00-11.1%", "45.00 ± 1.00★ best"]
    page.all("#reset")[0].click()
    assert len(page.all("#tables tbody td")) == 6
    page.browser.back()
    wait_until(lambda: len(page.all("#tables tbody td")) == 2)


def test_search_sorting_and_the_mean(page, sweep):
    page.open(sweep, "--cols", "env")
    page.all("#tables thead button")[1].click()
    assert page.texts("#tables tbody th") == ["b", "a"]
    page.unfold()
    page.all("#tick-2")[0].click()
    assert page.texts(".means > *") == ["geometric mean", "70.71", "89.44"]
    page.all("#search")[0].send_keys("model=a")
    assert (
        page.texts("#tables tbody th") == ["a"]
        and page.browser.switch_to.active_element.get_attribute("id") == "search"
    )


def test_a_link_names_its_cell_by_keys_and_says_what_is_gone(page, sweep):
    page.open(sweep, "--cols", "env")
    page.all("#tables tbody td button")[4].click()
    link, title = page.fragment(), page.texts("dialog h2")
    imported(sweep, {"0_x": "1 ± 1"})
    page.open(sweep, "--cols", "env", fragment=link)
    assert page.texts("dialog[open] h2") == title
    page.open(sweep, "--cols", "env", fragment="#key.model=gone")
    assert "no longer have model=gone" in page.texts("#content > p")[0] and len(page.all("#tables tbody tr")) == 3


def test_the_best_trade_offs_are_marked(page, furlong):
    furlong.campaign(
        matrix={
            "v": [
                {"name": "fast", "value": "9 90"},
                {"name": "lean", "value": "5 10"},
                {"name": "poor", "value": "4 50"},
            ]
        },
        compare="v",
        run="echo {v...}",
        read={"regex": r"(?P<speed>\d+) (?P<memory>\d+)"},
        metrics={"speed": {"better": "higher"}, "memory": {"better": "lower"}},
    )
    furlong("run")
    page.open(furlong)
    assert [text.split(":")[0] for text in page.texts("#tradeoff .best title")] == ["fast", "lean"] and len(
        page.all("#tradeoff circle")
    ) == 3


def test_a_real_sweep(page, matrix):
    page.open(matrix)
    page.choose("compete", "env and hblt")
    ranking = matrix("summary", "--cols", "env,hblt", "--format", "json").json["ranking"]
    assert page.texts(".ranking b") == [f"{rank['score']:.3f}" for rank in ranking]
    assert "+0.9%" in page.texts(".effects b") and "374 pairs" in page.texts(".effects")[0]
    page.choose("key.test", "pp512")
    assert "+2.2%" in page.texts(".effects b")
    page.choose("key.quantisation", "BF16")
    page.choose("upto.size", "50.31 GiB")
    assert sorted(text[:11] for text in page.texts("#tables tbody th")) == ["gemma-3-27b", "gpt-oss-20b"]


def test_it_prints_every_row_and_column_and_shows_more_in_place(page, matrix):
    page.open(matrix, "--cols", "env,hblt")
    more = page.all("#tables .plain-button")[0]
    page.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", more)
    top = page.browser.execute_script("return scrollY")
    more.click()
    assert top > 0 and page.browser.execute_script("return scrollY") == top
    page.browser.execute_script("dispatchEvent(new Event('beforeprint'))")
    assert [
        len(table.find_elements("css selector", "thead tr:first-child th")) - 1 for table in page.all("#tables table")
    ] == [6, 6, 5]
    assert not page.all("#content .plain-button")


def test_on_a_phone_the_labels_stay_in_view(page, matrix):
    page.open(matrix)
    matrix.write("phone.html", '<iframe src="page.html" width="390" height="700" style="border: 0"></iframe>')
    if page.browser.name == "firefox":  # whose window cannot be as narrow
        page.browser.get((matrix / "phone.html").as_uri())
        page.browser.switch_to.frame(0)
    else:
        page.browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride", {"width": 390, "height": 700, "deviceScaleFactor": 1, "mobile": True}
        )
        page.open(matrix)
    wait_until(lambda: page.all("#tables"))
    width, left, right, charts = page.browser.execute_script(
        """
        document.querySelector("#tables .scroller").scrollLeft = 500;
        const {left, right} = document.querySelector("#tables tbody th").getBoundingClientRect();
        return [document.documentElement.scrollWidth, left, right,
                Math.max(...[...document.querySelectorAll(".track i, svg")]
                    .map((each) => each.getBoundingClientRect().right))];"""
    )
    if page.browser.name == "firefox":
        page.browser.switch_to.default_content()
    else:
        page.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})
    assert width <= 390 and 0 <= left < right < 195 and charts <= 390


def test_the_first_tab_reaches_the_search(page, sweep):
    page.open(sweep)
    page.all("body")[0].send_keys(Keys.TAB)
    assert page.browser.switch_to.active_element.get_attribute("id") == "search"
