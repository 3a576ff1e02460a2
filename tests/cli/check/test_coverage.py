"""What the gate says of the things that it did not judge."""
import xml.etree.ElementTree as xml

import pytest
from harness import RATE
from repository import Repository
from sides import judged, sides

SIDES = {"matrix": {"side": ["old", "new"]}, "read": {"regex": r"rate=(?P<rate>.+)"}, "rounds": "auto"}
OLD = {"baseline": {"side": "old"}}


def gaps(furlong, *flags, status=0):
    coverage = furlong("check", "--format", "json", *flags, status=status).json["coverage"]
    return {gap["kind"]: gap["about"] for gap in coverage["gaps"]}


def headline(furlong, *flags, status=0):
    return furlong("check", "--format", "github", *flags, status=status).out.splitlines()[0]


def assert_every_format_says(furlong, words, *flags, status=0):
    for form in ["text", "md", "github", "json", "junit"]:
        assert words in furlong("check", "--format", form, *flags, status=status).out, form
    assert words in furlong("report", "--format", "html", *flags).out


def test_a_clean_pass_has_nothing_to_add(furlong):
    furlong.campaign(**SIDES, **OLD, run="echo rate=5 ms")
    furlong("run")
    gate = furlong("check", "--strict", "--format", "json").json
    assert gate["coverage"] == {"variants": 1, "judged": 1, "gaps": []} and not gate["little_evidence"]
    assert headline(furlong).startswith("### ✅ Passed: 1 same.") and "Judged" not in gate["summary"]


@pytest.mark.parametrize("other, kind, about", [
    ({"run": "echo rate=5 ms", "compare": "side"}, "no_baseline", ["b side=old", "b side=new"]),
    ({"run": "echo rate=5", **OLD}, "nothing_judged", ["b side=new"]),
    ({"run": "echo rate=5 ms", "rounds": 1, **OLD}, None, None)])
def test_the_gate_does_not_pass_a_benchmark_that_it_could_not_judge(furlong, other, kind, about):
    furlong.campaign(**SIDES, benchmarks={"a": {"run": "echo rate=5 ms", **OLD}, "b": other})
    furlong("run")
    furlong("check", "--strict", "--except", "benchmark=b")
    if kind is None:
        assert "not paired" in furlong.refusal("check", "--strict")
        return
    assert gaps(furlong, status=3)[kind] == about
    assert_every_format_says(furlong, "b side=new", status=3)
    assert f"Judged 1 of {1 + len(about)} variants" in furlong("check", status=3).out
    suite = xml.fromstring(furlong("check", "--format", "junit", status=3).out)
    assert suite.get("errors") == "1" and suite.find(f".//testcase[@name='{kind}']/error") is not None


@pytest.mark.parametrize("score, said", [({}, True), ({"better": "neither"}, False), ({"judge": False}, False)])
def test_a_metric_without_a_direction_may_not_move_unless_that_was_chosen(furlong, score, said):
    repo = Repository(furlong)
    furlong.campaign(run="cat out", read={"regex": r"score (?P<score>\S+) setup (?P<setup>.+)"},
                     metrics={"score": score} if score else None)
    repo.commit(out="score 900 setup 5 ms")
    furlong.write("out", "score 90 setup 5 ms\n")
    assert ("score went from 900 to 90" in furlong("diff", "--base", "HEAD", status=3 if said else 0).out) == said
    assert gaps(furlong, status=3 if said else 0).get("no_direction") == (["score"] if said else None)
    furlong.write("out", "score 901 setup 5 ms\n")
    assert ("better: score" in furlong("diff", "--base", "HEAD").out) == said


def test_exclusions_and_new_rows_are_named(furlong):
    furlong.campaign(matrix={"n": [1, 2], "side": ["old", "new"]}, rounds=12, **OLD,
                     run="for t in parse sort {side}; do [ $t = old ] || echo $t 5 ms 6 ms; done",
                     read={"regex": r"(?P<test>\w+) (?P<a>\d ms) (?P<b>\d ms)", "keys": "test"})
    furlong("run")
    assert gaps(furlong, "--strict") == {"new_rows": ["furlong test=new a", "furlong test=new b"]}
    assert gaps(furlong, "--except", "n=2")["excluded"] == ["furlong n=2"]
    assert gaps(furlong, "--only", "metric=a")["excluded"] == ["metric=b"]
    assert "furlong test=parse a" in gaps(furlong, "--except", "test=parse")["excluded"]
    assert_every_format_says(furlong, "furlong n=2", "--except", "n=2")
    assert "✅" in headline(furlong, "--except", "n=2") and "Judged 1 of 2" in headline(furlong, "--except", "n=2")


def test_diff_says_what_was_left_out(furlong):
    repo = Repository(furlong)
    repo.campaign(matrix={"test": ["parse", "sort"]})
    repo.commit(speed=100)
    furlong.write("speed", "100.1")
    for form in ["text", "github"]:
        assert "furlong test=parse" in furlong("diff", "--base", "HEAD", "--except", "test=parse", "--format", form).out


def test_retries_do_not_hide_crashes(furlong):
    crash = "if [ {side} = new ] && ! rm crashed 2> /dev/null; then touch crashed; kill -SEGV $$; fi"
    furlong.campaign(**{**SIDES, "rounds": 8}, **OLD, retries=2, run=f"test -e mended || {crash}; echo rate=10 ms")
    report = furlong("run").out
    assert "8 failed runs: furlong side=new (8 crash)" in report and "none failed" not in report
    assert gaps(furlong, status=1) == {"retried": ["furlong side=new"]}
    assert_every_format_says(furlong, "8 failed runs", status=1)
    assert "it failed 8 times before a retry worked" in furlong("check", status=1).out
    assert "crash" in furlong("logs", "--all", "--failed").out
    furlong.write("mended", "")
    assert "none failed" in furlong("run", "--fresh").out and gaps(furlong) == {}


def test_a_failure_that_was_repeated_on_request_is_no_retry(furlong):
    sides(furlong, base="100", head="100 once 100", settings={"rounds": 9})
    furlong("run", status=1)
    assert "none failed" in furlong("run", "--retry-failed").out and gaps(furlong) == {}


MEMORY = "dd if=/dev/zero of=/dev/null count=1 bs={} 2> /dev/null; echo rate=5 ms"


def test_memory_that_moved_is_told_and_judged_on_request(furlong):
    furlong.campaign(matrix={"size": ["1M", "64M"]}, baseline={"size": "1M"}, rounds=8, read=SIDES["read"],
                     run=MEMORY.format("{size}"))
    furlong("run")
    assert_every_format_says(furlong, "peak memory rose from")
    assert furlong("check", "--strict", "--format", "json").json["m"] == 1
    assert "peak memory fell" in furlong("check", "--baseline", "size=64M").out
    gate = furlong("check", "--only", "metric=peak_rss", "--format", "json", status=1).json
    assert [(c["metric"], c["verdict"]) for c in gate["comparisons"]] == [("peak_rss", "worse")] and gate["m"] == 2
    assert furlong("check", "--only", "metric=*", "--format", "json").json["m"] == 1


def test_diff_judges_memory_on_request(furlong):
    repo = Repository(furlong)
    furlong.campaign(run=MEMORY.format("$(cat size)"), read=SIDES["read"])
    repo.commit(size="1M")
    furlong.write("size", "64M")
    assert "peak memory rose from" in furlong("diff", "--base", "HEAD").out
    gate = furlong("diff", "--base", "HEAD", "--only", "metric=peak_rss", "--format", "json", status=1).json
    assert [(c["metric"], c["verdict"]) for c in gate["comparisons"]] == [("peak_rss", "worse")]


@pytest.mark.parametrize("old, new, said", [("1", "2", True), ("0.001", "0.004", False), ("1", "1.1", False),
                                            ("1", "CASE WHEN round % 4 THEN 2 ELSE 0.5 END", False)])
def test_cpu_time_is_told_only_with_evidence_and_a_real_size(furlong, old, new, said):
    furlong.campaign(**SIDES, **OLD, run="echo rate=5 ms")
    furlong("run")
    furlong.execute(["sqlite3", "furlong.results/furlong.db", f"""
        UPDATE measurements SET value = 0 WHERE metric = 'system_time';
        UPDATE measurements SET value = (SELECT CASE WHEN keys LIKE '%old%' THEN {old} ELSE {new} END
                                         FROM run_states WHERE number = run) WHERE metric = 'user_time'"""])
    assert ("CPU time rose from 1000 to 2000 ms" in furlong("check").out) == said
    assert list(gaps(furlong)) == ["unjudged_change"] * said


def test_a_pass_on_little_evidence_says_so(furlong):
    sides(furlong, base="100", head="90 110 95 105", settings={"rounds": 24})
    furlong("run")
    assert headline(furlong).startswith("### ⚠️ Passed on little evidence: 1 inconclusive.")
    assert furlong("check", "--format", "json").json["little_evidence"]
    assert headline(furlong, "--threshold", "30%").startswith("### ✅ Passed: 1 same.")


@pytest.mark.parametrize("better, base, head, threshold, status", [
    ("lower", "35" + " 10" * 9, "30", "2%", 3), ("higher", "5" + " 30" * 9, "10", "2%", 3),
    ("lower", "100", "96 130 130", "2%", 3), ("lower", "100", "96 105", "2%", 0),
    ("lower", "100", "96 114", "2%", 3), ("lower", "100", "90 114", "10%", 0),
    ("lower", "-100", "-99 -101", "2%", 0), ("lower", "-100", "-101 -60", "2%", 3)])
def test_a_large_regression_must_be_ruled_out(furlong, better, base, head, threshold, status):
    sides(furlong, better, {"threshold": threshold}, base=base, head=head, settings={"rounds": 10})
    furlong("run")
    assert judged(furlong, status)["verdict"] == "inconclusive"
    assert ("is still possible after 10 rounds" in furlong("check", status=status).out) == (status == 3)
    judged(furlong, 3, "--strict")


@pytest.mark.parametrize("flags, rounds", [([], 1000), (["--quick"], 1000), (["--max-rounds", "160"], 160)])
def test_auto_plays_on_while_a_large_regression_is_open(furlong, flags, rounds):
    sides(furlong, base="100", head="80 120")
    furlong("run", *flags)
    assert judged(furlong, 3)["rounds"] == rounds


def test_auto_stops_at_its_usual_limit_once_that_is_ruled_out(furlong):
    sides(furlong, base="100", head="95 105")
    furlong("run")
    assert judged(furlong, 0)["rounds"] == 160


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("base, head, verdict", [
    ("0" + " 100" * 19, "100.1", "same"), ("100", "100.1 " * 19 + "0", "same"), ("0" + " 100" * 19, "110", "worse"),
    ("0 100", "0 100.1", "same"), ("0", "6", "worse")])
def test_a_zero_does_not_drop_the_threshold(furlong, base, head, verdict, exact):
    sides(furlong, metric={"threshold": "5%", "exact": exact}, base=base, head=head, settings={"rounds": 20})
    furlong("run")
    comparison = judged(furlong, 1 if verdict == "worse" else 0)
    assert comparison["verdict"] == verdict and (comparison["high"] or 1) < 2


def test_junit_for_the_same_tree_has_one_passing_case(furlong):
    repo = Repository(furlong)
    repo.campaign()
    repo.commit(speed=100)
    suite = xml.fromstring(furlong("diff", "--base", "HEAD", "--format", "junit").out)
    (case,) = suite.iter("testcase")
    assert suite.get("tests") == "1" and [child.tag for child in case] == ["system-out"] and "Passed" in case[0].text


def test_imported_and_measured_runs_are_not_pooled(furlong):
    furlong.campaign("b.yaml", matrix={"side": ["old"]}, run="echo rate=200", read=RATE)
    furlong.write("logs/old.log", "rate=100\n")
    furlong("import", "logs", "--read", "b.yaml", "--name", "{side}.log", "-o", "b.results")
    assert [float(row["value"]) for row in furlong("report", "b.results", "--format", "csv").csv] == [100]
    assert "Left out: 1 imported run of b" in furlong("run", "b.yaml").out
    assert [float(row["value"]) for row in furlong("report", "b.results", "--format", "csv").csv] == [200]
    assert len(furlong.runs("b.results")) == 2
