"""What the scheduler, the report, `plan` and `status` must agree on, and what each run says of its making."""
import shutil

import pytest
from harness import RATE, ROOT


def test_a_key_that_only_one_side_needs_does_not_hide_a_regression(furlong):
    furlong.write("old.csv", "name,mode,time (ms)\nx,fast,10\n")
    furlong.write("new.csv", "name,mode,time (ms)\nx,fast,20\nx,slow,30\n")
    furlong.campaign(matrix={"side": ["old", "new"]}, baseline={"side": "old"}, rounds="auto", run="cat {side}.csv",
                     read={"csv": "output", "keys": ["name"]})
    furlong("run")
    gate = furlong("check", "--format", "json", status=1).json
    assert [(c["verdict"], c["ratio"]) for c in gate["comparisons"]] == [("worse", pytest.approx(2))]


def test_status_and_plan_have_one_rule_for_done(furlong):
    furlong.campaign(matrix={"v": [10, 20]}, baseline={"v": 10}, rounds="auto", warmup=0,
                     run="sleep $(cat pause); echo rate={v}", read=RATE, metrics={"rate": {"better": "lower"}})

    def done():
        planned = sum(cell["done"] for cell in furlong("plan", "--format", "json").json["cells"])
        assert furlong("status", "--format", "json").json["done"] == planned
        return planned

    furlong.write("pause", "0.3")
    assert "budget ran out" in furlong("run", "--budget", "1s").err
    assert done() == 0
    furlong.write("pause", "0")
    furlong("run")
    assert done() == 2


def test_a_run_names_its_invocation_and_commit(furlong):
    furlong.write("input", "1")
    furlong.campaign(run="true")
    furlong("run")
    commit = furlong.sh("git init -q; git add input; git -c user.name=t -c user.email=t@example.org commit -qm one; "
                        "git rev-parse HEAD").out.strip()
    furlong("run", "--rounds", "2")
    furlong.write("input", "2")
    furlong("run", "--rounds", "3")
    export = furlong("export").json
    assert [run["commit"] for run in export["runs"]] == [None, commit, commit + "-dirty"]
    assert [run["invocation"] for run in export["runs"]] == [each["id"] for each in export["invocations"]]
    states = [(each["commit"], each["dirty"]) for each in export["invocations"]]
    assert states == [(None, False), (commit, False), (commit, True)]


def test_only_a_writer_changes_the_format(furlong):
    def stored_format():
        return furlong.sh("sqlite3 furlong.results/furlong.db 'PRAGMA user_version'").out.strip()

    shutil.copytree(ROOT / "tests/formats/1", furlong.folder, dirs_exist_ok=True)
    (furlong / "results").rename(furlong / "furlong.results")
    before = furlong("export").json["runs"]
    assert stored_format() == "1"
    furlong("run", status=1)
    assert stored_format() == "3"
    assert furlong("export").json["runs"] == before
