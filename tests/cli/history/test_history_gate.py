"""When 'history check' and 'history record' pass, and what an acceptance covers."""
import re
import shlex

import pytest
from harness import RATE
from histories import check, commits_of, record, series

TESTS = {"build": None, "run": "cat speed", "rounds": 2,
         "read": {"regex": r"(?P<test>\w+) (?P<rate>.+)", "keys": "test"}}


def follow_the_mend(furlong, *flags, status=3):
    said = furlong("history", "check", *flags, status=status).out
    furlong(*shlex.split(re.search(r"furlong (history accept .*)", said)[1]))


def test_a_suspect_blocks_until_it_is_dismissed(furlong, repository):
    repository.campaign(rounds=2, run="echo rate=$(($(cat program) > 100 ? $FLUKE : 100))")
    furlong.env["FLUKE"] = "50"
    record(furlong, *commits_of(repository, 100, 101))
    answer = furlong("history", "check", "--format", "json", status=3).json
    assert not answer["passed"] and answer["series"][0]["steps"][0]["blocks"]
    furlong.env["FLUKE"] = "100"
    assert check(furlong, "--prove") == check(furlong) == []


def test_a_gain_and_a_change_within_the_threshold_do_not_block(furlong, repository):
    commits_of(repository, *[1000] * 4, *[985] * 4, 2000)
    furlong("history", "backfill", "HEAD")
    assert [ratio for _, _, ratio in check(furlong)][-1] == 2.03


def test_an_unproven_suspect_blocks_and_is_tried_again(furlong, repository):
    repository.campaign(rounds=2, build="cp speed program; test $(cat speed) = 50 || test -e $COUNT.tool")
    tool = furlong.write("../builds.txt.tool", "")
    commits = commits_of(repository, 100, 50)
    record(furlong, *commits)
    tool.unlink()
    furlong.env["FURLONG_CACHE"] += "-of-another"
    for _ in range(2):
        assert check(furlong, "--prove", status=3) == [(commits[1], "unproven", 0.5)]
    assert len(list((furlong / "furlong.history").rglob("*.jsonl"))) == 3
    furlong("history", "accept", "HEAD", "--reason", "known")
    assert check(furlong) == [(commits[1], "accepted", 0.5)]
    furlong("history", "accept", "HEAD", "--undo")
    tool.write_text("")
    assert check(furlong, "--prove", status=1) == [(commits[1], "proven", 0.5)]


def test_too_few_rounds_settle_nothing(furlong, repository):
    record(furlong, *commits_of(repository, 100, 50))
    assert "--max-rounds" in furlong("history", "check", "--prove", "--max-rounds", 3, status=3).out
    check(furlong, "--prove", status=1)


def test_a_shallow_clone_cannot_pass(furlong, repository):
    record(furlong, *commits_of(repository, 100, 100, 100))
    repository.git("push", "origin", "main")
    store = ["--store", furlong / "furlong.history"]
    said = repository.clone("shallow", "--depth=1")("history", "check", *store, status=3).out
    assert "--unshallow" in said and "cannot be seen" in said
    repository.clone("whole")("history", "check", *store)


@pytest.mark.parametrize("later, state", [([59], "proven"), ([97], "proven"), ([99], "fixed"), ([50, 100], "fixed"),
                                          ([97, 98, 99], "fixed"), ([98.5, 97], "proven")])
def test_a_regression_is_fixed_only_when_the_level_is_back(furlong, repository, later, state):
    commits = commits_of(repository, 100, 10, *later)
    furlong("history", "backfill", "HEAD")
    assert check(furlong, "--prove", status=int(state == "proven"))[0] == (commits[1], state, 0.1)


def test_the_revert_of_an_accepted_regression_fixes_no_other(furlong, repository):
    commits = commits_of(repository, 100, 90, 45, 90)
    furlong("history", "backfill", "HEAD")
    furlong("history", "accept", commits[2], "--reason", "for now")
    assert check(furlong, "--prove", status=1)[0] == (commits[1], "proven", 0.9)


def test_a_lost_speed_up_between_two_points_is_not_fixed_by_staying_above_the_older(furlong, repository):
    commits = commits_of(repository, 100, 200, 120, 120)
    record(furlong, commits[0], *commits[2:])
    assert check(furlong, "--prove", status=1) == [(commits[1], "proven", 2), (commits[2], "proven", 0.6)]
    rebase(repository, None, [120])
    furlong("history", "record")
    check(furlong, status=1)


def rebase(repository, kept, speeds):
    """Onto a change that gives every later commit other files."""
    repository.git("checkout", "-q", *(["-B", "main", kept] if kept else ["--orphan", "rebased"]))
    return [repository.commit(f"Change {i + 1}", speed=speed, note=i, upstream="new") for i, speed in enumerate(speeds)]


@pytest.mark.parametrize("keeps_first", [True, False])
@pytest.mark.parametrize("before, speed, status", [("prove", 50, 1), ("prove", 80, 1), ("prove", 100, 0),
                                                   ("accept", 50, 0), ("accept", 25, 3), ("nothing", 50, 3)])
def test_a_regression_stays_through_a_rebase_while_it_is_in_the_code(furlong, repository, keeps_first, before, speed,
                                                                     status):
    commits = commits_of(repository, 100, 50, 50)
    record(furlong, commits[0], commits[2])
    if before != "nothing":
        check(furlong, "--prove", status=1)
    if before == "accept":
        furlong("history", "accept", commits[1], "--reason", "safer")
    rebase(repository, commits[0] if keeps_first else None, [speed, speed])
    if before == "prove":
        check(furlong, status=1)
    furlong("history", "record")
    check(furlong, status=status)
    check(furlong, "--prove", status=min(status, 1))
    if status != 0:
        repository.commit("Mend", speed=100)
        furlong("history", "record")
        check(furlong, "--prove")


def test_a_regression_of_a_branch_that_was_never_merged_does_not_count(furlong, repository):
    record(furlong, *commits_of(repository, 100))
    repository.git("checkout", "-b", "trial")
    record(furlong, repository.commit(speed=50))
    check(furlong, "--prove", status=1)
    repository.git("checkout", "main")
    assert check(furlong) == []


def test_an_acceptance_leaves_a_creep_around_its_commit_open(furlong, repository):
    repository.campaign(**TESTS)
    commits = [
        repository.commit(speed=f"step {100 if i < 3 else 50}\nlast {100 if i < 5 else 50}\ncreep {1000 - 15 * i}")
        for i in range(6)]
    furlong("history", "backfill", "HEAD")
    check(furlong, "--prove", status=1)
    for commit in (commits[3], commits[5]):
        assert "accepted 1 change" in furlong("history", "accept", commit, "--reason", "wanted").err
    assert [state for _, state, _ in check(furlong, status=1)] == ["proven", "accepted", "accepted"]
    assert "no selected step" in furlong.refusal("history", "accept", "HEAD~5..HEAD~3", "--reason", "slip")
    furlong("history", "accept", f"{commits[0]}..HEAD", "--reason", "many small things")
    check(furlong)
    furlong("history", "accept", f"{commits[0]}..HEAD", "--undo")
    assert [state for _, state, _ in check(furlong, status=1)] == ["proven", "accepted", "accepted"]


@pytest.mark.parametrize("accepted", [1, 2])
def test_an_acceptance_hides_no_other_commit_between_the_same_points(furlong, repository, accepted):
    commits = commits_of(repository, 100, 50, 45)
    record(furlong, commits[0], commits[2])
    assert "name that range" in furlong("history", "accept", commits[accepted], "--reason", "wanted").err
    check(furlong, status=3)
    states = {commit: state for commit, state, _ in check(furlong, "--prove", status=1)}
    assert states == {commits[accepted]: "accepted", commits[3 - accepted]: "proven"}


def test_the_range_of_a_suspect_accepts_the_culprits_that_were_found_in_it(furlong, repository):
    commits = commits_of(repository, 100, 50, 25, 25)
    record(furlong, commits[0], commits[-1])
    check(furlong, "--prove", status=1)
    assert "2 changes" in furlong("history", "accept", f"{commits[0]}..HEAD", "--reason", "wanted").err
    check(furlong)


def test_the_mend_names_the_store(furlong, repository):
    commits_of(repository, 100, 50, 25)
    store = ["--store", "git:numbers"]
    furlong("history", "backfill", "HEAD", *store)
    follow_the_mend(furlong, *store)
    check(furlong, "--prove", *store, status=1)
    follow_the_mend(furlong, *store, status=1)
    check(furlong, *store)


def test_a_dismissal_holds_only_under_its_threshold(furlong, repository):
    repository.campaign(rounds=2, run="echo rate=$(($(cat program) > 100 ? $SPEED : 100))")
    furlong.env["SPEED"] = "40"
    record(furlong, *commits_of(repository, 100, 101))
    furlong.env["SPEED"] = "80"
    assert check(furlong, "--prove", "--threshold", "50%") == check(furlong, "--threshold", "50%") == []
    check(furlong, status=3)
    check(furlong, "--prove", status=1)


def test_an_amended_commit_hides_no_suspect(furlong, repository):
    record(furlong, *commits_of(repository, 100, 100, 70))
    furlong.write("note", "amended")
    repository.git("commit", "--all", "--amend", "--no-edit")
    assert "history record" in " ".join(furlong("history", "check", status=3).out.split())
    furlong("history", "record")
    check(furlong, "--prove", status=1)


def test_a_speed_up_that_a_rewrite_loses_is_a_regression(furlong, repository):
    record(furlong, *commits_of(repository, 100, 150))
    record(furlong, *rebase(repository, None, [100]))
    assert [ratio for _, _, ratio in check(furlong, "--prove", status=1)] == [0.67]


def test_an_accepted_drift_stays_accepted_and_covers_no_later_one(furlong, repository):
    commits_of(repository, 1000, 985, 970, 956)
    furlong("history", "backfill", "HEAD")
    follow_the_mend(furlong)
    for speed, status in [(956, 0), (941, 0), (927, 3)]:
        record(furlong, repository.commit(speed=speed, note=f"later {speed}"))
        check(furlong, status=status)


def test_a_test_that_vanishes_fails_the_record_until_that_is_wanted(furlong, repository):
    repository.campaign(**TESTS)
    record(furlong, repository.commit(speed="parse 50\nsort 50"))
    older = repository.commit(speed="parse 50")
    for note in range(2):
        repository.commit(note=note)
        assert "test=sort" in furlong("history", "record", status=1).err
    repository.campaign(**TESTS, accept=[{"match": {"test": "sort"}, "reason": "gone"}])
    furlong("history", "record")
    repository.campaign(**TESTS)
    furlong("history", "anchor", "HEAD")
    record(furlong, repository.commit(speed="parse 50\nfind 9"), older)


def test_a_cell_that_fails_now_and_then_gets_no_value(furlong, repository):
    repository.campaign(rounds=3, matrix={"n": [1, 2]}, run="test {n}{round}$(cat program) != 2290 && echo rate=7")
    first, second = commits_of(repository, 100, 90)
    record(furlong, first)
    assert "n=2" in furlong("history", "record", status=1).err
    assert [[point["commit"] for point in each["points"]] for each in series(furlong)] == [[first, second], [first]]


def from_results(furlong, status=0, **files):
    for name, text in files.items():
        furlong.write(name, text)
    furlong("run", "--fresh", status=None)
    return furlong("history", "record", "--from", "furlong.results", status=status).err


def test_results_with_a_failed_cell_or_a_vanished_test_fail_the_record(furlong):
    furlong.campaign(matrix={"m": ["a", "b"]}, run="cat {m}", read=TESTS["read"],
                     metrics={"rate": {"better": "higher"}})
    from_results(furlong, a="parse 5\nsort 5\n", b="parse 5\n")
    assert "m=a test=sort rate" in from_results(furlong, status=1, a="parse 5\n")
    (furlong / "b").unlink()
    assert "m=b: " in from_results(furlong, status=1)
    assert [len(each["points"]) for each in series(furlong)] == [3, 1, 2]


def test_results_without_git_block_until_the_level_is_back_or_accepted(furlong):
    furlong.campaign(run="cat speed", read=RATE, metrics={"rate": {"better": "higher"}})
    for speed, status in [(100, 0), (100, 0), (20, 3), (100, 0), (100, 0), (100, 0), (100, 0), (100, 0), (50, 3)]:
        from_results(furlong, speed=f"rate={speed}\n")
        check(furlong, status=status)
    follow_the_mend(furlong)
    check(furlong)
