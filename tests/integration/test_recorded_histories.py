"""Real histories: series with known steps, and the files of asv and github-action-benchmark."""
import csv
import json
import math
import re
from collections import Counter

import pytest
from harness import DATA
from histories import series

HISTORY = DATA / "history"
pytestmark = pytest.mark.skipif(not HISTORY.exists(), reason="needs the real histories")


def test_the_detector_on_series_with_planted_steps(furlong):
    furlong("history", "import", HISTORY / "series.csv")
    with open(HISTORY / "labels.csv") as file:
        planted = {row["series"]: row["index"] for row in csv.DictReader(file)}
    found, claimed, points, count = Counter(), Counter(), Counter(), Counter()
    for each in series(furlong):
        name = each["keys"]["series"]
        if match := re.fullmatch(r"\w+/(\d+)/\d+", name):
            size = int(match[1])
            count[size] += 1
            points[size] += len(each["points"])
            claimed[size] += len(each["steps"])
            found[size] += size > 0 and any(abs(step["index"] - int(planted[name])) <= 5 for step in each["steps"])
    figures = [round(1000 * claimed[0] / points[0], 1)] + [
        round(2 * found[n] / (claimed[n] + count[n]), 2) for n in (2, 5, 10)
    ]
    assert figures[0] <= 4.0 and figures[1] >= 0.39 and figures[2] >= 0.58 and figures[3] >= 0.61


def readings(everything):
    return Counter(
        (each["benchmark"], point["commit"], point["value"]) for each in everything for point in each["points"]
    )


def test_the_benchmark_actions_own_history(furlong):
    path = HISTORY / "peers/github-action-benchmark/data.js"
    furlong("history", "import", path)
    suites = json.loads(path.read_text().partition("=")[2])["entries"]
    everything = series(furlong)
    assert readings(everything) == Counter(
        (suite, entry["commit"]["id"], bench["value"])
        for suite in suites
        for entry in suites[suite]
        for bench in entry["benches"]
    )
    directions = {each["unit"]: each["better"] for each in everything}
    assert {unit for unit, better in directions.items() if better == "higher"} == {"ops/sec", "iter/sec", "ops/s"}
    assert {directions[unit] for unit in ("ns/iter", "ns/op", "ns")} == {"lower"}


@pytest.mark.parametrize("name, broken", [("asv-metpy", []), ("asv-test", ["aaaaaaaa", "bbbbbbbb", "cccccccc"])])
def test_the_results_of_asv(furlong, name, broken):
    said = furlong("history", "import", HISTORY / "peers" / name).err
    assert all(commit in said for commit in broken)
    expected = Counter()
    for path in (HISTORY / "peers" / name).glob("*/*-*.json"):
        run = {"results": {}} if path.name[:8] in broken else json.loads(path.read_text())
        for benchmark, result in run["results"].items():
            if "result_columns" in run:
                result = dict(zip(run["result_columns"], result))
            numbers = result["result"] if isinstance(result, dict) else result
            for number in numbers if isinstance(numbers, list) else [numbers]:
                if number is not None and math.isfinite(number):
                    expected[benchmark, run["commit_hash"], number] += 1
    everything = series(furlong)
    assert readings(everything) == expected
    assert {each["better"] for each in everything if re.search(r"(time|mem)_\w+$", each["benchmark"])} == {"lower"}
    assert "added 0 points" in furlong("history", "import", HISTORY / "peers" / name).err
