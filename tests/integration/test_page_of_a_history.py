"""The page of a history, by touch and by keyboard."""
import pytest
from harness import wait_until
from histories import import_values
from repository import Repository
from selenium.webdriver.common.keys import Keys
from touch import tap, type_keys


def show(page, furlong, fragment=""):
    page.show(furlong, furlong("history", "show", "--format", "html").out, fragment)


def search(page, text):
    page.all("#reset")[0].click()
    page.all("#search")[0].send_keys(text)


@pytest.fixture
def commits(furlong):
    repository = Repository(furlong)
    repository.campaign(rounds=7, metrics={"rate": {"unit": "t/s"}})
    commits = [repository.commit(f"<b>Change</b> {word}", speed=speed, note=word)
               for word, speed in [("one", 100), ("two", 100), ("three", 80), ("four", 90), ("five", 90)]]
    furlong("history", "backfill", "HEAD")
    furlong("history", "check", "--prove", status=1)
    import_values(furlong, other=[5] * 9 + [6] * 9)
    return commits


def test_findings_come_first_and_say_which_way_they_go(page, furlong, commits):
    show(page, furlong)
    assert page.texts("#headline") == ["1 proven regression is open. It affects 1 of the 2 series."]
    assert page.texts("#content h2") == ["Open regressions (1)", "Suspects (1)", "Series", "Settled (1)"]
    assert page.texts("#open h3")[0].endswith("<b>Change</b> three") and page.texts("#open b")[0].startswith("-20.0%")
    assert page.texts("li small") == ["proven, worse", "suspect, worse", "proven, better"]
    assert len(page.all("svg .proven")) == 2 and len(page.all("svg .suspect")) == 1
    assert all(word in page.texts("#charts p")[0] for word in ("the anchor", "band", "orange is worse"))
    page.choose("plain", "Plain values")
    assert "plain=1" in page.fragment() and "as they were measured" in page.texts("#charts p")[0]


def test_the_filter_that_a_finding_sets_is_named_and_can_be_lifted(page, furlong, commits, use):
    show(page, furlong)
    use("#open button")
    wait_until(lambda: page.texts("figure h3") == ["furlong rate"])
    assert page.texts("#in-force button") == ["series = furlong rate ✕"]
    use("#in-force button")
    wait_until(lambda: len(page.all("figure")) == 2)


def test_commits_and_subjects_can_be_searched(page, furlong, commits):
    show(page, furlong)
    for text, reading, cards in [(commits[1], "two", 0), ("change three", "three", 1), ("rate four", "four", 1)]:
        search(page, text)
        assert page.texts("figure h3") == ["furlong rate"] and len(page.all("article")) == cards
        assert f"</b> {reading}; level" in page.texts(".reading")[0]
    search(page, "other")
    assert page.texts("figure h3") == ["old test=other"]


def test_an_outlier_changes_no_reading_and_flattens_no_step(page, furlong):
    values = [10 + i % 4 / 100 for i in range(20)] + [11.576 + i % 4 / 100 for i in range(20)]
    values[7] = 5000
    import_values(furlong, a=values)
    show(page, furlong)
    heights = [float(point.split(",")[1]) for point in page.all(".trend")[0].get_attribute("points").split()]
    assert heights[16] - heights[20] > 100 and len(page.all("svg .beyond")) == 1
    page.browser.execute_script("document.querySelector('figure svg').focus()")
    type_keys(page, Keys.HOME)
    for i, value in enumerate(values):
        number, unit, _, place = page.texts(".reading")[0].split(";")[0].split(maxsplit=3)
        assert (float(number), unit, place) == (value, "ms", f"index {i}")
        type_keys(page, Keys.RIGHT)


def test_a_point_is_pinned_in_every_chart_and_in_the_link(page, furlong):
    import_values(furlong, a=range(100, 109), b=range(200, 209))
    show(page, furlong)

    def readings():
        return [text.split(";")[0] for text in page.texts(".reading")]

    tap(page, page.all("figure svg")[0].find_elements("css selector", "circle")[2])
    wait_until(lambda: readings() == ["102 ms at index 2", "202 ms at index 2"])
    page.browser.execute_script("document.querySelector('figure svg').focus()")
    type_keys(page, Keys.RIGHT, Keys.ENTER, Keys.RIGHT)
    assert readings() == ["104 ms at index 4", "203 ms at index 3"]
    show(page, furlong, page.fragment())
    assert readings() == ["103 ms at index 3", "203 ms at index 3"]
    assert page.texts("#in-force button") == ["point = index 3 ✕"]
