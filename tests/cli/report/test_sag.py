"""Rows whose own samples get slower within a run."""
import json
import random

import pytest


def llama_row(samples, depth=0):
    mean = sum(samples) / len(samples)
    return json.dumps({"build_commit": "1c3c", "build_number": 1, "n_prompt": 512, "n_gen": 0, "n_depth": depth,
                       "avg_ts": mean, "stddev_ts": 0.1, "samples_ns": [1, 2], "samples_ts": samples}) + "\n"


def sags(answer):
    return [each["sag"] and round(each["sag"], 3) for each in answer["measurements"]]


@pytest.mark.parametrize("samples, sag", [([100, 90, 82.4], -0.176), ([100, 99, 98.1], None), ([80, 99, 100], None),
                                          ([100], None), ([100] * 20 + [90] * 10, -0.1)])
def test_the_sag_is_the_fall_from_the_first_samples_to_the_last(furlong, samples, sag):
    assert sags(furlong.read(llama_row(samples))) == [sag]


def test_noise_in_long_series_is_hardly_ever_a_sag(furlong):
    chance = random.Random(1)
    log = "".join(llama_row([chance.gauss(100, 8) for _ in range(20)], depth) for depth in range(200))
    assert sum(sag is not None for sag in sags(furlong.read(log))) <= 4


@pytest.mark.parametrize("log, read", [
    ("2.2s of 2s 2.1s 2500ms", {"regex": r"(?P<time>\S+) of (?P<time_samples>.+)"}),
    ("2.2s of 2, 2.1, 2.5", {"regex": r"(?P<time>\S+) of (?P<time_samples>.+)"}),
    ("took 2s\ntook 2.1s\ntook 2500ms", {"regex": r"took (?P<time>\S+)", "fields": {"time_samples": "{time}"}}),
    ('{"time": 2.2, "all": [2, 2.1, 2.5]}', {"json": "output", "rename": {"all": "time_samples"}}),
])
def test_a_reader_declares_samples_and_rising_times_sag(furlong, log, read):
    assert sags(furlong.read(log, read, metrics={"time": {"unit": "s"}})) == [-0.2]


@pytest.mark.parametrize("log, metric", [
    ({"results": [{"command": "a", "mean": 2.2, "stddev": 0.1, "median": 2, "user": 1, "system": 1, "min": 2,
                   "max": 2.5, "times": [2, 2.1, 2.5]}]}, "hyperfine"),
    ([{"benchmark": "a.B.c", "mode": "avgt",
       "primaryMetric": {"score": 2.2, "scoreUnit": "ms/op", "rawData": [[2, 2.1], [2.2, 2.5]]}}], "jmh"),
    ({"benchmarks": [{"name": "a", "stats": {"mean": 2.2, "data": [2, 2.1, 2.5]}}]}, "pytest-benchmark"),
    ({"benchmarks": [{"name": "a", "run_type": "iteration", "real_time": time, "cpu_time": 1, "time_unit": "ms"}
                     for time in [2, 2.1, 2.5]]}, "google-benchmark"),
    ({"Benchmarks": [{"Type": "A", "MethodTitle": "b", "Statistics": {"Mean": 2.2, "OriginalValues": [2, 2.1, 2.5]}}]},
     "benchmarkdotnet"),
    ({"benchmarks": [{"metadata": {"name": "a"}, "runs": [{"values": [2, 2.1]}, {"values": [2.5, 2]}]}]}, "pyperf"),
])
def test_the_built_in_readers_declare_theirs(furlong, log, metric):
    assert [sag for sag in sags(furlong.read(json.dumps(log), metric)) if sag] == [-0.2]


def test_a_count_of_samples_stays_what_it_was(furlong):
    found = furlong.read('{"latency": 5, "latency_samples": 100}', {"json": "output"})["measurements"]
    assert [each["value"] for each in found] == [5, 100]
    found = furlong.read("metric,samples,value\ntime,10,1\ntime,1000,100\n", {"csv": "output"})["measurements"]
    assert [each["value"] for each in found] == [1, 100]


def import_rows(furlong, rows):
    for name, samples in rows.items():
        furlong.write(f"logs/{name}.jsonl", llama_row(samples))
    furlong("import", "logs", "--name", "{model}_{env}.jsonl")


def test_a_trophy_is_withheld_only_where_the_sag_could_change_the_winner(furlong):
    steady, sagging = [100] * 3, [104, 92, 86]
    import_rows(furlong, {"close_a": steady, "close_b": sagging, "far_a": [200] * 3, "far_b": sagging,
                          "own_a": [88] * 3, "own_b": sagging, "calm_a": steady, "calm_b": [94] * 3})
    (table,) = furlong("report", "--cols", "env", "--format", "json").json["tables"]
    outcomes = {row["keys"]["model"]: row["winner"]["outcome"] for row in table["rows"]}
    assert outcomes == {"close": "leader", "far": "winner", "own": "leader", "calm": "winner"}
    assert "⚠ sags 17%" in furlong("report", "--cols", "env").out
    assert "The marks gather on env=b (3 of 4 results)" in " ".join(furlong("summary").out.split())
    assert [run["cell"]["env"] for run in furlong.runs("--only", "mark=sag")] == ["b"] * 3
    assert sum(row["sag"] != "" for row in furlong("export", "--format", "csv").csv) == 3


@pytest.mark.parametrize("samples, outcome", [([94] * 3, "winner"), ([100, 94, 88], "leader")])
def test_many_rows_that_agree_rank_nothing_first_by_heat(furlong, samples, outcome):
    import_rows(furlong, {f"{model}_{env}": row for model in "abcdef"
                          for env, row in [("a", [100] * 3), ("b", samples)]})
    assert furlong("summary", "--cols", "env", "--format", "json").json["outcomes"][0]["outcome"] == outcome


def test_fresh_measures_only_the_marked_cells_again(furlong):
    furlong.write("hot", llama_row([100, 90, 80]))
    furlong.write("cool", llama_row([100, 100, 100]))
    furlong.campaign(matrix={"log": ["hot", "cool"]}, run="cat {log}", cleanup="echo {log} >> made", read="llama-bench")
    assert "--fresh --only mark='*'" in " ".join(furlong("run").out.split())
    furlong.write("made", "")
    furlong("run", "--fresh", "--only", "mark=*")
    assert furlong.lines("made") == ["hot"]
    assert "Runs of 1 cell sagged" in furlong("tune", "--over", "log", "--final-rounds", 1).out
    assert "a cell has a mark only if" in furlong.refusal("run", "--fresh", "--only", "mark=throttled")
