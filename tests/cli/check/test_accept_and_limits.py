"""What a team decides: known regressions, limits, and thresholds for some tests."""
import pytest
from harness import RATE
from repository import Repository

SUITE = {"regex": r"(?P<test>\w+) (?P<time>.+)", "keys": "test"}


def gate(furlong, status, new="parse 110ms\nsort 50ms", **settings):
    furlong.write("old", "parse 100ms\nsort 50ms\n")
    furlong.write("new", new + "\n")
    furlong.campaign(
        matrix={"side": ["old", "new"]}, baseline={"side": "old"}, rounds=12, run="cat {side}", read=SUITE, **settings
    )
    furlong("run", "--fresh")
    return furlong("check", "--format", "json", status=status).json


def kinds(answer):
    return [gap["kind"] for gap in answer["coverage"]["gaps"]]


def test_a_known_regression_passes_and_is_shown_with_its_reason(furlong):
    answer = gate(furlong, 0, accept=[{"match": {"test": "pars*"}, "up-to": "12%", "reason": "bounds checks"}])
    assert [(c["verdict"], c.get("accepted")) for c in answer["comparisons"]] == [
        ("worse", "bounds checks"),
        ("same", None),
    ]
    for form in ("text", "md", "github", "junit"):
        assert "bounds checks" in furlong("check", "--format", form, "--strict").out
    assert 'failures="0"' in furlong("check", "--format", "junit").out
    assert "bounds checks" in furlong("report", "--format", "html").out


@pytest.mark.parametrize("entry, words", [
    ({"match": {"test": "parse"}, "up-to": "5%"}, "more than is accepted"),
    ({"match": {"test": "sort"}, "up-to": "12%"}, "matches no regression"),
    ({"match": {"tset": "parse"}, "up-to": "12%"}, "matches no regression"),
    ({"match": {"test": "parse"}}, "give it 'up-to'"),
])
def test_an_acceptance_that_does_not_fit_is_pointed_out(furlong, entry, words):
    answer = gate(furlong, 1, accept=[{**entry, "reason": "why"}])
    assert kinds(answer) == ["unused_acceptance"] and words in answer["coverage"]["gaps"][0]["message"]


def test_a_renamed_test_can_be_accepted_but_not_by_a_size(furlong):
    entry = {"match": {"test": "sort"}, "reason": "now called order"}
    assert kinds(gate(furlong, 0, "parse 100ms\norder 50ms", accept=[entry])) == ["accepted", "new_rows"]
    assert (
        gate(furlong, 1, "parse 100ms\norder 50ms", accept=[{**entry, "up-to": "5%"}])["failures"][0]["status"]
        == "missing"
    )


def test_an_acceptance_needs_a_reason(furlong):
    furlong.campaign(run="true", accept=[{"match": {"test": "a"}, "up-to": "5%"}])
    assert "needs a reason" in furlong.refusal("plan")


def test_a_trailer_accepts_for_its_own_branch_alone(furlong):
    repository = Repository(furlong)
    repository.campaign()
    repository.commit(speed=100, **{".gitignore": "*.results"})
    repository.git("checkout", "-b", "work")
    repository.commit("Check bounds\n\nFurlong-Accept: metric=rate up-to=12% safety comes first", speed=90)
    furlong.write("note", "not committed")
    assert "safety comes first" in furlong("diff").out and "safety comes first" in furlong("check").out
    repository.commit(speed=85)
    furlong("diff", "--base", "HEAD~1", status=1)
    repository.commit("More\n\nFurlong-Accept: up-to=much why")
    assert "Furlong-Accept in the commit" in furlong.refusal("diff")


def test_a_threshold_for_some_tests(furlong):
    metrics = {"time": {"thresholds": [{"match": {"test": "parse"}, "threshold": "50%"}]}}
    answer = gate(furlong, 1, "parse 110ms\nsort 55ms", metrics=metrics)
    assert {c["keys"]["test"]: c["verdict"] for c in answer["comparisons"]} == {"parse": "same", "sort": "worse"}
    assert "2 worse" in furlong("check", "--threshold", "2%", status=1).out


@pytest.mark.parametrize("times, limit, status", [
    ("10", {"max": "0.02s"}, 0), ("30", {"max": "0.02s"}, 1), ("20", {"max": "20ms"}, 0), ("10", {"min": "15ms"}, 1),
    ("19 21 19", {"max": "20ms"}, 3), ("19 19 19 90 19 19 19 19 19 19 19 19", {"max": "20ms"}, 0),
])
def test_a_limit_needs_no_baseline_and_minds_the_noise(furlong, times, limit, status):
    furlong.campaign(run=f"echo rate=$(echo {times} ' ' | cut -d' ' -f{{round}})ms", rounds=len(times.split()),
                     read=RATE, metrics={"rate": limit})
    furlong("run")
    answer = furlong("check", "--format", "json", status=status).json
    assert [failure["status"] for failure in answer["failures"]] == ["beyond_limit"] * (status == 1)
    assert kinds(answer) == ["limit_unsettled"] * (status == 3)
    for form in ("text", "github", "junit"):
        assert "limit" in furlong("check", "--format", form, status=status).out


def test_a_limit_holds_for_the_variant_and_not_for_its_baseline(furlong):
    gate(furlong, 0, "parse 80ms\nsort 50ms", metrics={"time": {"max": "90ms"}})
    answer = gate(furlong, 1, "parse 100ms\nsort 50ms", metrics={"time": {"max": "90ms"}})
    assert "time test=parse is 100 ms" in answer["failures"][0]["evidence"]


def test_a_limit_never_passes_in_silence(furlong):
    furlong.campaign(run="false", metrics={"wall_time": {"max": "1h"}})
    furlong("run", status=1)
    furlong("check", status=1)
    furlong.campaign(run="true", metrics={"peak_rss": {"max": "5s"}})
    assert "needs a unit of that kind" in furlong.refusal("plan")


@pytest.mark.parametrize("is_in_branch", [True, False])
def test_bisect_follows_a_merge_into_its_branch(furlong, is_in_branch):
    repository = Repository(furlong)
    repository.campaign()
    good = repository.commit(speed=100, **{".gitignore": "*.results"})
    repository.git("checkout", "-b", "work")
    branch = [repository.commit(speed=80 if is_in_branch and i > 0 else 100, work=i) for i in range(3)]
    repository.git("checkout", "main")
    repository.commit(other=1)
    repository.git("merge", "--no-commit", "work")
    merge = repository.commit("Merge", speed=80)
    assert "add --into-merges" in furlong("bisect", good, "HEAD").out
    answer = furlong("bisect", good, "HEAD", "--into-merges", "--format", "json").json
    assert (answer["commits"], answer["merges"]) == (([branch[1]], [merge]) if is_in_branch else ([merge], []))
