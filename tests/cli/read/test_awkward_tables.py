"""Spreadsheets' ways with numbers and units, and JSON that is built to be slow."""
import pytest
from harness import value, values

CSV = {"csv": "output", "keys": "name"}


@pytest.mark.parametrize("proof, number", [("1.250,5", 1250.5), ("1.250.000", 1250000)])
def test_one_number_shows_that_points_part_thousands(furlong, proof, number):
    run = furlong.read(f"name;throughput;latency (ms);count\na;{proof};4,25;12.000\nb;980,25;5,500;15\n", CSV)
    assert value(run, "throughput", name="a") == number
    assert value(run, "count", name="a") == 12000
    assert value(run, "latency", name="b") == 5.5


def test_a_decimal_comma_alone_does_not_show_what_a_point_is(furlong):
    assert "ambiguous" in furlong.read("name;latency;count\na;4,25;12.000\n", CSV, status=1)["evidence"]


@pytest.mark.parametrize("units", [",-,ms,-", "-,-,ms,", "[-],[],[ms],(–)", "n/a,n/a,ms,n/a"])
@pytest.mark.parametrize("kind", ["csv", "table"])
def test_a_row_of_units_may_mark_the_columns_without_one(furlong, kind, units):
    lines = ["name,speed,latency,count", units, "a,1250.5,4.25,12000"]
    if kind == "table":
        lines.insert(1, "---,---,---,---")
        lines = ["| " + line.replace(",", " | ") + " |" for line in lines]
    run = furlong.read("\n".join(lines) + "\n", {kind: "output", "keys": "name"})
    assert values(run) == {("speed", "a"): 1250.5, ("latency", "a"): 4.25, ("count", "a"): 12000}
    assert [m["metric"] for m in run["measurements"] if m["unit"]] == ["latency"]


def test_a_row_of_dashes_is_no_row_of_units(furlong):
    assert furlong.read("name,latency\n-,-\na,4\n", CSV, status=1)["status"] == "partial"


@pytest.mark.parametrize("opening, closing", [('{"a":', "}"), ('[{"a":', "}]"), ('{"a":\n', "")])
def test_json_nested_too_deeply_is_refused_by_name(furlong, opening, closing):
    run = furlong.read(opening * 100_000 + "1" + closing * 100_000, {"json": "output"}, status=1)
    assert "limit of 128 levels" in run["evidence"]


def test_json_may_nest_up_to_the_limit(furlong):
    assert value(furlong.read('{"a":' * 128 + "7" + "}" * 128, {"json": "output"}), ".".join("a" * 128)) == 7
