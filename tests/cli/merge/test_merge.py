"""furlong merge: results from several machines in one folder."""
import pytest
from harness import RATE, value


def run_on(furlong, host, *words):
    furlong.execute(["unshare", "-ru", "sh", "-c", 'echo $0 > /proc/sys/kernel/hostname || hostname $0; exec "$@"',
                     host, "furlong", "run", "-o", f"{host}.results", *words])


def test_merge_joins_folders_with_the_host_as_a_key(furlong):
    furlong.campaign(matrix={"v": [10, 20]}, baseline={"v": 10}, rounds=10, run="echo rate={v} $(uname -n)", read=RATE,
                     metrics={"rate": {"better": "lower"}})
    run_on(furlong, "one")
    run_on(furlong, "two")
    run_on(furlong, "two", "--fresh")
    assert "60 new runs" in furlong("merge", "one.results", "two.results", "-o", "all").err
    assert "0 new runs" in furlong("merge", "two.results", "-o", "all").err
    assert "under another name" in furlong.refusal("merge", "other=two.results", "-o", "all")
    furlong.sh("rm -r one.results two.results")
    assert len(furlong.runs("all")) == 40 and all(run["cell"]["host"] == run["host"] for run in furlong.runs("all"))
    gate = furlong("check", "all", "--format", "json", status=1).json
    assert {c["keys"]["host"]: c["verdict"] for c in gate["comparisons"]} == {"one": "worse", "two": "worse"}
    assert "rate=10 two" in furlong("logs", "all", "--only", "host=two").out
    assert "differ in" not in furlong("report", "all", "--cols", "host").out


def test_merge_never_pools_unlike_runs(furlong):
    for n in [1, 2]:
        furlong.campaign(run=f"echo rate={n}", read=RATE)
        furlong("run", "-o", f"r{n}")
    assert "give each a name" in furlong.refusal("merge", "r1", "r2", "-o", "all")
    furlong("merge", "r1", "-o", "stepwise")
    assert "give r2 a name" in furlong.refusal("merge", "r2", "-o", "stepwise")
    assert "into itself" in furlong.refusal("merge", "r1", "-o", "r1")
    furlong.write("logs/a.log", "rate=3")
    furlong("import", "logs", "--read", "furlong.yaml", "-o", "r3")
    furlong("merge", "old=r1", "new=r2", "r3", "-o", "all")
    assert {run["cell"]["host"]: value(run) for run in furlong.runs("all")} == {"old": 1, "new": 2, "r3": 3}


def test_merge_does_not_drop_the_names_that_it_was_given(furlong):
    furlong.campaign(matrix={"host": ["db"]}, run="true")
    for folder in "ab":
        furlong("run", "-o", folder)
    assert "own key 'host'" in furlong.refusal("merge", "one=a", "two=b", "-o", "all")
    assert "given twice" in furlong.refusal("merge", "one=a", "two=./a", "-o", "all")
    assert not (furlong / "all").exists()


@pytest.mark.parametrize("order", [["r1", "r2"], ["r2", "r1"]])
def test_merge_ignores_cells_that_a_folder_only_planned(furlong, order):
    for n in [1, 2]:
        furlong.campaign(matrix={"n": [1, 2]}, run=f"echo rate={n}", read=RATE)
        furlong("run", "--only", f"n={n}", "-o", f"r{n}")
    furlong("merge", *order)
    assert sorted(run["cell"]["n"] for run in furlong.runs()) == ["1", "2"]


def test_merge_of_some_variants_keeps_them_paired(furlong):
    furlong.campaign(matrix={"v": [10, 20, 30]}, baseline={"v": 10}, rounds=10, run="echo rate={v}", read=RATE,
                     metrics={"rate": {"better": "lower"}})
    furlong("run", "-o", "whole")
    assert "unknown key 'w'" in furlong.refusal("merge", "whole", "--only", "w=1")
    assert "20 new runs" in furlong("merge", "whole", "--except", "v=30").err
    (comparison,) = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert (comparison["rounds"], comparison["verdict"]) == (10, "worse")


@pytest.mark.parametrize("order", [["a=original", "b=copy"], ["b=copy", "a=original"]])
def test_merge_takes_a_copied_folder_once_it_is_measured_again(furlong, order):
    furlong.campaign(run="true")
    furlong.sh("furlong run -o original; cp -r original copy")
    assert "one is a copy" in furlong.refusal("merge", *order)
    furlong("run", "-o", "copy", "--fresh")
    furlong("merge", *order)
    assert sorted(run["cell"]["host"] for run in furlong.runs()) == ["a", "b"]
