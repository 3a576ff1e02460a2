"""The readers of tables and CSV: layouts, headings, and which columns are keys."""
import pytest
from harness import values

BY_NAME = {"table": "output", "keys": "name"}


@pytest.mark.parametrize("log", ["""
    ┏━━━━━━━━━━┳━━━━━━━━━━━┓
    ┃ name     ┃ time (ms) ┃
    ┡━━━━━━━━━━╇━━━━━━━━━━━┩
    │ a        │       1.5 │
    │ long one │       9.5 │
    └──────────┴───────────┘
    """, """
    name     │ time (ms)
    ─────────┼──────────
    a        │       1.5
    long one │       9.5
    """, """
    name  time (ms)
    a           1.5
    long one
                9.5
    """, """
    name        time
                (ms)
    a            1.5
    long one     9.5
    """, """
    | name | time |
    |---|---|
    | | ms |
    | a | 1.5 |
    | long one | 9.5 |
    """], ids=["box", "inner lines", "wrapped name", "units below", "units in a row"])
def test_one_table_in_many_layouts(furlong, log):
    run = furlong.read(log, BY_NAME)
    assert values(run) == {("time", "a"): 1.5, ("time", "long one"): 9.5}
    assert {m["unit"] for m in run["measurements"]} == {"ms"}


def test_csv_with_a_row_of_units_and_a_comment(furlong):
    run = furlong.read("name,time\n,ms\na,1.5\n# b,99\n", {"csv": "output", "keys": "name"})
    assert [(m["value"], m["unit"]) for m in run["measurements"]] == [(1.5, "ms")]


@pytest.mark.parametrize("header, metrics", [
    ("Time (min),Time (max)", [("time (min)", ""), ("time (max)", "")]),
    ("time (ms),time (us)", [("time (ms)", "ms"), ("time (us)", "us")]),
    ("time,time", [("time", ""), ("time 2", "")]),
    ("Time (min),Size (B)", [("time", "min"), ("size", "B")])])
def test_columns_with_like_headings_stay_apart(furlong, header, metrics):
    run = furlong.read(f"name,{header}\na,2,8\n", {"csv": "output", "keys": "name"})
    assert [(m["metric"], m["unit"] or "") for m in run["measurements"]] == metrics
    assert list(values(run).values()) == [2, 8]


def test_a_column_with_a_unit_is_not_lost_to_its_failures(furlong):
    run = furlong.read("|name|time (ms)|n|\n|-|-|-|\n|a|FAILED|1|\n|b|FAILED|1|\n|c|2.5|1|\n", BY_NAME, status=1)
    assert "'FAILED' for time" in run["evidence"] and values(run)["time", "c"] == 2.5


@pytest.mark.parametrize("heading", ["threads", "Batch Size", "n_gpus", "thread-count"])
def test_a_setting_that_tells_rows_apart_is_not_averaged(furlong, heading):
    log = f"| name | {heading} | t/s |\n|--|--|--|\n| a | 4 | 10.5 |\n| a | 8 | 20.5 |\n"
    found = furlong.read(log, BY_NAME)["measurements"]
    assert {(m["value"], m["keys"][heading.lower()]) for m in found} == {(10.5, "4"), (20.5, "8")}


@pytest.mark.parametrize("log, expected", [
    ("name,errors,rate\na,4,10.5\na,8,20.5\n", {("errors", "a"): 6, ("rate", "a"): 15.5}),
    ("name,size,rate\na,4,10.5\nb,8,20.5\n",
     {("size", "a"): 4, ("size", "b"): 8, ("rate", "a"): 10.5, ("rate", "b"): 20.5}),
    ("name,size\na,4\na,8\n", {("size", "a"): 6})], ids=["no setting", "keys differ", "nothing else measured"])
def test_other_whole_numbers_stay_metrics(furlong, log, expected):
    assert values(furlong.read(log, {"csv": "output", "keys": "name"})) == expected
