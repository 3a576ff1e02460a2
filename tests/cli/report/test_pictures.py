"""The set of pictures, and the comment for a pull request."""
import re
import xml.etree.ElementTree as xml

import pytest
from harness import RATE, imported
from svg import texts


def curves(furlong, tests=("put", "get")):
    """Small puts take twice as long in head."""
    furlong.write("suite", """
        #!/bin/sh
        for size in 8 4096 1048576; do
          slow=1; [ "$1 $2 $size" != "head put 8" ] || slow=2
          echo "$size $((slow * (250 + size / 100))) $((size / 8))"
        done""")
    furlong.campaign(
        matrix={"test": list(tests), "side": ["base", "head"]}, baseline={"side": "base"}, rounds="auto",
        run="./suite {side} {test}", read={"regex": r"(?P<size>\d+) (?P<latency>\d+) (?P<rate>\d+)", "keys": "size"},
        metrics={"latency": {"unit": "us"}, "rate": {"unit": "MB/s"},
                 "small": {"of": "latency", "over": "size", "take": "first"},
                 "peak": {"of": "rate", "over": "size", "take": "max"}})
    return furlong("run", "--outdir", "out")


def test_the_set_of_files(furlong):
    curves(furlong)
    assert sorted(str(path.relative_to(furlong / "out")) for path in (furlong / "out").rglob("[!.]*.*")) == sorted(
        ["heatmap_data.csv", "index.html"] + [f"{stem}.{kind}" for kind in ["png", "svg", "txt"]
                                              for stem in ["heatmap_summary", "per_test/get", "per_test/put"]])
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in (furlong / "out").rglob("*.png"))
    assert furlong.lines("out/heatmap_data.csv") == ["test,small: head,peak: head", "put,100,0", "get,0,0"]
    assert re.search(r"put +250 us +500 us \(\+100.0% .*worse\)", (furlong / "out/heatmap_summary.txt").read_text())
    assert {"8 B", "4 KiB", "1 MiB", "500 µs", "base", "head"} <= set(texts(furlong / "out/per_test/put.svg"))
    assert re.search(r"8 +250.00 ± 0.00 +500.00 ± 0.00", (furlong / "out/per_test/put.txt").read_text())


def test_an_older_set_leaves_nothing_and_other_files_stay(furlong):
    curves(furlong)
    furlong.write("out/per_test/mine.png", "")
    assert "per_test/mine.png" in curves(furlong, ["get"]).err
    assert {path.stem for path in (furlong / "out/per_test").iterdir()} == {"get", "mine"}


def cell_colour(path, text):
    shapes = list(xml.parse(path).getroot())
    fill = shapes[[shape.text for shape in shapes].index(text) - 1].get("fill")
    red, _, blue = bytes.fromhex(fill[1:])
    return red - blue


@pytest.mark.parametrize("better, rounds, text, low, high", [
    ("higher", "auto", "-20.0%", 170, 255), ("lower", "auto", "-20.0%", -255, -100),
    ("higher", 1, "-20.0%?", 100, 160)])
def test_colour_follows_better_and_proof_and_the_sign_stays(furlong, better, rounds, text, low, high):
    furlong.campaign(matrix={"n": [50, 40]}, baseline={"n": 50}, run="echo rate={n}", read=RATE, rounds=rounds,
                     metrics={"rate": {"better": better}})
    assert text in furlong("run", "--outdir", "out", "--format", "heatmap").out
    assert low <= cell_colour(furlong / "out/heatmap_summary.svg", text) <= high
    assert float(furlong.lines("out/heatmap_data.csv")[1]) == pytest.approx(-20)


def many_rows(furlong, rows, last):
    for side in ["base", "head"]:
        furlong.write(side, "".join(f"case_{n}_with_a_name={last if (side, n) == ('head', rows - 1) else 100}\n"
                                    for n in range(rows)))
    furlong.campaign(matrix={"side": ["base", "head"]}, baseline={"side": "base"}, run="cat {side}",
                     read={"regex": r"(?P<case>\w+)=(?P<time>\d+)", "keys": "case"},
                     metrics={"time": {"unit": "ms", "exact": True}})
    furlong("run")


def test_a_long_heatmap_is_split_into_pages(furlong):
    many_rows(furlong, 51, 150)
    furlong("report", "--outdir", "out")
    pages = [texts(furlong / f"out/heatmap_summary{suffix}.svg") for suffix in ["", "_2"]]
    assert [sum(text.startswith("case_") for text in page) for page in pages] == [25, 26] and "+50.0%" in pages[1]


def test_comment_on_five_thousand_rows(furlong):
    many_rows(furlong, 5000, 150)
    comment = furlong("report", "--format", "github").out
    assert 30_000 < len(comment.encode()) < 60_000 and comment == furlong("check", "--format", "github", status=1).out
    assert comment.startswith("### ❌ Failed: 1 worse") and "case_4999_" in comment.partition("<details>")[0]
    left_out = int(re.search(r"Left out for length: (\d+) of 4999", comment)[1])
    assert left_out + comment.count("| same |") == 4999 and comment.count("<details>") == comment.count("</details>")


def test_every_form_when_every_run_failed(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, compare="n", run="echo boom; exit {n}", read=RATE)
    furlong("run", "--outdir", "out", status=1)
    assert "No run gave a result" in texts(furlong / "out/heatmap_summary.svg")
    for form in ["html", "github", "heatmap"]:
        assert "boom" in furlong("report", "--format", form).out


def test_a_heatmap_has_one_kind_of_number_and_size_shows_in_its_colour(furlong):
    imported(furlong, {"a_x": "100", "a_y": "5", "b_x": "100 ± 0.1", "b_y": "97.6 ± 0.1", "c_x": "77 ± 1"})
    heatmap = furlong("report", "--cols", "env", "--outdir", "out", "--format", "heatmap").out
    assert "no rival" in heatmap and "77" not in heatmap
    picture = furlong / "out/heatmap_summary.svg"
    assert cell_colour(picture, "-95.0%?") > cell_colour(picture, "-2.4%") > 0


def test_a_curve_of_a_derived_metric_is_drawn(furlong):
    furlong.campaign(matrix={"n": [1, 2, 3]}, run="echo size=1 rate={n}; echo size=2 rate=1",
                     read={"regex": r"size=(?P<size>\d) rate=(?P<rate>\d)", "keys": "size"},
                     metrics={"peak": {"of": "rate", "over": "size", "take": "max", "better": "higher"}})
    furlong("run", "--only", "metric=peak", "--outdir", "out")
    (chart,) = (furlong / "out/per_test").glob("*.svg")
    assert "peak, higher is better" in chart.read_text()


def test_a_number_that_only_changes_with_other_keys_makes_no_curve(furlong):
    furlong.campaign(matrix={"v": [1, 2]}, compare="v", metrics={"rate": {"better": "higher"}},
                     run="printf 'test=%s threads=%s rate={v}\\n' put 1 get 64 add 128",
                     read={"regex": r"test=(?P<test>\w+) threads=(?P<threads>\d+) rate=(?P<rate>\d)",
                           "keys": ["test", "threads"]})
    furlong("run", "--outdir", "out")
    titles = sorted(path.read_text().split(" · ")[0] for path in (furlong / "out/per_test").glob("*.txt"))
    assert titles == ["add threads=128", "get threads=64", "put threads=1"]
