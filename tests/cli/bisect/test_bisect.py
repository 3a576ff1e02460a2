import signal

import pytest
from repository import Repository


@pytest.fixture
def repo(furlong):
    repository = Repository(furlong)
    repository.campaign(build="grep -v broken speed > program; cat speed >> $COUNT")
    return repository


def history(repo, speeds):
    return [repo.commit(f"Commit {i}", speed=speed, other=i) for i, speed in enumerate(speeds)]


def bisect(furlong, commits, *words, status=0):
    return furlong("bisect", commits[0], commits[-1], "--format", "json", *words, status=status).json


@pytest.mark.parametrize("step, after", [(1, 80), (6, 80), (11, 80), (4, 125), (5, 0)])
def test_it_finds_the_commit_with_few_builds_and_leaves_the_repository_alone(furlong, repo, step, after):
    commits = history(repo, [100] * step + [after] * (12 - step))
    before = repo.state()
    found = bisect(furlong, commits)
    assert (found["commits"], found["metric"]) == ([commits[step]], "rate")
    assert found["ratio"] == (pytest.approx(after / 100) if after else None)
    assert len(repo.builds()) <= 6 and repo.state() == before
    assert f"Commit {step}" in furlong("bisect", commits[0], "HEAD").out and repo.builds() == []


def test_it_steps_over_commits_that_do_not_build(furlong, repo):
    commits = history(repo, [100, 100, "broken", "broken", "broken", 100, 80, 80])
    found = bisect(furlong, commits)
    assert found["commits"] == [commits[6]] and commits[3] in found["skipped"]


def test_it_gives_a_range_where_it_cannot_decide(furlong, repo):
    commits = history(repo, [100, 100, "broken", "broken", 80, 80])
    assert bisect(furlong, commits, status=3)["commits"] == commits[2:5]
    assert "within these 3 commits" in furlong("bisect", commits[0], "HEAD", status=3).out


def test_a_gradual_change_is_not_blamed_on_one_commit(furlong, repo):
    commits = history(repo, [100 - i for i in range(10)])
    assert bisect(furlong, commits, "--threshold", "5%", status=3)["commits"] == commits[1:]


def test_a_small_part_of_a_large_change_is_not_blamed(furlong, repo):
    commits = history(repo, range(200, 99, -10))
    assert bisect(furlong, commits, status=3)["commits"] == commits[1:]


@pytest.mark.parametrize("speeds", [[0, 0, 5, 5, 5, 100, 100], [-100, -99, -99, -99, -99, -10, -10]])
def test_values_without_a_ratio_lead_to_the_large_step(furlong, repo, speeds):
    commits = history(repo, speeds)
    assert bisect(furlong, commits)["commits"] == [commits[5]]


def test_ends_that_do_not_differ_or_do_not_build_are_refused(furlong, repo):
    commits = history(repo, [100, 80, 100, "broken"])
    assert "do not differ" in furlong.refusal("bisect", commits[0], commits[2])
    assert "does not build" in furlong.refusal("bisect", commits[0], commits[3])
    assert "older commit first" in furlong.refusal("bisect", commits[2], commits[0])
    assert "--budget" in furlong.refusal("bisect", commits[0], commits[1], "--budget", "1ms")


def test_it_follows_first_parents(furlong, repo):
    good = repo.commit(speed=100)
    repo.git("checkout", "-b", "topic")
    history(repo, [100, 80, 80])
    repo.git("checkout", "main")
    repo.commit(unrelated=1)
    repo.git("merge", "--no-ff", "-m", "Merge", "topic")
    merge = repo.git("rev-parse", "HEAD")
    assert bisect(furlong, [good, repo.commit(unrelated=2)])["commits"] == [merge]


def test_commits_that_lack_the_good_one_are_not_blamed(furlong, repo):
    history(repo, [80] * 4)
    repo.git("checkout", "-b", "topic", "HEAD~3")
    good = repo.commit(speed=100)
    repo.commit(unrelated=1)
    repo.git("checkout", "main")
    repo.git("merge", "-m", "Merge", "topic")
    culprit = repo.commit(speed=80)
    assert bisect(furlong, [good, culprit])["commits"] == [culprit]


def test_it_follows_the_largest_regression_or_the_selected_one(furlong, repo):
    repo.campaign(matrix={"file": ["speed", "second"]}, build=None, run="echo rate=$(cat {file})")
    commits = [repo.commit(speed=a, second=b) for a, b in [(100, 100), (90, 100), (90, 100), (90, 50), (90, 50)]]
    found = bisect(furlong, commits)
    assert (found["commits"], found["keys"]) == ([commits[3]], {"file": "second"})
    assert bisect(furlong, commits, "--only", "file=speed")["commits"] == [commits[1]]


def test_it_resumes(furlong, repo):
    repo.campaign(build="cp speed program; echo built $(cat other) >> $COUNT",
                  run="if test $(cat other) = 3 && mkdir $COUNT.once; then echo $$ > $COUNT.pid; sleep 300; fi; "
                      "echo ran $(cat other) >> $COUNT; echo rate=$(cat program)")
    commits = history(repo, [100] * 5 + [80] * 3)
    process = furlong.start("bisect", commits[0], commits[-1])
    furlong.pid_in("../builds.txt.pid")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert {"built 0", "built 7", "built 3", "ran 7"} <= set(repo.builds())
    assert bisect(furlong, commits)["commits"] == [commits[5]]
    assert not {"built 0", "built 7", "built 3", "ran 7"} & set(repo.builds())


def test_a_budget_that_runs_out_blames_no_commit_that_was_not_tried(furlong, repo):
    repo.campaign(build="cp speed program; case $(cat other) in [1-6]) sleep $(cat $COUNT.pause);; esac")
    commits = history(repo, [100] * 5 + [80] * 3)
    bisect(furlong, commits, status=3)  # only the ends build, and their rounds are kept
    furlong.write("../builds.txt.pause", "2")
    found = bisect(furlong, commits, "--budget", "2s", status=3)
    assert (found["commits"], found["skipped"], found["budget_ran_out"]) == (commits[1:], [], True)
    told = furlong("bisect", commits[0], commits[-1], "--budget", "1ms", status=3).out
    assert "The budget ran out" in told and "build or run" not in told
    furlong.write("../builds.txt.pause", "0")
    assert bisect(furlong, commits)["commits"] == [commits[5]]


def test_noisy_ends_leave_some_of_the_budget_for_the_search(furlong, repo):
    """The last commit is always slower, but by so varying an amount that the whole budget would not tell how much."""
    repo.campaign(run="test $(cat other) != 3 || { test {round} -lt 12 || sleep 0.3; "
                      "echo rate=$(({round} % 2 ? 90 : 10)); exit; }; echo rate=$(cat program)")
    commits = history(repo, [100, 100, 10, 10])
    assert bisect(furlong, commits, "--budget", "12s")["commits"] == [commits[2]]
