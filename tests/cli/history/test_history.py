"""Points of real commits, and the proofs of their steps. The program's speed is a number in a file."""
from histories import changes, check, commits_of, series


def test_a_regression_is_suspected_proven_once_accepted_and_fixed(furlong, repository):
    commits = commits_of(repository, 100, 100, 100, 80, 80, 80, 80)
    for commit in (commits[0], commits[1], commits[5], commits[6]):
        furlong("history", "record", "--commit", commit)
    assert [state for _, state, _ in check(furlong, status=3)] == ["suspect"]
    assert check(furlong, "--prove", status=1) == [(commits[3], "proven", 0.8)]
    repository.builds()
    assert "Change 3" in furlong("history", "check", "--prove", status=1).out and repository.builds() == []

    assert "--reason" in furlong.refusal("history", "accept", commits[3])
    furlong("history", "accept", commits[3], "--reason", "bounds checks")
    assert "accepted: bounds checks" in furlong("history", "check").out
    furlong("history", "accept", commits[3], "--undo")
    assert furlong("history", "check", "--format", "github", status=1).out.startswith("### ❌")

    mend = repository.commit("Mend", speed=100)
    furlong("history", "record")
    assert check(furlong, "--prove") == [(commits[3], "fixed", 0.8), (mend, "proven", 1.25)]


def test_five_small_changes_are_proven_as_creep(furlong, repository):
    commits = commits_of(repository, 1000, 985, 970, 956, 941, 927)
    furlong("history", "backfill", "HEAD")
    answer = furlong("history", "check", "--prove", "--format", "json", status=1)
    assert changes(answer) == [(commits[-1], "proven", 0.93)] and answer.json["series"][0]["steps"] == []


def test_backfill_goes_from_coarse_to_fine_and_resumes(furlong, repository):
    commits = commits_of(repository, 10, 11, 12, 13, 14, 15)
    furlong("history", "backfill", f"{commits[0]}..HEAD")
    assert repository.builds() == ["15", "11", "13", "14", "12"]
    assert "6 of 6 commits" in furlong("history", "backfill", "HEAD").err and repository.builds() == ["10"]
    assert [(p["commit"], p["value"]) for p in series(furlong)[0]["points"]] == list(zip(commits, range(10, 16)))


def test_tags_are_backfilled_and_drawn_in_the_order_of_their_commits(furlong, repository):
    for tag, commit in zip(["v9", "v10", "v1.x"], commits_of(repository, 10, 20, 30)):
        repository.git("tag", tag, commit)
    furlong("history", "backfill", "v*")
    assert [point["value"] for point in series(furlong)[0]["points"]] == [10, 20, 30]
    repository.campaign(matrix={"version": {"revisions": ["v*"]}})
    furlong("run")
    furlong("report", "--outdir", "public")
    (picture,) = [path.read_text() for path in (furlong / "public/per_test").glob("*.svg")]
    assert "<polyline" in picture and picture.index(">v9<") < picture.index(">v10<") < picture.index(">v1.x<")


def test_a_range_of_revisions_leaves_out_its_start(furlong, repository):
    commits = commits_of(repository, 10, 20, 30)
    repository.campaign(matrix={"version": {"revisions": [f"{commits[0]}..HEAD"]}})
    furlong("run")
    assert sorted(run["commit"] for run in furlong.runs()) == sorted(commits[1:])
    repository.campaign(matrix={"version": {"revisions": ["HEAD~2..HEAD", "HEAD~1..HEAD"]}})
    assert "twice" in furlong.refusal("plan")


def test_levels_run_on_when_the_anchor_moves_on_a_slower_machine(furlong, repository):
    repository.campaign(rounds=2, run="echo rate=$(($(cat program) / $SLOW))")
    furlong.env["SLOW"] = "1"
    commits = commits_of(repository, 100, 120, 120)
    furlong("history", "record", "--commit", commits[0])
    furlong.env["SLOW"] = "2"
    furlong("history", "anchor", commits[1])
    furlong("history", "record")
    points = [(p["value"], round(p["level"]), p["anchor"]) for p in series(furlong)[0]["points"]]
    assert points == [(100, 100, commits[0]), (60, 120, commits[0]), (60, 120, commits[1])]


def test_a_commit_that_does_not_build_adds_no_point(furlong, repository):
    commits_of(repository, 100)
    furlong("history", "record")
    repository.git("rm", "speed")
    repository.commit()
    assert "nothing was recorded" in furlong("history", "record", status=1).err
    assert len(series(furlong)[0]["points"]) == 1


def test_testbeds_are_series_of_their_own(furlong, repository):
    commits_of(repository, 100)
    for testbed in ("arm", "x86"):
        furlong("history", "record", "--testbed", testbed)
    assert [each["keys"] for each in series(furlong)] == [{"testbed": "arm"}, {"testbed": "x86"}]
    assert len(series(furlong, "--only", "testbed=arm")) == 1


def test_a_branch_that_holds_code_is_no_store(furlong, repository):
    commits_of(repository, 100)
    repository.git("push", "origin", "main")
    assert "something other than a history" in furlong.refusal("history", "record", "--store", "git:main")


def test_a_point_that_could_not_be_pushed_goes_with_the_next(furlong, repository):
    commits_of(repository, 100)
    hook = furlong.write("../remote.git/hooks/pre-receive", "#!/bin/sh\necho closed; exit 1\n")
    assert "closed" in furlong.refusal("history", "record", "--store", "git:numbers")
    hook.unlink()
    repository.commit(speed=101)
    furlong("history", "record", "--store", "git:numbers")
    furlong.env["FURLONG_CACHE"] += "-of-another"
    assert [point["value"] for point in series(furlong, "--store", "git:numbers")[0]["points"]] == [100, 101]
