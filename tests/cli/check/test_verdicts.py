"""Rounds, verdicts and the gate, on commands whose numbers are given."""
import signal
import xml.etree.ElementTree as xml

import pytest
from harness import RATE
from sides import judged, sides


def test_the_test_vector(furlong):
    sides(furlong, base="1", head="1.08 1.11 1.05 1.09 0.97 1.12 1.07 1.10 1.06 1.31 1.08 1.04 1.09 1.07")
    assert "Among 1 comparison" in furlong("plan").out and "at least 7 rounds" in furlong("plan").out
    furlong("run", "--rounds", "10")
    assert judged(furlong, 3)["verdict"] == "inconclusive"
    furlong("run", "--rounds", "11")
    assert judged(furlong, 1)["rounds"] == 11
    furlong("run", "--rounds", "14")
    comparison = judged(furlong, 1)
    assert [comparison[name] for name in ["ratio", "low", "high"]] == pytest.approx(
        [1.07986904, 1.02894585, 1.13292088])
    assert (comparison["baseline"], comparison["variant"]) == ({"side": "base"}, {"side": "head"})


@pytest.mark.parametrize("base, head, better, verdict, rounds, ratio, shown", [
    ("40", "20", "lower", "better", 7, 0.5, "-50.0%"), ("0", "6", "lower", "worse", 11, None, "+6"),
    ("0", "0", "lower", "same", 30, None, "same"), ("5", "5", "lower", "same", 30, 1, "0.0%"),
    ("-3", "-4.5", "higher", "worse", 11, None, "-1.50"), ("50", "40", "higher", "worse", 7, 0.8, "-20.0%"),
    ("50", "40", "lower", "better", 7, 0.8, "-20.0%")])
def test_verdict_colour_and_exit_status_agree(furlong, base, head, better, verdict, rounds, ratio, shown):
    sides(furlong, better, base=base, head=head)
    report = furlong("run").out
    comparison = judged(furlong, 1 if verdict == "worse" else 0)
    assert (comparison["verdict"], comparison["rounds"], comparison["ratio"]) == (verdict, rounds, pytest.approx(ratio))
    assert shown in report and "nan" not in (report + furlong("report", "--format", "csv").out).lower()
    screen = furlong.execute(["script", "-qec", "TERM=xterm furlong report", "/dev/null"]).out
    assert ("\x1b[1;31m" in screen, "\x1b[32m" in screen) == (verdict == "worse", verdict == "better")


@pytest.mark.parametrize("better, winner", [("higher", "🏆 a"), ("lower", "tie: b, c")])
def test_winner_must_beat_every_other(furlong, better, winner):
    sides(furlong, better, baseline=False, a="50", b="40", c="40")
    assert winner in furlong("run").out
    assert "--baseline side=NAME" in furlong.refusal("check")
    furlong("check", "--baseline", "side=a", status=1 if better == "higher" else 0)


def test_exact_metric_is_decided_in_one_round(furlong):
    sides(furlong, metric={"exact": True, "threshold": "5%"}, base="100", head="106", near="104")
    furlong("run")
    comparisons = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert [(c["verdict"], c["rounds"]) for c in comparisons] == [("worse", 1), ("same", 1)]


def test_rounds_are_shuffled_after_one_warm_up(furlong):
    sides(furlong, base="1", head="1", settings={"rounds": 40, "warmup": 1})
    furlong("run")
    order = [line.split() for line in furlong.lines("order")]
    assert [int(number) for number, _ in order] == [n for n in range(41) for _ in "ab"]
    assert {side for _, side in order[2::2]} == {"base", "head"} and len(furlong.runs()) == 80


def test_too_few_rounds_never_pass(furlong):
    sides(furlong, base="100", head="120 121 119")
    answer = furlong("run", "--rounds", "4")
    assert "cannot prove a change" in answer.err and "likely worse" in answer.out
    assert "needs 7 rounds" in furlong("check", status=3).out
    assert xml.fromstring(furlong("check", "--format", "junit", status=3).out).get("errors") == "1"


def test_inconclusive_says_what_was_ruled_out(furlong):
    sides(furlong, base="100", head="90 110 95 105")
    assert "inconclusive: no worse than +" in furlong("run", "--max-rounds", "24").out
    assert "was not ruled out" in furlong("check").out
    assert "--strict" in furlong("check", "--strict", status=3).out
    assert judged(furlong, 0, "--threshold", "30%")["verdict"] == "same"
    furlong("run", "--max-rounds", "30")
    assert judged(furlong, 0)["rounds"] == 30


def test_quick_and_budget_end_early(furlong):
    sides(furlong, base="100", head="90 110")
    furlong("run", "--quick")
    assert judged(furlong, 0)["rounds"] == 20
    assert "budget ran out" in furlong("run", "--budget", "1ms", "--max-rounds", "100000").err


def test_more_comparisons_raise_the_bar_for_every_group(furlong):
    sides(furlong, axes={"n": list(range(30))}, base="1", head="2")
    furlong("run", "--only", "n=0")
    assert judged(furlong, 1, "--only", "n=0")["rounds"] == 7
    furlong("run")
    comparisons = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert len(comparisons) == 30 and all(c["verdict"] == "worse" and c["rounds"] > 7 for c in comparisons)


def test_variant_that_crashes_in_one_of_two_rows(furlong):
    sides(furlong, axes={"row": ["100", "crash"]}, base="50", head="50",
          settings={"run": "if [ $SIDE = head ]; then exec ./play {round} {row}; fi; echo rate=100"})
    assert "(1 of 2 rows)" in furlong("run", status=1).out
    assert furlong.statuses("--only", "row=crash", "--only", "side=head") == ["crash"] * 3, "given up"
    gate = furlong("check", "--format", "json", status=1).json
    assert not gate["passed"] and [failure["status"] for failure in gate["failures"]] == ["crash"]
    assert xml.fromstring(furlong("check", "--format", "junit", status=1).out).get("failures") == "1"


def test_failed_run_drops_its_round_only_from_its_pairs(furlong):
    sides(furlong, base="100", a="100 crash 100 100 100 100 100 100 100", b="100")
    assert "1 of 9 failed" in furlong("run", "--rounds", "9", status=1).out
    comparisons = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert {c["variant"]["side"]: c["rounds"] for c in comparisons} == {"a": 8, "b": 9}


def test_a_retry_repeats_the_whole_round(furlong):
    sides(furlong, base="100", head="100 once 100", settings={"retries": 1})
    furlong("run")
    assert judged(furlong, 0)["rounds"] == 30 and furlong.statuses("--all").count("runtime_error") == 1
    assert len({run["round_id"] for run in furlong.runs() if run["round"] == 2}) == 1


def test_a_timeout_is_never_retried_and_never_wins(furlong):
    sides(furlong, base="100", head="50 hang" + " 50" * 20, settings={"retries": 3, "timeout": "3s", "rounds": 10})
    furlong("run", status=1)
    assert furlong.statuses("--all").count("timeout") == 1 and judged(furlong, 1)["verdict"] == "inconclusive"


def test_means_that_disagree_with_the_verdict(furlong):
    sides(furlong, base="100 " * 4 + "130 " + "100 " * 55, head="100 " * 59 + "900")
    report = furlong("run", "--rounds", "60").out
    assert judged(furlong, 3)["verdict"] == "same" and "some runs stall" in report and "max 900" in report


def test_a_change_that_lacks_only_rounds_says_so(furlong):
    sides(furlong, axes={"n": [1, 2]}, base="100 200", head="125 250")
    furlong("run", "--rounds", "8")
    assert "looks worse, needs more rounds" in furlong("check", status=3).out


def test_frequent_stalls_are_a_regression(furlong):
    sides(furlong, base="100", head="100 100 100 100 500")
    assert "mean 180, max 500" in furlong("run", "--rounds", "60").out
    comparison = judged(furlong, 1)
    assert (comparison["basis"], comparison["stalls"]) == ("stalls", {"variant": 12, "baseline": 0})


def test_a_broken_round_is_made_again(furlong):
    sides(furlong, base="100", head="100 100 wait 100")
    process = furlong.start("run")
    furlong.pid_in("pid")
    process.send_signal(signal.SIGINT)
    process.wait()
    assert judged(furlong, 3)["rounds"] == 2
    furlong("run")
    assert judged(furlong, 0)["rounds"] == 30
    assert sum(run["round_id"] is not None for run in furlong.runs()) == 60


def test_a_variant_added_later_gets_whole_rounds(furlong):
    sides(furlong, base="100", head="100")
    furlong("run")
    sides(furlong, base="100", head="100", late="200")
    furlong("run")
    comparisons = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert [(c["variant"]["side"], c["verdict"], c["rounds"]) for c in comparisons] == [
        ("late", "worse", 8), ("head", "same", 38)]


def test_single_rounds_get_no_verdict(furlong):
    sides(furlong, base="100", head="120")
    assert "As logged" in furlong("run", "--rounds", "1").out
    assert "--unpaired" in furlong.refusal("check")
    assert "more often than not" in furlong("check", "--unpaired", status=1).out


@pytest.mark.parametrize("change, warning", [
    ("UPDATE runs SET other_load = 100", "The machine was busy"),
    ("UPDATE runs SET other_load = 0, swapped = 900", "was swapping"),
    ("UPDATE machines SET facts = json_set(facts, '$.governor', 'powersave', '$.energy_preference', '')", "cpupower"),
    ("INSERT INTO machines SELECT 'x', json_set(facts, '$.cpu', 'Z80') FROM machines; "
     "UPDATE runs SET machine = 'x' WHERE round = 1", "differ in cpu")])
def test_the_gate_warns_of_the_machine_only_while_something_is_open(furlong, change, warning):
    sides(furlong, base="100", head="100")
    furlong("run")
    furlong.execute(["sqlite3", "furlong.results/furlong.db", change])
    assert warning in furlong("report").out
    assert warning not in furlong("check").out and warning in furlong("check", "--threshold", "0.01%").out


def test_gobench(furlong):
    sides(furlong, "higher", metric={"unit": "MB/s"}, axes={"size": ["a b"]}, base="100", head="120")
    furlong("run", "--rounds", "1")
    assert furlong("export", "--format", "gobench", "--only", "metric=rate").out.splitlines() == [
        "Unit rate-MB/s better=higher", "BenchmarkFurlong/size=a%20b/side=base\t1\t100 rate-MB/s",
        "BenchmarkFurlong/size=a%20b/side=head\t1\t120 rate-MB/s"]


@pytest.mark.parametrize("flags", [[], ["--rounds", "1"], ["--rounds", "3"]])
def test_retrying_never_clears_a_failure_without_a_new_run(furlong, flags):
    sides(furlong, base="100", head="100", settings={
        "run": "./play {round} {side...}; test {side.name}{round} != head4 || test -e mended || kill -SEGV $$"})
    furlong("run", status=1)
    furlong("check", status=1)
    (furlong / "order").unlink()
    furlong.write("mended", "")
    furlong("run", "--retry-failed", *flags)
    assert len([line for line in furlong.lines("order") if line.endswith("head") and line[0] != "0"]) == 1
    assert furlong.statuses("--all").count("crash") == 1
    assert judged(furlong, 0)["verdict"] == "same"


@pytest.mark.parametrize("lost_in, evidence", [("{round}", "it has no rate size=4"), ("2", "only 7 of its 8 runs")])
@pytest.mark.parametrize("derived", [{}, {"worst": {"of": "rate", "over": "size", "take": "max"}}])
def test_a_variant_that_loses_a_row_fails_the_gate(furlong, derived, lost_in, evidence):
    furlong.campaign(matrix={"side": ["base", "head"]}, baseline={"side": "base"}, rounds=8,
                     run=f"echo size=1 rate=10; test {{side}}{{round}} = head{lost_in} || echo size=4 rate=40",
                     read={"regex": r"size=(?P<size>\d) " + RATE["regex"], "keys": "size"},
                     metrics={"rate": {"unit": "ms"}, **derived})
    furlong("run")
    assert evidence in furlong("check", status=1).out


def test_values_come_from_the_rounds_that_a_new_variant_was_in(furlong):
    for load, values in [(3, [100, 120]), (1, [100, 120, 150])]:
        furlong.write("load", str(load))
        furlong.campaign(matrix={"v": values}, compare="v", rounds=8, run="echo rate=$(({v} * $(cat load)))", read=RATE)
        furlong("run")
    assert [float(row["value"]) for row in furlong("report", "--rows", "v", "--format", "csv").csv] == [100, 120, 150]


def test_a_baseline_that_names_several_variants_or_none(furlong):
    def campaign(**baseline):
        furlong.campaign(matrix={"gpu": ["amd", "none"], "blas": {"values": [1, 0], "when": {"gpu": "amd"}}},
                         compare=["gpu", "blas"], baseline=baseline, rounds=8, run="echo rate=1 ms",
                         read={"regex": "rate=(?P<rate>.+)"})

    campaign(gpu="amd")
    for text in [furlong("run").out, furlong("check", status=3).out]:
        assert "gpu=none is compared with the first of them, gpu=amd blas=1" in text
    assert "names several" not in furlong("check", "--baseline", "gpu=amd", "--baseline", "blas=0").out
    campaign(gpu="none", blas=0)
    assert "no cell of 'furlong' has gpu=none blas=0" in furlong.refusal("plan")


@pytest.mark.parametrize("settings, warning", [
    ({"prepare": "test {n}{side.name} != 2base"}, "The baseline failed in furlong n=2"),
    ({"exclude": [{"n": 2, "side": "base"}]}, "No baseline to judge furlong n=2 side=head")])
def test_the_gate_does_not_pass_what_it_could_not_judge(furlong, settings, warning):
    sides(furlong, axes={"n": [1, 2]}, settings=settings, base="100", head="100")
    furlong("run", status=None)
    assert warning in furlong("check", status=3).out
    assert xml.fromstring(furlong("check", "--format", "junit", status=3).out).get("errors") == "1"
    furlong("check", "--strict", "--except", "n=2")


@pytest.mark.parametrize("new", ["950 us", "0.95"])
def test_numbers_in_unlike_units_get_no_verdict_until_one_is_named(furlong, new):
    def run(**time):
        furlong.campaign(matrix={"v": ["1.14 ms", new]}, baseline={"v": "1.14 ms"}, rounds=12, run="echo t={v}",
                         read={"regex": "t=(?P<t>.+)"},
                         metrics={"t": time, "ops": {"formula": "1 / t", "better": "higher"}})
        return furlong("run").out

    assert "cannot be compared" in run() and "Give t a 'unit'" in furlong.refusal("check")
    assert "cannot be compared" not in run(unit="ms")
    assert [c["verdict"] for c in furlong("check", "--format", "json").json["comparisons"]] == ["better"] * 2
