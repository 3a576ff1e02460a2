"""Who is named a winner: never a failed run, never among rivals that did not meet, and by one rule everywhere."""
import random

import pytest
from harness import RATE, SPREAD, imported

COLUMNS = ["--cols", "env"]


def summary(furlong, *flags):
    return furlong("summary", *COLUMNS, "--format", "json", *flags).json


def import_sizes(furlong, logs, **metrics):
    """Logs named MODEL_ENV_UB, each with a value for the tests 1, 2 and so on."""
    for name, values in logs.items():
        lines = [f"test={i + 1} rate={value} ± 0.1" if value != "hang" else "GPU Hang"
                 for i, value in enumerate(values)]
        furlong.write(f"logs/{name}.log", "\n".join(lines) + "\n")
    furlong.campaign("r.yaml", read={"regex": r"test=(?P<test>\d) rate=(?P<rate>.+)", "keys": "test"},
                     metrics={"rate": {"better": "higher", **metrics}},
                     failures=[{"name": "gpu_hang", "match": "GPU Hang"}])
    furlong("import", "logs", "--read", "r.yaml", "--name", "{model}_{env}_{ub}.log")


def test_the_rows_of_a_run_that_died_enter_no_ranking_and_no_effect(furlong):
    import_sizes(furlong, {"a_x_1": [10, 10], "a_y_1": [5, 5], "a_z_1": [900, "hang"]})
    found = summary(furlong)
    assert [(rank["variant"]["env"], rank["score"], rank["failures"]) for rank in found["ranking"]] == [
        ("x", 1, 0), ("y", pytest.approx(0.5), 0), ("z", None, 1)]
    assert [effect["to"] for effect in found["effects"]] == ["y"]
    assert [row["best"] for row in furlong("report", *COLUMNS, "--format", "csv").csv] == ["x", "x"]


def test_a_headline_says_that_its_leader_failed_somewhere(furlong):
    import_sizes(furlong, {"a_x_1": [10], "a_y_1": [5], "b_x_1": ["hang"], "b_y_1": [5]})
    assert furlong("summary", *COLUMNS).out.startswith(
        "x ranks first in rate over 1 row, 100.0% ahead of y. It failed in 1 cell.\n")
    assert [(each["variant"]["env"], each["outcome"]) for each in summary(furlong)["best"]] == [
        ("x", "winner"), ("y", "sole")]


def test_a_row_and_its_ranking_have_the_same_outcome(furlong):
    chance = random.Random(1)
    spreads = ["", " ± 1", " ± 1", " ± 30"]
    imported(furlong, {f"m{i}_{env}": f"{chance.choice([100, 101, 130, 170])}{chance.choice(spreads)}"
                       for i in range(30) for env in "xyz"})
    rows = {row["model"]: (row["outcome"], row["best"].split(", ")[0])
            for row in furlong("report", *COLUMNS, "--format", "csv").csv}
    assert {outcome for outcome, _ in rows.values()} == {"winner", "leader", "tie"}
    assert {each["keys"]["model"]: (each["outcome"], each["variant"]["env"])
            for each in summary(furlong)["best"]} == rows


@pytest.mark.parametrize("rounds, outcome", [(1, "leader"), (3, "leader"), (10, "winner")])
def test_paired_rounds_decide_a_ranking_as_they_decide_a_trophy(furlong, rounds, outcome):
    furlong.campaign(matrix={"env": [10, 20]}, compare="env", run="echo rate={env}", read=RATE, rounds=rounds,
                     metrics={"rate": {"better": "higher"}})
    (row,) = furlong("run", "--format", "csv").csv
    assert row["outcome"] == summary(furlong)["outcomes"][0]["outcome"] == outcome
    assert ("ranks first" in furlong("summary").out) == (outcome == "winner")


APART = {"a_x_1": [10, 10], "a_y_1": [8, 8], "a_z_2": [20, 20], "b_x_2": [4, 4], "b_y_2": [2, 2], "b_z_2": [3, 3]}


def test_rivals_that_a_key_keeps_apart_have_no_winner(furlong):
    import_sizes(furlong, APART)
    found = summary(furlong)
    assert [(each["keys"], each["outcome"], each["apart_by"]) for each in found["outcomes"]] == [
        ({}, None, ["ub"]), ({"model": "a"}, None, ["ub"]), ({"model": "b"}, "winner", [])]
    assert [each["keys"] for each in found["best"]] == [{"model": "b"}]
    assert {rank["score"] for rank in found["ranking"]} == {None}
    report = furlong("report", *COLUMNS, "--only", "model=a").out
    assert "🏆" not in report and "--best-of ub" in report
    assert "ranks first" not in furlong("summary", *COLUMNS).out + furlong("report", *COLUMNS, "--format", "github").out


def test_the_key_is_named_where_each_rival_tried_other_values(furlong):
    import_sizes(furlong, {"a_x_1": [1], "a_x_2": [2], "a_y_3": [3], "a_y_4": [4]})
    assert "ub keeps the rivals apart" in furlong("summary", *COLUMNS).out
    assert "--best-of ub" in furlong("report", *COLUMNS).out


def test_a_leader_must_have_met_each_rival(furlong):
    imported(furlong, {"a_x": "4 ± 0.1", "a_y": "2 ± 0.1", "b_y": "2 ± 0.1", "b_z": "1 ± 0.1"})
    assert furlong("summary", *COLUMNS).out.startswith("No winner in rate, as model keeps the rivals apart.")


def test_each_variant_at_its_own_best(furlong):
    import_sizes(furlong, {"a_x_1": [4, 9], "a_x_2": [1, 25], "a_x_3": [99], "a_x_4": [99, 99, "hang"],
                           "a_y_1": [1, 1], "a_y_2": [3, 3], "a_z_1": ["hang"], "a_z_2": ["hang"]})
    found = summary(furlong, "--best-of", "ub")
    assert found["chosen"] == [{"keys": {"model": "a"}, "variant": {"env": env}, "values": {"ub": ub}}
                               for env, ub in [("x", "1"), ("y", "2")]]
    assert [rank["score"] for rank in found["ranking"]] == [1, pytest.approx(0.5), None]
    assert summary(furlong, "--best-of", "ub", "--only", "test=2")["chosen"][0]["values"] == {"ub": "2"}
    assert summary(furlong, "--best-of", "ub", "--except", "ub=1")["chosen"][0]["values"] == {"ub": "2"}
    words = ["report", *COLUMNS, "--best-of", "ub"]
    assert "| 4.00 ± 0.10<br>ub=1 | 3.00 ± 0.10<br>ub=2 | ⚠️ GPU Hang |" in furlong(*words, "--format", "md").out
    assert [(row["x"], row["x ub"]) for row in furlong(*words, "--format", "csv").csv] == [("4", "1"), ("9", "1")]
    assert "-25.0%" in furlong(*words, "--baseline", "env=x").out
    assert "x at ub=1 ranks first" in furlong(*words, "--format", "html").out
    assert "no key 'bu'" in furlong.refusal("summary", "--best-of", "bu")
    assert "--by cannot name it" in furlong.refusal("summary", "--best-of", "ub", "--by", "ub")


def test_a_cell_beyond_a_limit_is_not_chosen(furlong):
    furlong.campaign(matrix={"env": ["x", "y"], "ub": [1, 2, 3]}, compare="env", run="echo rate={ub} memory={ub}0",
                     read={"regex": r"rate=(?P<rate>\d+) memory=(?P<memory>\d+)"}, report={"best-of": "ub"},
                     metrics={"rate": {"better": "higher"}, "memory": {"max": 25}})
    assert "ub=2" in furlong("run").out
    assert [each["values"] for each in summary(furlong)["chosen"]] == [{"ub": "2"}] * 2


def test_the_key_may_come_from_the_output(furlong):
    furlong.campaign(matrix={"env": [1, 2]}, compare="env", run="echo ub={env} rate=9; echo ub=7 rate={env}",
                     read={"regex": r"ub=(?P<ub>\d) rate=(?P<rate>\d)", "keys": "ub"},
                     metrics={"rate": {"better": "higher"}})
    furlong("run")
    assert [each["values"]["ub"] for each in summary(furlong, "--best-of", "ub")["chosen"]] == ["1", "2"]


def test_what_a_search_leaves_is_compared_by_its_final_rounds(furlong):
    # The first run of ub=1 is lucky, and the trial of ub=4 is better than any final round.
    furlong.campaign(matrix={"env": [1, 2], "ub": [1, 2, 3, 4, 5]}, compare="env", read=SPREAD,
                     run="case {ub}{round} in 11) r=99;; 21|31) r=80;; 41) r=75;; 3*) r=70;; *) r=60;; esac; "
                         "echo rate=$((r * {env}))",
                     metrics={"rate": {"better": "higher"}})
    furlong("tune", "--over", "ub", "--final-rounds", 2)
    (row,) = furlong("report", "--best-of", "ub", "--format", "csv").csv
    assert [row[name] for name in ("env=1", "env=1 ub", "env=2", "env=2 ub")] == ["70", "3", "140", "3"]


def test_before_and_now_are_not_ranked_and_only_compared_rows_count(furlong):
    furlong.write("x.sh", "seq -f 'test %g rate=100' 12")
    furlong.write("y.sh", "seq -f 'test %g rate=100' 12")
    furlong.campaign(matrix={"env": ["x", "y"]}, run="sh {env}.sh", metrics={"rate": {"better": "higher"}},
                     read={"regex": r"test (?P<test>\d+) rate=(?P<rate>\d+)", "keys": "test"})
    furlong("run")
    furlong.write("x.sh", "seq -f 'test %g rate=150' 12")
    furlong("run")
    for command in ("report", "summary"):
        text = furlong(command, "--against", "previous").out
        assert text.startswith("Against before, as logged: 0 worse and 12 better in 12 comparisons.")
        assert "Score" not in text


def test_the_model_is_no_option(furlong):
    imported(furlong, {"a_x": "1", "a_y": "2", "b_x": "10", "b_y": "20"})
    assert "model: a → b" not in furlong("summary", *COLUMNS).out
    assert "model" in [effect["key"] for effect in summary(furlong)["effects"]]


def test_a_row_with_a_zero_does_not_hand_the_loser_the_win(furlong):
    imported(furlong, {"a_x": "0 ± 0.1", "a_y": "50 ± 1", "b_x": "60 ± 1", "b_y": "50 ± 1"}, "lower")
    assert furlong("summary", *COLUMNS).out.startswith("No winner in rate, as values of 0 or less have no ratio.")
    assert [each["outcome"] for each in summary(furlong)["outcomes"]] == [None, None, "winner"]


def test_a_cell_with_a_row_of_zero_is_not_the_best(furlong):
    import_sizes(furlong, {"a_x_1": [100, 10], "a_x_2": [200, 0]})
    assert summary(furlong, "--best-of", "ub")["chosen"][0]["values"] == {"ub": "1"}


def test_a_limit_is_a_condition_and_the_choice_hides_no_failure(furlong):
    furlong.campaign(matrix={"env": [1, 9], "ub": [1, 2, 3, 4]}, compare="env", metrics={"memory": {"max": "25MiB"}},
                     run="echo {ub} t/s $(({ub} * {env}))0MiB; test {env}{ub} != 14",
                     read={"regex": r"(?P<speed>\d+ t/s) (?P<memory>.+)"})
    furlong("run", status=1)
    assert [each["values"] for each in summary(furlong, "--best-of", "ub")["chosen"]] == [{"ub": "2"}]
    comment = furlong("report", "--best-of", "ub", "--format", "github").out
    assert comment.startswith("### env=1 at ub=2 is the sole finisher") and "Passed" not in comment
    assert "Beyond Limit" in comment and "6 runs at other ub, of which 1 failed" in comment


def test_a_cell_that_a_search_did_not_see_can_be_chosen(furlong):
    furlong.campaign(matrix={"env": [1, 2], "ub": [1, 2, 3]}, compare="env", run="echo rate=1{ub}{env}", read=RATE,
                     metrics={"rate": {"better": "higher"}})
    furlong("run")
    furlong("tune", "--over", "ub", "--except", "ub=3")
    assert [each["values"] for each in summary(furlong, "--best-of", "ub")["chosen"]] == [{"ub": "3"}] * 2
    assert "after 0 rounds" not in furlong("report").out
