"""Users' text stays text in every format, and numbers keep their digits."""
import csv
import html
import io
import json
import re
import xml.etree.ElementTree as xml

import pytest
from harness import RATE
from markdown_it import MarkdownIt
from svg import texts

NASTY = "a|b <i>&amp; </script>\n*c* `d` @user"


@pytest.fixture
def awkward(furlong):
    furlong.campaign(
        matrix={"name": [NASTY, "=2+3"],
                "side": [{"name": "base", "value": 1234567.891}, {"name": "head", "value": -4.5}]},
        baseline={"side": "base"}, run="echo rate={side}", read=RATE, rounds="auto",
        metrics={"rate": {"better": "higher"}})
    furlong("run", "--outdir", "out")
    return furlong


@pytest.mark.parametrize("command, form", [("report", "md"), ("report", "github"), ("check", "md")])
def test_a_name_is_one_cell_of_markdown(awkward, command, form):
    page = MarkdownIt("commonmark").enable("table").render(awkward(command, "--format", form, status=None).out)
    cells = [html.unescape(re.sub("</?span>", "", cell).replace("<br>", "\n"))
             for cell in re.findall("<td.*?>(.*)</td>", page)]
    assert sum(cell.endswith(NASTY) for cell in cells) == 1
    assert not re.search("<i>|</script>|<em>|<code>|@user", page)


def test_a_name_is_one_cell_of_text_xml_and_html(awkward):
    on_one_line = NASTY.replace("\n", "\\n")
    for text in [awkward("report").out, awkward("report", "--format", "heatmap").out,
                 (awkward / "out/heatmap_summary.txt").read_text()]:
        assert on_one_line in text
    assert on_one_line in texts(awkward / "out/heatmap_summary.svg")
    assert {texts(path)[0] for path in (awkward / "out/per_test").glob("*.svg")} == {on_one_line, "=2+3"}
    cases = xml.fromstring(awkward("check", "--format", "junit", status=1).out).iter("testcase")
    assert sum(NASTY in case.get("name") for case in cases) == 1
    page = awkward("report", "--format", "html").out
    data = json.loads(re.search(r'id="data">(.*?)</script>', page, re.S)[1])
    assert page.count("</script>") == 2 and [row["keys"]["name"] for row in data["views"][0]["tables"][0]["rows"]] == [
        NASTY,
        "=2+3",
    ]


def test_labels_stay_text_and_numbers_keep_every_digit(awkward):
    heatmap = list(csv.DictReader(io.StringIO((awkward / "out/heatmap_data.csv").read_text())))
    report, export = awkward("report", "--format", "csv").csv, awkward("export", "--format", "csv").csv
    for rows in [heatmap, report, export]:
        assert {row["name"] for row in rows} == {NASTY, "'=2+3"}
    assert (report[0]["base"], report[0]["head"]) == ("1234567.891", "-4.5")
    assert {row["value"] for row in export if row["metric"] == "rate"} == {"1234567.891", "-4.5"}
    assert {run["cell"]["name"] for run in awkward.runs()} == {NASTY, "=2+3"}
    row = awkward("report", "--format", "json").json["tables"][0]["rows"][1]
    assert row["keys"] == {"name": "=2+3"} and [cell["value"] for cell in row["cells"]] == [1234567.891, -4.5]
