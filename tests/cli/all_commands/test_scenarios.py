"""Each scenario holds in every way of running a campaign, and for every command that gives a verdict."""
import os

import pytest
from harness import RATE, value
from repository import Repository
from sides import assert_undecided_narrows
from stand_ins import Slurm

WAYS = {"local": [], "jobs": ["-j", "2"], "slurm": ["--on", "slurm"], "one round": ["--rounds", "1"]}
TUNE = ["tune", "--over", "side", "--final-rounds", "2"]
SIDES = {"matrix": {"group": [1, 2], "side": ["old", "new"]}, "baseline": {"side": "old"}, "rounds": 2, "warmup": 0,
         "read": RATE, "metrics": {"rate": {"better": "higher"}}}


@pytest.fixture
def way(furlong, request):
    if request.param == "jobs" and len(os.sched_getaffinity(0)) < 2:
        pytest.skip("needs two CPUs")
    with Slurm(furlong):
        yield request.param


every_way = pytest.mark.parametrize("way", [*WAYS, "tune"], indirect=True)


def play(furlong, way, status=0):
    return furlong(*(TUNE if way == "tune" else ["run", *WAYS[way]]), status=status)


def runs_of(way):
    """A search tries each cell once before its final rounds."""
    return 4 * {"one round": 1, "tune": 3}.get(way, 2)


@every_way
def test_the_sides_of_a_duet_run_at_once(furlong, way):
    # Each side waits for the other, so they could not finish in turn. A trial of a search has no partner.
    furlong.write("meet.sh", f"""
        touch $1-$2-$3
        until [ $2 = {1 if way == "tune" else 0} ] || [ -e $1-$2-old -a -e $1-$2-new ]; do sleep 0.01; done
        echo rate=1""")
    furlong.campaign(**SIDES, run="sh meet.sh {group} {round} {side}", measure="duet", timeout="30s")
    play(furlong, way)
    assert furlong.statuses() == ["ok"] * runs_of(way)
    assert len([run for run in furlong.runs() if run["round_id"]]) == (4 if way == "one round" else 8)


@every_way
def test_hooks_enclose_each_run(furlong, way):
    furlong.campaign(**SIDES, run="echo run >> {group}.log; echo rate=1",
                     **{hook: f"echo {hook} >> {{group}}.log" for hook in ["setup", "prepare", "conclude", "cleanup"]})
    play(furlong, way)
    log = " ".join(furlong.lines("1.log")) + " "
    assert log.count("prepare run conclude") == log.count("run") == runs_of(way) / 2
    assert set(log.replace("prepare run conclude ", "").split("cleanup ")) == {"setup ", ""}


@every_way
def test_verify_checks_each_cell_once_and_stops_a_wrong_one(furlong, way):
    furlong.campaign(**SIDES, run="echo rate=1 {group}{side}", verify="tee -a checked | grep -v 2new")
    furlong(*(TUNE if way == "tune" else ["run", *WAYS[way]]), status=None)
    assert sorted(furlong.lines("checked")) == [f"rate=1 {cell}" for cell in ["1new", "1old", "2new", "2old"]]
    assert [run["cell"] for run in furlong.runs() if run["status"] != "ok"] == [{"group": "2", "side": "new"}]


@every_way
def test_only_a_change_of_the_program_repeats_runs(furlong, way):
    furlong.write("b.sh", "echo run >> log; echo rate=1 other=7\n")
    furlong.campaign(**SIDES, run="sh b.sh {group} {side}")
    play(furlong, way)
    play(furlong, way)
    furlong.campaign(**{**SIDES, "read": {"regex": r"other=(?P<rate>\d+)"}}, run="sh b.sh {group} {side}")
    play(furlong, way)
    assert [value(run) for run in furlong.runs()] == [7] * runs_of(way) and len(furlong.lines("log")) == runs_of(way)
    furlong.write("b.sh", "echo run >> log; echo other=80\n")
    play(furlong, way)
    assert [value(run) for run in furlong.runs()] == [80] * runs_of(way)


@every_way
def test_a_variant_that_crashes_fails_the_gate(furlong, way):
    furlong.campaign(**SIDES, run="test {group}{side} != 2new || kill -SEGV $$; echo rate=1")
    play(furlong, way, status=0 if way == "tune" else 1)
    (failure,) = furlong("check", "--format", "json", status=1).json["failures"]
    assert failure["cell"] == {"group": "2", "side": "new"}


@pytest.mark.parametrize("way", ["local", "jobs", "slurm"], indirect=True)
def test_undecided_narrows_a_suite(furlong, way):
    assert_undecided_narrows(furlong, *WAYS[way])


def by_diff(furlong, commits, flags):
    return furlong("diff", "--base", commits[0], "--head", commits[-1], *flags, status=None)


def by_check(furlong, commits, flags, named_late=False):
    """The baseline is in the campaign, or else given to 'check'."""
    settings = furlong.execute(["cat", "furlong.yaml"]).json
    old, new = commits[0][:8], commits[-1][:8]
    furlong.campaign(**settings, matrix={"rev": {"revisions": [old, new]}}, compare="rev", rounds="auto",
                     baseline=None if named_late else {"rev": old})
    furlong("run", *flags, status=3 if "{here}" in settings["run"] else 0)
    return furlong("check", *(["--baseline", f"rev={old}"] if named_late else []), status=None)


def by_bisect(furlong, commits, flags):
    return furlong("bisect", commits[0], commits[-1], *flags, status=None)


def by_history(furlong, commits, flags):
    for commit in commits:
        answer = furlong("history", "record", "--commit", commit, "--rounds", 2, *flags, status=None)
        if answer.status != 0:
            return answer
    return furlong("history", "check", "--prove", *flags, status=None)


GATES = {"diff": by_diff, "check": by_check, "check --baseline": lambda *given: by_check(*given, named_late=True),
         "bisect": by_bisect, "history": by_history}
# Only a campaign that is known in advance can be sent to Slurm.
every_gate = pytest.mark.parametrize(
    "gate, way", [(gate, way) for gate in GATES for way in ["local", "jobs", "slurm"]
                  if way != "slurm" or gate not in ("bisect", "history")], indirect=["way"])


def commits_of(furlong, speeds, **settings):
    repository = Repository(furlong)
    repository.campaign(**settings)
    furlong.write(".gitignore", "*.history\n*.results\n")
    return [repository.commit(f"Change {i}", speed=speed, note=i, tool=f"#!/bin/sh\necho rate={speed}")
            for i, speed in enumerate(speeds)]


@every_gate
def test_a_slowdown_is_found(furlong, gate, way):
    commits = commits_of(furlong, [100, 100, 50, 50])
    answer = GATES[gate](furlong, commits, WAYS[way])
    assert answer.status == (0 if gate == "bisect" else 1), answer.err
    assert "50.0%" in answer.out and (gate not in ("bisect", "history") or "Change 2" in answer.out)


@every_gate
def test_unchanged_speed_is_blamed_on_nobody(furlong, gate, way):
    answer = GATES[gate](furlong, commits_of(furlong, [100] * 4), WAYS[way])
    assert answer.status == (2 if gate == "bisect" else 0), answer.err
    assert "worse" not in answer.out.replace("0 worse", "") and "Change 2" not in answer.out


@every_gate
def test_sides_that_ran_one_program_get_no_verdict(furlong, gate, way):
    answer = GATES[gate](furlong, commits_of(furlong, [100, 50, 50, 50], build=None, run="{here}/tool"), WAYS[way])
    assert answer.status == (2 if gate in ("bisect", "history") else 3), answer.err
    assert "tool" in answer.out + answer.err
    assert len(list(furlong.folder.glob("*.history/*/*.jsonl"))) == (gate == "history")  # the first point has no rival


@pytest.mark.parametrize("gate", ["diff", "check", "check --baseline", "bisect"])
def test_one_round_passes_nothing(furlong, gate):
    answer = GATES[gate](furlong, commits_of(furlong, [100, 100, 50, 50]), WAYS["one round"])
    assert answer.status in (2, 3) and "round" in answer.out + answer.err


@pytest.mark.parametrize("gate", ["diff", "diff of one tree", "bisect", "history"])
def test_another_campaigns_regression_stays_in_a_shared_folder(furlong, gate):
    commits = commits_of(furlong, [100, 100, 200, 200])
    furlong.campaign("other.yaml", **{**SIDES, "matrix": {"side": [100, 50]}, "baseline": {"side": 100}, "rounds": 9},
                     run="echo rate={side}")
    furlong("run", "other.yaml", "-o", "../all")
    answer = GATES[gate.split()[0]](furlong, commits[:1] if gate == "diff of one tree" else commits, ["-o", "../all"])
    assert answer.status in (0, 1) and "no current run" not in answer.err
    worse = [c for c in furlong("check", "../all", "--format", "json", status=1).json["comparisons"]
             if c["verdict"] == "worse"]
    assert [(c["benchmark"], c["ratio"]) for c in worse] == [("other", pytest.approx(0.5))]
