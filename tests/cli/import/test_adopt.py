"""`import --adopt`."""
import pytest
from harness import RATE, value

ADOPT = ["import", "logs", "--adopt", "furlong.yaml", "--name", "{model}__{env}[__fa{fa=0}].log"]


def sweep(furlong, **settings):
    matrix = {"model": ["a", "b"], "env": ["cpu", "gpu"], "fa": {"values": [0, 1], "when": {"env": "gpu"}}}
    furlong.campaign(**{"matrix": matrix, "run": "echo {model} {env} {fa...} >> executions; echo rate=9", "read": RATE,
                        "compare": "env", **settings})


@pytest.fixture
def logs(furlong):
    for name, text in {
        "a__cpu": "rate=1 time=5",
        "a__gpu": "rate=2 time=6",
        "a__gpu__fa1": "no luck",
        "c__cpu": "rate=4",
        "b__cpu__fa1": "rate=5",
    }.items():
        furlong.write(f"logs/{name}.log", text + "\n")
    sweep(furlong)
    return furlong


def test_only_cells_without_a_log_run_and_both_kinds_of_leftovers_are_listed(logs):
    answer = logs(*ADOPT)
    assert (
        "2 logs without a cell in the campaign:\n  b__cpu__fa1.log\n  c__cpu.log\n3 cells without a log:" in answer.out
    )
    assert "adopted 3 logs into furlong.results: 2 ok, 1 incomplete" in answer.err
    assert "3 unchanged" in logs(*ADOPT).err
    logs("run", status=1)
    assert sorted(logs.lines("executions")) == ["b cpu", "b gpu 0", "b gpu 1"]


def test_a_new_reader_reads_the_copies(logs):
    logs(*ADOPT)
    logs.sh("rm -r logs")
    sweep(logs, read={"regex": r"time=(?P<time>\d+)", "from": "{out}/times.txt"})
    logs("run", "--only", "model=a", status=1)
    assert [value(run, "time") for run in logs.runs("--only", "status=ok")] == [5, 6] and not logs.lines("executions")


def test_a_changed_log_replaces_its_run_and_a_measured_cell_stays(logs):
    logs("run", "--only", "env=gpu")
    assert "2 logs whose cell has been measured" in logs(*ADOPT).out
    logs.write("logs/a__cpu.log", "rate=7\n")
    logs(*ADOPT)
    assert sorted(map(value, logs.runs("--only", "model=a"))) == [7, 9, 9]


def test_an_edit_names_keep_however_short_the_runs_are(logs):
    logs(*ADOPT)
    sweep(logs, env={"A": 1})
    assert "the work of 3 adopted logs" in logs("plan").err


def test_a_log_that_fits_two_cells_needs_to_be_told(logs):
    words = ["import", "logs/a__cpu.log", "--adopt", "furlong.yaml", "--name", "*__{env}.log"]
    assert "could be of furlong model=a env=cpu or of furlong model=b" in logs(*words, status=2).out
    logs(*words, "--set", "model=b")
    assert [run["cell"] for run in logs.runs()] == [{"model": "b", "env": "cpu"}]


def test_repeats_need_the_key_round(furlong):
    furlong.sh("mkdir logs; echo rate=1 > logs/a-1.log; echo rate=2 > logs/a-2.log")
    furlong.campaign(matrix={"model": ["a"]}, run="false", read=RATE, rounds=2)
    assert "are both of" in furlong(*ADOPT[:-1], "{model}-*.log", status=2).out
    furlong(*ADOPT[:-1], "{model}-{round}.log")
    assert "nothing to run" in furlong("run").err


def test_a_campaign_without_a_reader_is_refused(logs):
    sweep(logs, read=None)
    assert "has no 'read'" in logs.refusal(*ADOPT) and logs.runs() == []


def test_a_long_list_of_cells_without_a_log_is_cut(furlong):
    furlong.campaign(matrix={"n": list(range(200))}, run="echo rate={n}", read={"regex": r"rate=(?P<rate>\d+)"})
    furlong.write("logs/1.log", "rate=1\n")
    lines = furlong("import", "logs", "--adopt", "furlong.yaml", "--name", "{n}.log").out.splitlines()
    assert (lines[0], lines[11:]) == (
        "199 cells without a log:", ["  and 189 more; 'furlong plan --pending' lists them"])


def test_every_log_that_fits_no_cell_is_listed(furlong):
    furlong.campaign(matrix={"n": [0]}, run="echo rate={n}", read={"regex": r"rate=(?P<rate>\d+)"})
    for n in range(15):
        furlong.write(f"logs/{n}.log", "rate=1\n")
    lines = furlong("import", "logs", "--adopt", "furlong.yaml", "--name", "{n}.log").out.splitlines()
    assert sorted(lines[1:]) == sorted(f"  {n}.log" for n in range(1, 15))
