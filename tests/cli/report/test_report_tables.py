"""The tables of report and export: layouts, winners and units."""
import re
import unicodedata

import pytest
from harness import RATE, SPREAD, imported


@pytest.mark.parametrize("a, b, better, cell", [
    ("110 ± 1", "100 ± 1", "higher", "🏆 a (+10%)"), ("110 ± 1", "100 ± 1", "lower", "🏆 b (10% ahead)"),
    ("101 ± 0", "100 ± 0", "higher", "tie: a, b"), ("110 ± 8", "100 ± 8", "higher", "tie: a, b"),
    ("100 ± 0", "100 ± 0", "higher", "tie: a, b"), ("110", "100", "higher", "a leads (+10%)"),
    ("110 ± 1", "GPU Hang", "higher", "⚠ GPU Hang  a (sole finisher)")])
def test_winner_cell(furlong, a, b, better, cell):
    imported(furlong, {"m_a": a, "m_b": b}, better)
    assert cell in furlong("report", "--cols", "env").out


def test_layouts_and_formats(furlong):
    imported(furlong, {"m_a": "1234567.891", "m_b": "2", "n_a": "3", "n_b": "rate=9\nGPU Hang"})
    rows = furlong("report", "--rows", "model", "--cols", "env", "--format", "csv").csv
    assert [(row["model"], row["a"], row["b"]) for row in rows] == [("m", "1234567.891", "2"), ("n", "3", "gpu_hang")]
    report = furlong("report", "--cols", "env", "--tables", "model", "--format", "json").json
    assert [table["keys"]["model"] for table in report["tables"]] == ["m", "n"]
    assert [failure["evidence"] for failure in report["failures"]] == ["GPU Hang"]
    text = furlong("report", "--rows", "env", "--format", "md").out
    assert "| env | model |" in text, "unlike results are never pooled"
    assert "the keys are: model, env" in furlong.refusal("report", "--rows", "modle")
    assert [(row["status"], row["value"]) for row in furlong("export", "--format", "csv").csv] == [
        ("ok", "1234567.891"), ("ok", "2"), ("ok", "3"), ("gpu_hang", "9")]


def width(line):
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)


def test_tables_align_wide_characters_and_fit_the_terminal(furlong):
    imported(furlong, {f"{model}_backend{n}": "100" for model in ["模型名", *(f"plain{i}" for i in range(12))]
                       for n in range(12)})
    furlong.env["COLUMNS"] = "60"
    text = furlong("report", "--cols", "env").out
    assert max(map(width, text.splitlines())) <= 60 and all(f"backend{n}" in text for n in range(12))
    wide, plain = [next(line for line in text.splitlines() if line.startswith(start)) for start in ["模", "plain"]]
    assert width(wide) == width(plain)


def test_selecting_on_a_metric_keeps_failed_runs(furlong):
    imported(furlong, {"m_a": "1", "m_b": "GPU Hang"})
    assert furlong.statuses("--only", "metric=rate") == ["ok", "gpu_hang"]
    assert "GPU Hang" in furlong("logs", "--failed").out and "rate=1" not in furlong("logs", "--failed").out


def test_benchmarks_are_compared_in_one_unit(furlong):
    for name, text in {"old": "950 us", "new": "1.14 ms", "other": "5 MB/s"}.items():
        furlong.write(f"logs/{name}.log", f"rate={text}")
    furlong.campaign("reader.yaml", read=SPREAD)
    furlong("import", "logs", "--read", "reader.yaml", "--name", "{benchmark}.log")
    answer = furlong("check", "--baseline", "benchmark=old", "--unpaired", "--format", "json", status=1)
    (comparison,) = answer.json["comparisons"]
    assert (comparison["variant"], comparison["ratio"]) == ({"benchmark": "new"}, pytest.approx(1.2))


def test_a_baseline_need_not_show_the_metric_itself(furlong):
    furlong.campaign(benchmarks={"old": {"run": "echo rate=1", "read": SPREAD}, "new": {"run": "true"}})
    furlong("run")
    table = furlong("report", "--baseline", "benchmark=old").out
    assert re.search(r"wall_time.*\n(.+\n)*.*[+-][\d.]+%", table), table


def test_a_metric_that_benchmarks_give_in_different_units_keeps_them(furlong):
    furlong.campaign(matrix={"v": [10, 20]}, compare="v", run="echo rate={v}", read=RATE, benchmarks={
        name: {"metrics": {"rate": {"unit": unit}}} for name, unit in [("latency", "ms"), ("bandwidth", "MB/s")]})
    furlong("run")
    tables = furlong("report", "--rows", "benchmark", "--format", "json").json["tables"]
    assert [(table["unit"], table["better"]) for table in tables] == [("ms", "lower"), ("MB/s", "higher")]
    assert "bandwidth (MB/s)" in furlong("report", "--cols", "benchmark").out
    assert "is better" not in furlong("report", "--format", "heatmap").out.splitlines()[0]


def test_a_change_without_a_ratio_is_a_number_in_csv(furlong):
    furlong.campaign(matrix={"v": ["-10", "-14.5"]}, baseline={"v": "-10"}, run="echo rate={v}", read=RATE)
    (row,) = furlong("run", "--format", "csv").csv
    assert row["v=-14.5 difference"] == "-4.5"


def test_no_advice_is_to_drop_a_key_that_names_tests(furlong):
    furlong.campaign(matrix={"v": ["a", "b"]}, baseline={"v": "a"}, rounds=8, run="printf '{v}%s 5 MB/s\\n' 1 2",
                     read={"regex": r"(?P<name>\w+) (?P<rate>.+)", "keys": "name"})
    told = furlong("run").out + furlong("check", status=1).out
    assert "No two variants printed the same name" in told and "ignore" not in told


def test_a_key_that_parts_the_variants_is_named(furlong):
    read = {"regex": r"(?P<name>\w+) (?P<rate>.+)", "keys": "name"}
    settings = {"matrix": {"v": ["a", "b"]}, "baseline": {"v": "a"}, "rounds": 8, "run": "echo {v} 5 MB/s"}
    furlong.campaign(**settings, read=read)
    assert "No two variants printed the same name" in furlong("run").out
    assert "under 'accept'" in furlong("check", status=1).out
    furlong.campaign("reader.yaml", read=read)
    furlong.campaign(**settings, read={"use": "reader.yaml", "ignore": ["name"]})
    assert "No two variants" not in furlong("run").out
    furlong("check")


@pytest.mark.parametrize("n, outcome", [(1, "leader"), (5, "winner")])
def test_the_spread_of_one_sample_wins_no_trophy(furlong, n, outcome):
    furlong.campaign(matrix={"v": [10, 20]}, compare="v", run=f"echo {{v}} 0 {n}", metrics={"rate": {"unit": "MB/s"}},
                     read={"regex": r"(?P<rate>\d+) (?P<rate_stddev>\d+) (?P<rate_n>\d+)"})
    assert furlong("run", "--format", "csv").csv[0]["outcome"] == outcome


def test_a_heatmap_of_values_gives_their_units(furlong):
    furlong.one_run(run="echo 5 MB/s 7 ms", read={"regex": r"(?P<rate>\d \S+) (?P<time>.+)"})
    heatmap = furlong("report", "--format", "heatmap").out
    assert "MB/s" in heatmap and " ms" in heatmap
