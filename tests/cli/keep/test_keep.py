"""`furlong keep`, and the warning that names it."""
import sqlite3

import pytest
from harness import RATE, value
from repository import Repository


def sweep(furlong, **settings):
    furlong.campaign(**{"matrix": {"n": [1, 2]}, "run": "sh bench.sh {n}", "read": RATE, **settings})


@pytest.fixture
def ran(furlong):
    furlong.write("bench.sh", "echo $1 >> executions; . ./helper.sh; echo rate=$1")
    furlong.write("helper.sh", ":")
    sweep(furlong)
    furlong("run")
    return furlong


def pending(furlong):
    return [cell["cell"] for cell in furlong("plan", "--pending", "--format", "json").json["cells"]]


@pytest.mark.parametrize("file", ["bench.sh", "helper.sh"])
def test_a_comment_costs_no_run_and_the_next_edit_is_noticed(ran, file):
    ran.sh(f"echo '\n# A comment.' >> {file}")
    assert "kept 2 runs" in ran("keep").out
    report = ran("run").out
    assert len(ran.lines("executions")) == 2 and "'furlong keep' declared 2 runs current" in report
    assert all("changed" in run["kept_despite"] for run in ran.runs()) and "kept although" in ran("plan").out
    ran.sh(f"echo '# Another.' >> {file}")
    assert len(pending(ran)) == 2


def test_it_takes_a_selection_and_is_undone_step_by_step(ran):
    ran.sh("echo >> bench.sh")
    ran("keep", "--only", "n=1")
    assert pending(ran) == [{"n": "2"}]
    ran("keep")
    assert pending(ran) == [] and "nothing was kept" in ran("keep").out
    ran("keep", "--undo")
    assert pending(ran) == [{"n": "2"}]
    ran("keep", "--undo")
    assert ran.runs() == [] and "nothing to undo" in ran.refusal("keep", "--undo")


@pytest.mark.parametrize("matrix, run, left", [
    ({"n": [{"name": "one", "value": 1}, {"name": "two", "value": 2}]}, "sh bench.sh {n}", []),
    ({"size": [1, 2, 3]}, "sh bench.sh '{size}'", [{"size": "3"}]),
    ({"n": [1, 2], "extra": [{"name": "none", "value": ""}, "-x"]}, "sh bench.sh {n} {extra...}",
     [{"n": "1", "extra": "-x"}, {"n": "2", "extra": "-x"}])])
def test_new_names_for_the_same_commands(ran, matrix, run, left):
    sweep(ran, matrix=matrix, run=run)
    ran("keep")
    assert pending(ran) == left and sorted(map(value, ran.runs())) == [1, 2]
    ran("keep", "--undo")
    sweep(ran)
    assert pending(ran) == []


def test_a_renamed_campaign_file(ran):
    ran.sh("mv furlong.yaml new.yaml")
    assert "rename its results folder" in ran.refusal("keep", "new.yaml")
    ran.sh("mv furlong.results new.results")
    ran("keep", "new.yaml")
    assert [run["benchmark"] for run in ran.runs("new.results")] == ["new", "new"]


def test_a_renamed_model_is_known_by_its_content(furlong):
    furlong.sh("mkdir m; echo rate=1 > m/a.gguf; echo rate=2 > m/b.gguf")
    furlong.campaign(matrix={"model": {"files": "m/*.gguf"}, "t": [1, 2]}, run="cat {model}; echo {t}", read=RATE)
    furlong("run")
    furlong.sh("mv m/a.gguf m/z.gguf; rm m/b.gguf; echo rate=3 > m/c.gguf")
    furlong("keep")
    assert [cell["model"] for cell in pending(furlong)] == ["c", "c"]
    assert sorted((run["cell"]["model"], value(run)) for run in furlong.runs()) == [("b", 2)] * 2 + [("z", 1)] * 2


def test_a_value_that_differs_in_a_hook_is_a_new_one(furlong):
    for watts in (100, 200):
        furlong.campaign(matrix={"watts": [watts]}, prepare="echo {watts}", run="true")
        assert watts == 100 or "nothing was kept" in furlong("keep").out
        furlong("run")


def test_it_does_not_guess_among_equal_commands(ran):
    sweep(ran, matrix={"n": [1, 2], "try": ["a", "b"]})
    assert "nothing tells which was which" in ran("keep").err and len(pending(ran)) == 4


def test_paired_rounds_keep_their_verdict_and_the_gate_says_so(ran):
    sweep(ran, baseline={"n": 2}, rounds=8, metrics={"rate": {"better": "lower"}})
    ran("run")
    ran.sh("echo >> bench.sh")
    ran("keep")
    gate = ran("check", "--format", "json")
    assert gate.json["comparisons"][0]["verdict"] == "better" and "declared 18 runs current" in gate.out


def test_runs_of_another_revision_are_refused(furlong):
    repo = Repository(furlong)
    repo.campaign(matrix={"v": {"revisions": ["main"]}}, rounds=1)
    repo.commit(speed=100)
    furlong("run")
    repo.commit(speed=50)
    assert "another revision" in furlong("keep").err and furlong.runs() == []


def test_only_minutes_of_work_earn_the_warning(ran):
    ran.sh("echo >> bench.sh")
    assert "keep" not in ran("plan").err
    with sqlite3.connect(ran / "furlong.results/furlong.db") as database:
        database.execute("UPDATE runs SET seconds_spent = 300")
    assert "10m 00s of finished work" in ran("plan").err and "That takes about 10m 00s" in ran("plan").out
    assert "keep" not in ran("run", "--fresh", "--only", "n=1").err
    told = ran("run").err
    assert "5m 00s of finished work" in told and "'furlong keep'" in told
