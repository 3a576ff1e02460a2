"""furlong time, as a hyperfine user would call it."""
import json
import re

import pytest
from harness import RATE, is_alive


def results(furlong, *words, status=0):
    return furlong("time", "--export-json", "-", *words, status=status).json["results"]


def test_a_clear_difference_gets_a_verdict_after_at_least_ten_rounds(furlong):
    answer = furlong("time", "-n", "quick", "-n", "slow", "--export-json", "t.json", "true", "sleep 0.2")
    assert "🏆 quick is the fastest" in answer.out and "worse" in answer.out
    quick, slow = json.loads((furlong / "t.json").read_text())["results"]
    assert len(quick["times"]) == len(slow["times"]) >= 10 and slow["min"] >= 0.2
    assert [path.name for path in furlong.folder.iterdir()] == ["t.json"]


@pytest.mark.parametrize("flags, commands", [
    (["-L", "a", "x,y z", "-L", "b", r"1\,2"], ["echo x 1,2 {c}", "echo y z 1,2 {c}"]),
    (["-P", "a", "1", "3"], [f"echo {n} {{b}} {{c}}" for n in "123"]),
    (["-P", "a", "0.5", "1.0", "-D", "0.5"], [f"echo {n} {{b}} {{c}}" for n in ["0.5", "1.0"]])])
def test_parameters_are_pasted_as_text(furlong, flags, commands):
    assert [result["command"] for result in results(furlong, "-r", "1", *flags, "echo {a} {b} {c}")] == commands


def test_hooks_and_counts(furlong):
    hooks = [word for name in ["setup", "prepare", "conclude", "cleanup"]
             for word in [f"--{name}", f"echo {name} >> o"]]
    furlong("time", "-w", "2", "-r", "1", *hooks, "echo run >> o")
    assert furlong.lines("o") == ["setup"] + ["prepare", "run", "conclude"] * 3 + ["cleanup"]
    assert len(results(furlong, "-m", "13", "-M", "13", "true")[0]["times"]) == 13


@pytest.mark.parametrize("start, end", [("--setup", "--cleanup"), ("--prepare", "--conclude")])
def test_what_a_hook_starts_lives_until_its_counterpart(furlong, start, end):
    furlong("time", "-r", "2", start, "sleep 400 & echo $! > pid", end, "kill -0 $(cat pid)", "kill -0 $(cat pid)")
    assert not is_alive(furlong.pid_in("pid"))


def test_failures_and_shells(furlong):
    assert "runtime_error" in furlong("time", "false", status=1).out
    assert results(furlong, "-r", "2", "-i", "exit 3")[0]["exit_codes"] == [3, 3]
    furlong("time", "-r", "1", "false; true")
    furlong("time", "-r", "1", "-S", "bash", "[[ -n $BASH_VERSION ]]")
    assert "$HOME > x\n" in furlong("time", "-r", "1", "-N", "--show-output", "echo $HOME > x").out
    assert "timeout" in furlong("time", "-r", "1", "-w", "0", "--timeout", "100ms", "sleep 400", status=1).out


def test_input_and_output(furlong):
    furlong.write("in", "payload\n")
    assert "payload" not in furlong("time", "-r", "2", "--input", "in", "--output", "./out", "cat").out
    assert furlong.lines("out") == ["payload"]
    furlong("time", "-r", "1", "--output", "pipe", "test -p /dev/stdout")
    assert furlong("time", "-r", "1", "--style", "none", "echo noise").out == ""
    assert "µs" in furlong("time", "-r", "1", "-u", "microsecond", "sleep 0.01").out


def test_differing_setups_run_in_blocks(furlong):
    answer = furlong("time", "-w", "0", "-r", "2", "-L", "n", "a,b", "--setup", "echo {n} > now", "cat now >> seen")
    assert furlong.lines("seen") == list("aabb") and "not paired" in answer.err and "not paired" in answer.out


def test_reading_output_against_a_reference(furlong):
    furlong.campaign("r.yaml", read=RATE, metrics={"rate": {"better": "higher"}})
    assert "-20.0%" in furlong("time", "--read", "r.yaml", "--reference", "echo rate=50", "echo rate=40", "-o", "r").out
    assert furlong("check", "r", "--format", "json", status=1).json["comparisons"][0]["rounds"] == 10


def test_kept_results_show_only_the_rounds_of_the_commands_in_hand(furlong):
    kept = ["time", "-r", "3", "-o", "kept", "--export-json", "-", "true"]
    assert "nothing ran" not in furlong(*kept, "echo a").err
    assert [len(result["times"]) for result in furlong(*kept, "echo b").json["results"]] == [3, 3]
    assert "nothing ran" in furlong(*kept, "echo b").err


def test_kept_results_follow_a_change_of_ignore_failure(furlong):
    for flags, status in [(["-i"], 0), ([], 1), (["-i"], 0)]:
        furlong("time", "-r", 2, "-o", "kept", *flags, "false", status=status)


def test_the_folder_of_a_campaign_is_not_taken_over(furlong):
    run = furlong.one_run(run="true")
    assert "name another folder" in furlong.refusal("time", "-r", 2, "-o", "furlong.results", "true")
    assert furlong.runs() == [run]


def test_failures_are_told_beside_an_export_to_stdout(furlong):
    assert "false: runtime_error" in furlong("time", "-r", 2, "true", "false", "--export-csv", "-", status=1).err


def test_each_command_sees_the_number_of_its_run(furlong):
    furlong("time", "-w", 2, "-r", 2, *[f"echo $HYPERFINE_ITERATION >> {name}" for name in "ab"])
    assert furlong.lines("a") == furlong.lines("b") == ["warmup-0", "warmup-1", "0", "1"]


def test_each_command_may_have_its_own_output(furlong):
    answer = furlong("time", "-r", 2, "--style", "none", "--output=./a", "echo A", "--output=./b", "echo B",
                     "--output=inherit", "echo C")
    assert (furlong.lines("a"), furlong.lines("b"), answer.out) == (["A"], ["B"], "C\n" * 3)
    assert "only the last counts" in furlong("time", "-r", 1, "--output=./a", "--output=./b", "true").err
    assert "a file named '-'" in furlong("time", "-r", 1, "--output=-", "true").err


def test_only_the_listed_exit_statuses_are_ignored(furlong):
    for flag, status in [("=1,3", 0), ("=1,2", 1), ("=all-non-zero", 0), ("", 0)]:
        furlong("time", "-r", 1, "-o", "kept", f"--ignore-failure{flag}", "exit 3", status=status)
    assert "'x' is no exit status" in furlong.refusal("time", "--ignore-failure=1,x", "true")


@pytest.mark.parametrize("markup, quote", [("markdown", "`"), ("asciidoc", "`"), ("orgmode", "=")])
def test_tables_are_exported_in_the_order_asked_for(furlong, markup, quote):
    words = ["time", "-w", 0, "-r", 1, "-o", "kept", "-n", "a|b", "sleep 0.02", "-n", "c", "true"]
    means = {result["command"]: result["mean"] for result in furlong(*words, "--export-json", "-").json["results"]}
    for order, names in [("command", list(means)), ("mean-time", sorted(means, key=means.get))]:
        table = furlong(*words, "--sort", order, f"--export-{markup}", "-").out
        assert re.findall(f"\\| {quote}(.+?){quote} ", table) == [name.replace("|", "\\|") for name in names]
