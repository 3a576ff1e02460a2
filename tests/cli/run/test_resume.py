"""What a second run does."""
import shutil

import pytest
from harness import RATE, value


@pytest.fixture
def sweep(furlong):
    furlong.write("bench.sh", "echo $1 >> started; echo rate=$1 other=7")
    furlong.write("input.txt", "one")
    settings = {"matrix": {"n": [1, 2]}, "run": "sh bench.sh {n}", "read": RATE, "depends": "input.txt"}

    def run(**changes):
        (furlong / "started").unlink(missing_ok=True)
        furlong.campaign(**{**settings, **changes})
        return furlong("run").err, furlong.lines("started")

    assert run()[1] == ["1", "2"]
    return run


def test_only_missing_cells_run(sweep):
    assert sweep()[1] == []
    assert sweep(matrix={"n": [3, 2, 1]})[1] == ["3"]


@pytest.mark.parametrize("change, reason", [
    ({"run": "sh bench.sh {n} more"}, "the command changed"), ({"env": {"A": "1"}}, "the environment changed"),
    ({"prepare": "true"}, "the prepare command changed"), ({"inside": "nice"}, "the wrapper changed")])
def test_a_change_reruns_and_undoing_it_brings_the_runs_back(furlong, sweep, change, reason):
    before = furlong.runs()
    told, started = sweep(**change)
    assert f"2 stored runs are out of date: {reason}" in told and started == ["1", "2"]
    assert (len(furlong.runs()), len(furlong.runs("--all"))) == (2, 4)
    assert sweep()[1] == [] and furlong.runs() == before


@pytest.mark.parametrize("file, reason", [("bench.sh", "the script changed"), ("input.txt", "'depends' changed")])
def test_content_of_files_counts(furlong, sweep, file, reason):
    (furlong / file).touch()
    assert sweep()[1] == []
    furlong.write(file, (furlong / file).read_text() + "\n# edited")
    assert reason in furlong("plan").out
    assert sweep()[1] == ["1", "2"]


@pytest.mark.parametrize("run", ["cat input.txt | sh bench.sh {n}", "cd . && yes 2>&1 | nice sh bench.sh {n} | cat"])
def test_every_stage_of_a_pipeline_counts(furlong, sweep, run):
    assert sweep(run=run)[1] == ["1", "2"] and sweep(run=run)[1] == []
    furlong.write("bench.sh", (furlong / "bench.sh").read_text() + "\n# edited")
    assert sweep(run=run)[1] == ["1", "2"]


def test_a_new_reader_runs_nothing(furlong, sweep):
    assert sweep(read={"regex": r"other=(?P<other>\d+)"})[1] == []
    assert [value(run, "other") for run in furlong.runs()] == [7, 7]


def test_moving_the_folder_changes_nothing(furlong):
    furlong.write("a/data/x.bin", "x")
    furlong.campaign("a/furlong.yaml", matrix={"f": {"files": "data/*"}}, run="cat {f} {here}/data/x.bin")
    furlong("run", "a/furlong.yaml")
    shutil.move(furlong / "a", furlong / "b c")
    assert "nothing to run" in furlong("run", "b c/furlong.yaml").err
    assert "xx" in furlong("logs", "b c/furlong.results").out


def test_a_deleted_file_keeps_its_results_and_names_stay(furlong):
    furlong.write("m/a/x.bin", "rate=1")
    furlong.campaign(matrix={"f": {"files": "m/**/*.bin"}}, run="cat {f}", read=RATE)
    furlong("run")
    (furlong / "m/a/x.bin").unlink()
    furlong.write("m/b/x.bin", "rate=2")
    furlong("run")
    assert {run["cell"]["f"]: value(run) for run in furlong.runs()} == {"x": 1, "b/x": 2}


def test_failures_stay_until_retried_and_fresh_repeats_all(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, read=RATE, depends=["!mended"],
                     run="echo {n} >> started; [ {n} = 1 ] || [ -e mended ]; echo rate=1")
    furlong("run", status=1)
    furlong.write("mended", "")
    furlong("run", status=1)
    furlong("run", "--only", "n=1")
    furlong("run", "--retry-failed")
    assert furlong.lines("started") == ["1", "2", "2"]
    furlong("run", "--fresh")
    assert furlong.lines("started")[3:] == ["1", "2"] and furlong.statuses() == ["ok", "ok"]


def test_fixed_rounds_can_be_raised(furlong, sweep):
    assert sweep(rounds=3)[1] == ["1", "1", "2", "2"]
    assert sorted(run["round"] for run in furlong.runs()) == [1, 1, 2, 2, 3, 3]


def test_other_peoples_folder_is_refused(furlong, sweep):
    furlong.write("mine/thesis.tex", "")
    assert "thesis.tex" in furlong.refusal("run", "-o", "mine")
    assert [path.name for path in (furlong / "mine").iterdir()] == ["thesis.tex"]


@pytest.mark.parametrize("run", [
    "~/b.sh", "$HOME/b.sh", '"$PWD"/b.sh', "sh ${TOOLS}/b.sh", "$PROGRAM", "${NOWHERE:-$HOME}/b.sh", "B=./b.sh; $B",
    "export PATH=$HOME:$PATH; b.sh", "cd ~/sub && ../b.sh", "$SHELL_NAME b.sh", "$(pwd)/b.sh",
    'P="sh b.sh"; $P', "sh -c './b.sh -x'", ". /dev/null && mkdir -p out && ./b.sh"])
def test_a_program_behind_a_variable_is_watched(furlong, run):
    furlong.env.update(HOME=str(furlong.folder), TOOLS=str(furlong.folder), SHELL_NAME="sh")
    (furlong / "sub").mkdir()
    for rate in [1, 2]:
        furlong.write("b.sh", f"#!/bin/sh\necho rate={rate}")
        assert value(furlong.one_run(run=run, env={"PROGRAM": "./b.sh"}, read=RATE)) == rate


def test_cells_whose_build_is_not_run_keep_their_results(furlong):
    furlong.write("source", "#!/bin/sh\necho rate=1")
    furlong.campaign(matrix={"n": [1, 2, 3]}, build="test {n} != 3; cp source {build}/p", run="{build}/p", read=RATE)
    furlong("run", status=1)
    runs = furlong.runs()
    for command in [["run", "--only", "n=1"], ["clean"], ["run", "--only", "n=1"]]:
        assert "out of date" not in furlong(*command).err and furlong.runs() == runs
    furlong.write("source", "#!/bin/sh\necho rate=2")
    furlong("run", "--only", "n=2")
    assert [value(run) for run in furlong.runs("--only", "n=[12]")] == [1, 2]


def test_a_failure_is_repeated_under_its_own_round(furlong):
    furlong.campaign(matrix={"v": ["a", "b"]}, baseline={"v": "a"}, rounds=8, read=RATE,
                     run="case {v}{round} in b3 | a5) test -e mended; esac; echo rate=5")
    furlong("run", status=1)
    furlong("run", "--retry-failed", status=1)
    assert sorted(run["round"] for run in furlong.runs() if run["status"] != "ok") == [3, 5]
    furlong.write("mended", "")
    furlong("run", "--retry-failed")
    assert {run["round"] for run in furlong.runs("--only", "v=b")} == set(range(1, 9))


def test_the_failure_of_a_deleted_file_can_be_set_aside(furlong):
    furlong.write("m/good.bin", "rate=1")
    bad = furlong.write("m/bad.bin", "nothing")
    furlong.campaign(matrix={"f": {"files": "m/*.bin"}}, run="cat {f}", read=RATE)
    furlong("run", status=1)
    bad.unlink()
    furlong("run", status=1)
    assert "set aside 1 failed run" in furlong("run", "--retry-failed").err
    assert furlong.statuses() == ["ok"] and "not run" not in furlong("run").out


def test_the_round_that_one_variant_repeated_alone_is_made_again_for_all(furlong):
    furlong.campaign(matrix={"v": ["a", "b"]}, compare="v", rounds=3, read=RATE, depends=["!mended"],
                     run="echo {round} >> started; test {v}{round} != b1 || test -e mended; echo rate=5")
    furlong("run", status=1)
    furlong.sh("touch mended; rm started")
    furlong("run", "--retry-failed", "--only", "v=b")
    furlong("run")
    assert furlong.lines("started") == ["1"] * 3


def test_a_file_that_no_reader_named_was_not_kept(furlong):
    run = "echo rate=1 > one; echo rate=2 > two"
    furlong.one_run(run=run, read={**RATE, "from": "one"})
    furlong.campaign(run=run, read={**RATE, "from": "two"})
    assert "no copy of two was kept" in furlong("run", status=1).out
    furlong("run", "--fresh")
