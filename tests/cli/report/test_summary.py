"""`furlong summary`, and where else its content shows."""
import re

import pytest
from harness import RATE, imported


def summary(furlong, *flags):
    return furlong("summary", "--format", "json", *flags).json


def scores(furlong, *flags):
    return {
        " ".join(rank["variant"].values()): rank["score"] and round(rank["score"], 3)
        for rank in summary(furlong, *flags)["ranking"]
    }


def test_a_missing_cell_neither_drops_its_row_nor_favours_anyone(furlong):
    imported(
        furlong,
        {
            "small_x": "1000",
            "small_y": "500",
            "small_z": "250",
            "large_x": "8",
            "large_y": "4",
            "large_z": "GPU Hang",
            "other_w": "7",
        },
    )
    assert scores(furlong, "--cols", "env") == {"x": 1, "y": 0.5, "z": 0.25, "w": None}
    assert [(rank["rows"], rank["failures"]) for rank in summary(furlong, "--cols", "env")["ranking"]] == [
        (2, 0),
        (2, 0),
        (1, 1),
        (1, 0),
    ]


def test_lower_can_be_better_and_the_interval_is_over_rows(furlong):
    imported(
        furlong,
        {f"m{i}_{env}": str(rate) for i, slow in enumerate([1, 2, 4]) for env, rate in [("x", 10), ("y", 10 * slow)]},
        "lower",
    )
    second = summary(furlong)["ranking"][1]
    assert [second[name] for name in ("score", "low", "high")] == pytest.approx([0.5, 0.0894, 2.798], rel=1e-3)
    headline = "x leads in rate over 3 rows, 100.0% ahead of y, which may be noise."
    assert headline in furlong("summary").out


def test_the_headline_follows_the_ranking_and_not_the_trophies(furlong):
    rates = {"a": [100, 100, 10], "b": [100, 100, 10], "c": [50, 50, 60]}
    imported(
        furlong,
        {
            f"{model}_{env}": f"{rate} ± 1"
            for model in rates
            for env, rate in zip(["good", "fine", "poor"], rates[model])
        },
    )
    comment = furlong("report", "--cols", "env", "--format", "github").out
    assert (
        comment.startswith("### fine is level with good at the top in rate over 3 rows.")
        and "The best for each model" in comment
    )
    best = summary(furlong, "--by", "model")["best"]
    assert [(each["variant"]["env"], each["tied"]) for each in best] == [("fine", [{"env": "good"}])] * 2 + [
        ("poor", [])
    ]
    assert "no key 'modle'" in furlong.refusal("summary", "--by", "modle")
    page = furlong("report", "--format", "html").out
    assert "<td>0.229</td>" in re.sub(r"<script.*?</script>", "", page, flags=re.S), "without JavaScript"


def test_a_long_report_opens_with_it(furlong):
    imported(furlong, {f"m{i}_{env}": str(rate) for i in range(20) for env, rate in [("x", 1), ("y", 2)]})
    assert furlong("report", "--cols", "env").out.startswith("y ranks first")
    assert "ranks first" not in furlong("report", "--cols", "env", "--only", "model=m1").out


def test_a_field_is_an_option_and_its_effect_is_split(furlong):
    backends = [{"name": f"{version}{wmma}", "version": version, "wmma": wmma, "path": f"/opt/{version}{wmma}"}
                for version in (6, 7) for wmma in ("off", "on")]
    furlong.campaign(
        matrix={"model": [1, 2], "depth": [0, 32768], "backend": backends},
        read=RATE,
        metrics={"rate": {"better": "higher"}},
        run="r=100; test {backend.wmma} = off || r=$(({depth} > 0 ? 67 : 99)); "
        "echo rate=$((r * {model})) {backend.version}",
    )
    furlong("run")
    (effect,) = [each for each in summary(furlong)["effects"] if each["key"] == "backend.wmma"]
    assert [effect[name] for name in ("from", "to", "pairs", "helps", "hurts", "split_key", "verdict")] == [
        "off",
        "on",
        8,
        0,
        4,
        "depth",
        None,
    ]
    assert effect["ratio"] == pytest.approx((0.67 * 0.99) ** 0.5)
    assert "-1.0% at depth=0, -33.0% at depth=32768" in furlong("summary").out
    assert scores(furlong, "--cols", "backend", "--only", "backend.version=7") == {"7off": 1, "7on": 0.814}


@pytest.mark.parametrize("groups, rows, verdict", [(12, 1, "better"), (3, 40, "inconclusive")])
def test_each_shuffled_group_is_one_trial_however_many_rows_it_prints(furlong, groups, rows, verdict):
    furlong.campaign(
        matrix={"model": list(range(groups)), "fa": [100, 110]},
        compare="fa",
        run=f"seq -f 'test %g rate={{fa}}' {rows}",
        read={"regex": r"test (?P<test>\d+) rate=(?P<rate>\d+)", "keys": "test"},
        metrics={"rate": {"better": "higher"}},
    )
    furlong("run")
    (effect,) = [each for each in summary(furlong)["effects"] if each["key"] == "fa"]
    assert (effect["verdict"], effect["groups"], effect["pairs"]) == (verdict, groups, groups * rows)


def test_variants_that_ran_at_different_times_get_no_verdict(furlong):
    furlong.campaign(
        matrix={"model": list(range(12)), "fa": [100, 110]},
        compare="fa",
        run="echo rate={fa} {model}",
        read=RATE,
        metrics={"rate": {"better": "higher"}},
    )
    furlong("run", "--only", "fa=100")
    furlong("run")
    assert {each["verdict"] for each in summary(furlong)["effects"]} == {None}


def test_titles_labels_and_order_are_for_readers_only(furlong):
    furlong.campaign(
        matrix={"model": ["a", "b"], "env": [1, 2]},
        compare="env",
        run="echo rate={env}",
        read=RATE,
        metrics={"rate": {"better": "higher"}},
        report={
            "title": "Speeds",
            "labels": {"model": "Model", "env:2": "Vulkan", "env:9": "Gone"},
            "order": {"env": [2], "model": ["b"]},
        },
    )
    answer = furlong("run", "--format", "md")
    assert (
        answer.out.startswith("**Speeds**")
        and "| Model | Vulkan | env=1 | Winner |" in answer.out
        and "env:9" in answer.err
    )
    assert answer.out.index("| b |") < answer.out.index("| a |") and "Vulkan leads" in furlong("summary").out
    assert "Vulkan" not in furlong("report", "--format", "csv").out + furlong("report", "--format", "json").out
