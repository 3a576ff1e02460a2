"""What a history must not miss, and what it must not take for a step."""
import random

import pytest
from histories import changes, check, commits_of, import_values, record, series


def steps_of(furlong, **lists):
    import_values(furlong, **lists)
    return {each["keys"]["test"]: [step["index"] for step in each["steps"]] for each in series(furlong)}


def test_in_a_series_without_noise_each_change_is_a_suspect_at_its_place(furlong):
    chance = random.Random(1)
    lists = {}
    for length in [*range(2, 201), *range(2, 30)]:
        rate = chance.choice([0.02, 0.1, 0.5, 1])
        values = [100.0]
        while len(values) < length:
            factor = chance.uniform(1.021, chance.choice([1.05, 5])) ** chance.choice([1, -1])
            values.append(values[-1] * factor if chance.random() < rate else values[-1])
        lists[f"s{len(lists)}"] = values
    expected = {name: [i for i in range(1, len(own)) if own[i] != own[i - 1]] for name, own in lists.items()}
    assert steps_of(furlong, **lists) == expected


@pytest.mark.parametrize("noise", [0, 0.01])
def test_steps_near_other_steps_and_at_the_ends(furlong, noise):
    chance = random.Random(2)
    shapes = {"lost": [100] * 10 + [50] * 4 + [90] * 10, "pair": [100] * 9 + [150] * 2 + [100] * 9,
              "first": [200] + [100] * 12, "last": [100] * 12 + [200], "short": [100] * 3 + [140] * 3,
              "zero": [100] * 8 + [0] * 3, "negative": [-100] * 6 + [-50] * 6}
    lists = {name: [value * chance.gauss(1, noise) for value in values] for name, values in shapes.items()}
    assert steps_of(furlong, **lists) == {"lost": [10, 14], "pair": [9, 11], "first": [1], "last": [12], "short": [3],
                                          "zero": [8], "negative": [6]}
    said = furlong("history", "check").out  # imported points never block
    assert "suspect, better" in said and "suspect, worse" in said and "-100.0%" in said


def test_rounded_noise_is_no_step(furlong):
    chance = random.Random(3)
    values = [round(chance.gauss(level, 0.4)) for level in [30] * 100 + [40] * 100]
    assert steps_of(furlong, a=values) == {"a": [100]}


def test_a_speed_up_that_is_slowly_lost_is_creep(furlong):
    import_values(furlong, a=[100 * 0.995 ** min(i, 44 - i) for i in range(40)])
    (found,) = series(furlong)
    assert any(each["worse"] for each in found["steps"] + found["creep"])


def test_creep_counts_from_the_best_level(furlong, repository):
    commits = commits_of(repository, 1000, 1015, 1030, 1045, 1060, 1045, 1030, 1015, 1000)
    furlong("history", "backfill", "HEAD")
    answer = furlong("history", "check", "--prove", "--format", "json", status=1)
    assert (commits[-1], "proven") in [(commit, state) for commit, state, ratio in changes(answer) if ratio < 0.96]
    assert "proven, better" in furlong("history", "check", status=1).out


def test_a_speed_up_its_revert_and_the_speed_up_again(furlong, repository):
    commits = commits_of(repository, 100, 100, 400, 100, 100, 400)
    furlong("history", "backfill", "HEAD")
    assert check(furlong, status=3) == [(commits[2], "suspect", 4), (commits[3], "suspect", 0.25),
                                        (commits[5], "suspect", 4)]
    assert check(furlong, "--prove") == [(commits[2], "proven", 4), (commits[3], "fixed", 0.25),
                                         (commits[5], "proven", 4)]


@pytest.mark.parametrize("rounds", [2, 7, 20])
def test_measured_points_without_noise_show_a_change_just_beyond_the_threshold(furlong, repository, rounds):
    commits = commits_of(repository, 1000, 979, 1000)
    furlong("history", "backfill", "HEAD", "--rounds", rounds)
    assert check(furlong, status=3) == [(commits[1], "suspect", 0.98), (commits[2], "suspect", 1.02)]


def test_a_fall_to_zero_is_proven_and_then_fixed(furlong, repository):
    commits = commits_of(repository, 100, 100, 0, 0, 100)
    record(furlong, commits[0], commits[3])
    assert check(furlong, "--prove", status=1) == [(commits[2], "proven", 0)]
    record(furlong, commits[4])
    assert "fixed, worse" in furlong("history", "check", "--prove").out


def test_each_of_several_culprits_between_two_points_is_named(furlong, repository):
    commits = commits_of(repository, 100, 90, 90, 45, 45, 54, 54)
    record(furlong, commits[0], commits[-1])
    assert check(furlong, "--prove", status=1) == [(commits[1], "proven", 0.9), (commits[3], "proven", 0.5),
                                                   (commits[5], "proven", 1.2)]
    repository.builds()
    check(furlong, "--prove", status=1)
    assert repository.builds() == []


def test_a_new_cell_is_compared_with_the_anchor_on_its_first_night(furlong, repository):
    first, culprit, last = commits_of(repository, 100, 50, 50)
    record(furlong, first)
    repository.campaign(rounds=2, matrix={"n": [1]})
    record(furlong, last)
    assert check(furlong, status=3) == [(last, "suspect", 0.5)]
    assert check(furlong, "--prove", status=1) == [(culprit, "proven", 0.5)]
    record(furlong, repository.commit(speed=100))
    check(furlong, "--prove")


def test_a_small_culprit_beside_a_large_one_is_named_through_noise(furlong, repository):
    repository.campaign(rounds=8, run="echo rate=$(($(cat program) * 10 + {round} * $(cat program) % 7))")
    commits = commits_of(repository, 1000, 950, 601)
    record(furlong, commits[0], commits[-1])
    assert check(furlong, "--prove", status=1) == [(commits[1], "proven", 0.95), (commits[2], "proven", 0.63)]


def test_a_commit_within_the_threshold_is_no_culprit(furlong, repository):
    commits_of(repository, 1000, 985, 970)
    furlong("history", "backfill", "HEAD")
    assert "Creep over the 2 commits" in furlong("history", "check", "--prove", status=1).out


@pytest.mark.parametrize("on_main, status", [(200, 0), (50, 1)])
def test_a_tag_of_a_release_branch_stands_where_that_branch_began(furlong, repository, on_main, status):
    first, _ = commits_of(repository, 100, on_main)
    repository.git("tag", "v2")
    repository.git("checkout", "--detach", first)
    furlong.env["GIT_COMMITTER_DATE"] = "2090-01-01T00:00:00Z"
    repository.commit(note="a late backport")
    repository.git("tag", "v1.1")
    repository.git("checkout", "main")
    furlong("history", "backfill", "v*")
    said = " ".join(furlong("history", "check", "--prove", status=status).out.split())
    assert "v1.1..v2" in said and "different branches" in said
