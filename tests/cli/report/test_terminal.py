"""Tables in a terminal of 80 or 120 columns."""
import re

import pytest
from harness import RATE, imported

TESTS = ["put", "teamctx_getnbi", "amo_fadd"]
KEYED = {"regex": r"test=(?P<test>\w+) ranks=(?P<ranks>\d+) threads=(?P<threads>\d+) max=(?P<max>\d+) "
                  r"(?P<small_message_latency>\S+ us) (?P<peak_bandwidth>\S+ GB/s)",
         "keys": ["test", "ranks", "threads", "max"]}


@pytest.fixture(params=[80, 120])
def terminal(furlong, request):
    furlong.env["COLUMNS"] = str(request.param)

    def lines(*words, status=0):
        text = furlong(*words, status=status).out.splitlines()
        assert max(map(len, text)) <= request.param
        return text

    return lines


def three_sides(furlong, **settings):
    furlong.write("bench", f"""
        #!/bin/sh
        case $1 in base) v=100;; head) v=115;; sdma) v=92;; esac
        for t in {" ".join(TESTS)}; do
          echo "test=$t ranks=2 threads=${{#t}}0 max=1048576 $v.$(($2 % 3)) us 50.$(($2 % 2)) GB/s"
        done""")
    furlong.campaign(**{"matrix": {"side": ["base", "head", "sdma"]}, "baseline": {"side": "base"}, "rounds": 12,
                        "run": "./bench {side} {round}", "read": KEYED, **settings})


@pytest.mark.parametrize("command, status", [("report", 0), ("check", 1)])
def test_a_comparison_is_one_line_and_constant_keys_stand_once(furlong, terminal, command, status):
    three_sides(furlong)
    furlong("run")
    lines = terminal(command, status=status)
    for test in TESTS:
        for side, change in [("head", r"\+15\.0%.*worse"), ("sdma", r"-8\.0%.*better")]:
            assert len([line for line in lines if re.match(rf"{test} .* {side} .*{change}", line)]) == 1
    text = "\n".join(lines)
    assert text.count("max=1048576") in (1, 2) and text.count("1048576") == text.count("max=1048576")
    assert text.count("[+1") == len(TESTS) and "furlong" not in text


def test_a_lone_verdict_is_one_table(furlong, terminal):
    furlong.campaign(matrix={"revision": ["the_merge_base", "my_feature_branch"]}, rounds=3, read=RATE,
                     baseline={"revision": "the_merge_base"}, run="echo rate=100.{round} {revision}",
                     metrics={"rate": {"unit": "requests/s", "better": "higher"}})
    furlong("run")
    lines = terminal("check", status=None)
    assert len([line for line in lines if line.startswith("─")]) == 1
    assert [line for line in lines if re.match(r"rate \(requests/s\) .*0\.0%.* inconclusive", line)]


def test_benchmarks_are_named_if_there_are_several(furlong, terminal):
    three_sides(furlong, benchmarks={"small": {}, "large": {}})
    furlong("run")
    assert [line for line in terminal("check", status=1) if re.match(r"large +put .*head.*worse", line)]


def test_no_name_breaks_inside_a_word(furlong, terminal):
    models = [f"Llama-4-Scout-17B-16E-Instruct-UD-Q{n}-K-XL-with-a-long-tail" for n in range(3)]
    envs = [f"rocm-7alpha-rocwmma-improved-{n}" for n in range(5)]
    imported(furlong, {f"{model}_{env}": f"{100 + 9 * i} ± 1" for model in models for i, env in enumerate(envs)})
    for command in ("report", "summary"):
        words = set(re.split(r"[\s,;:]+|\.$", "\n".join(terminal(command, "--cols", "env")), flags=re.M))
        assert {word for word in words if "Llama" in word or "tail" in word} == set(models)
        assert {word for word in words if "rocm" in word or "improved" in word} == set(envs)


def test_a_long_report_opens_with_the_answer_and_says_how_to_see_the_rest(furlong, terminal):
    imported(furlong, {f"m{i}_e{env}": f"{100 + 9 * env} ± 1" for i in range(40) for env in range(10)})
    lines = terminal("report", "--cols", "env")
    assert lines[0].startswith("e9 ranks first") and len(lines) < 40
    assert "--only model=m0 shows a part" in " ".join(line.strip() for line in lines)
    assert furlong("report", "--cols", "env", "--format", "md").out.count("🏆") == 40
    del furlong.env["COLUMNS"]
    assert furlong("report", "--cols", "env").out.count("🏆") == 40


def test_a_long_gate_opens_with_its_verdict_and_lists_what_changed(furlong, terminal):
    furlong.campaign(matrix={"n": [100, 150]}, baseline={"n": 100}, rounds=16, metrics={"rate": {"better": "lower"}},
                     run="seq -f 'test %g rate=1' 70; echo test 99 rate={n}",
                     read={"regex": r"test (?P<test>\d+) rate=(?P<rate>\d+)", "keys": "test"})
    furlong("run")
    lines = terminal("check", status=1)
    assert lines[0] == lines[-1] == "Failed: 1 worse, 70 same." and len(lines) < 15
    assert [line for line in lines if re.match(r"99 .*\+50\.0%.*worse", line)] and "Not listed: 70" in "".join(lines)


def test_time_keeps_each_verdict_beside_its_command(furlong, terminal):
    commands = ["true", "sleep 0.02 # a comment that makes this command longer than most people would type one"]
    lines = terminal("time", *commands, "--runs", 8)
    assert len([line for line in lines if line.startswith("─")]) == 2
    assert [line for line in lines if re.match(r"sleep 0\.02 .*× .*% .*(worse|inconclusive)", line)]


def test_large_numbers_have_grouped_digits(furlong):
    imported(furlong, {"a_x": "28933667", "a_y": "12345"})
    report = furlong("report", "--cols", "env").out
    assert "28,933,667" in report and " 12345" in report
