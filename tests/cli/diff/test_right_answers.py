"""A wrong answer wins nothing: `verify`, and the comparison of outputs."""
import pytest
from harness import RATE
from repository import Repository

HIGHER = {"rate": {"better": "higher"}}


def sweep(furlong, **settings):
    """The fastest variant computes another answer."""
    furlong.write("expected", "answer 42\n")
    furlong.campaign(**{
        "matrix": {"kernel": [{"name": "plain", "rate": 10, "answer": 42}, {"name": "tuned", "rate": 20, "answer": 42},
                              {"name": "broken", "rate": 90, "answer": 0}]},
        "baseline": {"kernel": "plain"}, "rounds": 8, "read": {**RATE, "from": "stderr"}, "metrics": HIGHER,
        "run": "echo answer {kernel.answer}; echo rate={kernel.rate} >&2",
        "verify": "echo {kernel.name} >> ../verified; cmp - expected", **settings})


def statuses(furlong):
    return {(run["cell"]["kernel"], run["status"]) for run in furlong.runs()}


def test_a_cell_that_fails_verify_wins_nothing_and_is_not_retried(furlong):
    sweep(furlong, retries=2)
    said = furlong("run", status=1).out
    assert statuses(furlong) == {("plain", "ok"), ("tuned", "ok"), ("broken", "wrong_result")}
    assert sorted(furlong.lines("../verified")) == ["broken", "plain", "tuned"]
    assert "wrong_result" in said and "differ" in said and "90" not in furlong("report", "--format", "csv").out
    gate = furlong("check", "--format", "json", status=1).json
    assert [(each["cell"], each["status"]) for each in gate["failures"]] == [({"kernel": "broken"}, "wrong_result")]
    assert [each["variant"] for each in gate["comparisons"]] == [{"kernel": "tuned"}]


def test_a_search_passes_over_a_wrong_cell(furlong):
    sweep(furlong, baseline=None, rounds=None)
    assert "kernel=tuned is the best" in furlong("tune", "--over", "kernel").out
    assert sorted(furlong.lines("../verified")) == ["broken", "plain", "tuned"]


def test_verify_runs_once_for_a_cells_inputs_and_later_runs_depend_on_what_it_read(furlong):
    sweep(furlong, exclude=[{"kernel": "broken"}], rounds=2)
    furlong("run")
    furlong("run", "--rounds", "4")
    assert len(furlong.runs()) == 8 and len(furlong.lines("../verified")) == 2
    furlong.write("expected", "answer 43\n")
    furlong("run", "--rounds", "4", status=1)
    assert statuses(furlong) == {("plain", "wrong_result"), ("tuned", "wrong_result")}


def test_verify_sees_both_streams_and_the_files_before_conclude_and_is_not_timed(furlong):
    run = furlong.one_run(run="echo one; echo two >&2; echo three > {out}/result; echo four > scratch",
                          verify="sleep 3; cat - {stdout} {stderr} {out}/result scratch > ../seen",
                          conclude="rm scratch")
    assert furlong.lines("../seen") == ["one", "one", "two", "three", "four"]
    assert [each["value"] < 3 for each in run["measurements"] if each["metric"] == "wall_time"] == [True]


def test_a_failed_run_is_not_verified_and_the_output_cannot_be_seen_behind_a_wrapper(furlong):
    assert furlong.one_run(run="exit 3", verify="touch ../verified", status=1)["status"] == "runtime_error"
    assert not (furlong / "../verified").exists()
    furlong.campaign(run="true", verify="cat {stdout}", inside={"ssh": "localhost"})
    assert "inside: null" in furlong.refusal("plan")


@pytest.mark.parametrize("wrong, status", [("head", 1), ("base", 3)])
def test_diff_does_not_pass_a_wrong_side(furlong, wrong, status):
    repository = Repository(furlong)
    repository.campaign(verify="grep -q right answer")
    repository.commit(speed=10, answer="wrong" if wrong == "base" else "right")
    repository.commit(speed=90, answer="wrong" if wrong == "head" else "right")
    assert furlong("diff", "--format", "json", status=status).json["comparisons"] == []


def two_sides(furlong, base, head):
    """The head is the faster one, and both say so on stderr."""
    repository = Repository(furlong)
    repository.campaign(build=None, run="sh program", read={**RATE, "from": "stderr"})
    repository.commit(program=f"{base}; echo rate=10 >&2")
    repository.commit(program=f"{head}; echo rate=20 >&2")
    return repository


@pytest.mark.parametrize("base, head, where", [
    ("echo a; echo sum 5050", "echo a; echo sum 0", "line 2 is “sum 0”, and was “sum 5050”"),
    ("echo a; echo b", "echo a", "line 2 is missing, and was “b”"),
    ("true", "echo b", "line 1 is “b”, and was missing"),
    ("printf 'a\\0b'", "printf 'a\\0c'", "byte 3 is another"),
    ("seq 400000", "seq 400000 | sed s/^200000/200001/", "the first 128 KiB are the same"),
    ("echo $PWD; echo 1", "echo $PWD; echo 2", "line 2 is “2”, and was “1”"),
    ("seq -s, 90", "seq -s, 90 | tr 8 9", "line 1 is “1,2,3,4,5,6,7,9,9,10"),
])
def test_another_output_is_in_the_headline_and_fails_under_same_output(furlong, base, head, where):
    two_sides(furlong, base, head)
    comment = furlong("diff", "--format", "github").out.splitlines()[0]
    assert comment.startswith("### ⚠️ Passed: 1 better. The output differs: ") and where in comment
    assert where in furlong("check", "--format", "json").json["summary"]
    runs = len(furlong.runs())
    gate = furlong("diff", "--same-output", "--format", "json", status=1).json
    assert [(each["status"], where in each["evidence"]) for each in gate["failures"]] == [("wrong_result", True)]
    assert gate["comparisons"] == [] and len(furlong.runs("--all")) == runs


@pytest.mark.parametrize("base, head", [("echo $PWD same", "echo $PWD same"), ("date +%N", "date +%N; echo more")])
def test_the_place_of_a_checkout_and_an_output_that_varies_are_no_difference(furlong, base, head):
    two_sides(furlong, base, head)
    assert "output" not in furlong("diff").out
    answer = furlong("diff", "--same-output", status=int("date" in base))
    assert ("varies from run to run" in answer.out) == ("date" in base)


def test_same_output_goes_round_by_round_and_holds_for_any_variants(furlong):
    sweep(furlong, verify=None, same_output=True, run="echo {round} {kernel.answer}; echo rate={kernel.rate} >&2")
    assert "kernel=broken: wrong_result" in furlong("run", status=1).out
    gate = furlong("check", "--format", "json", status=1).json
    assert [each["variant"] for each in gate["comparisons"]] == [{"kernel": "tuned"}]
    assert "use 'verify'" in furlong.refusal("tune", "--over", "kernel")
    sweep(furlong, same_output=True, baseline=None)
    assert "name an axis under 'compare'" in furlong.refusal("plan")
    sweep(furlong, same_output=True, read=RATE)
    assert "cannot stay the same" in furlong.refusal("plan")


def test_one_count_of_instructions_is_enough_and_a_secret_stays_out_of_the_headline(furlong):
    repository = Repository(furlong)
    furlong.env["API_TOKEN"] = "sesame-0123456789-sesame"
    repository.commit(program="echo key is none")
    repository.commit(program="echo key is $API_TOKEN")
    said = furlong("diff", "--run", "sh program", "--measure", "instructions", "--format", "github", status=None).out
    assert "The output differs: line 1 is “key is " in said.splitlines()[0] and "sesame" not in said


def test_time_compares_the_output_of_an_untimed_run(furlong):
    furlong.write("say", "#!/bin/sh\ntarget=$(readlink /proc/$$/fd/1); echo $target >> ../targets; echo $1")
    said = furlong("time", "--same-output", "-w", "0", "-r", "3", "./say yes", "./say  yes", "./say no", status=1).out
    assert "wrong_result" in said and "line 1 is “no”, and was “yes”" in " ".join(said.split())
    assert [target == "/dev/null" for target in furlong.lines("../targets")] == [False] * 3 + [True] * 9
    furlong("time", "--same-output", "-r", "2", "./say yes", "echo yes")
    furlong("time", "-r", "2", "-o", "kept", "./say yes", "./say no")
    furlong("time", "-r", "2", "-o", "kept", "--same-output", "./say yes", "./say no", status=1)


def test_bisect_and_a_history_step_over_a_commit_that_prints_something_else(furlong):
    repository = Repository(furlong)
    repository.campaign(build=None, run="cat answer; echo rate=$(cat speed) >&2", read={**RATE, "from": "stderr"},
                        same_output=True)
    commits = [repository.commit(speed=speed, answer=answer) for speed, answer in [(10, 5), (900, 0), (20, 5)]]
    answer = furlong("bisect", "HEAD~2", "HEAD", "--format", "json", status=3).json
    assert answer["commits"] == commits[1:] and answer["skipped"] == [commits[1]]
    furlong("history", "record", "--commit", "HEAD~2")
    furlong("history", "record")
    assert "worse" not in furlong("history", "check", "--prove").out
