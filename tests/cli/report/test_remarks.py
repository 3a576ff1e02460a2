"""Reports that once said something false, or too little."""
import random
import re

from harness import RATE, imported
from sides import sides


def llama(*rows, end="\nbuild: ee8dd5c65 (7035)\n", size="4.2 GiB"):
    lines = [f"| llama 7B Q4_K - Medium | {size} | 7 B | {test} | {rate} |\n" for test, rate in rows]
    return "| model | size | params | test | t/s |\n| - | -: | -: | -: | -: |\n" + "".join(lines) + end


def import_llama(furlong, **logs):
    for name, text in logs.items():
        furlong.write(f"logs/{name}.log", text)
    furlong("import", "logs", "--read", "llama-bench", "--name", "{model}_{env}.log")


def test_the_two_values_agree_with_the_change_beside_them(furlong):
    sides(furlong, base="100 " * 19 + "200 " * 21, head="120 " * 21 + "240 " * 19)
    furlong("run", "--rounds", "40")
    base, head, change = map(
        float, re.search(r"rate +([\d.]+) +([\d.]+) +\+([\d.]+)%", furlong("check", status=1).out).groups()
    )
    assert abs(100 * (head / base - 1) - change) < 0.1 and f"{head:.2f} ±" in furlong("report").out
    assert furlong("check", "--format", "json", status=1).json["comparisons"][0]["variant_value"] == 120


def test_more_rounds_never_say_less_than_one(furlong):
    sides(furlong, "higher", baseline=False, slow="400", fast="800")
    report = furlong("run", "--rounds", "3").out
    assert "fast leads (+100%), not yet proven" in report and "the runner-up is at -50.0%" in report


def test_a_spread_of_zero_is_known_only_if_the_program_repeated(furlong):
    import_llama(
        furlong,
        once_x=llama(("tg128", "9.63 ± 0.00")),
        once_y=llama(("tg128", "9.43 ± 0.00")),
        often_x=llama(("pp512", "99 ± 0.31"), ("tg128", "9.63 ± 0.00")),
        often_y=llama(("pp512", "99 ± 0.2"), ("tg128", "9.43 ± 0.00")),
    )
    rows = furlong("report", "--cols", "env", "--only", "test=tg128", "--format", "csv").csv
    assert {row["model"]: row["outcome"] for row in rows} == {"once": "leader", "often": "winner"}


def test_a_change_within_the_spreads_is_marked(furlong):
    imported(furlong, {"a_x": "47107 ± 40217", "a_y": "57520 ± 31462", "b_x": "100 ± 1", "b_y": "150 ± 1"})
    report = furlong("report", "--baseline", "env=x").out
    assert "+22.1%?" in report and "+50.0%" in report and "+50.0%?" not in report


def test_a_row_that_was_finished_before_a_hang_is_shown_and_wins_nothing(furlong):
    import_llama(furlong, m_fast=llama(("tg32 @ d512", "80 ± 1"), end="GPU Hang\n"),
                 m_slow=llama(("tg32 @ d512", "40 ± 1"), ("tg32 @ d32768", "10 ± 1")))
    report = furlong("report", "--cols", "env", "--format", "md").out
    assert (
        "| tg32 @ d512 | ⚠️ GPU Hang<br>(80) | 40.00 ± 1.00 | slow (sole finisher) |" in report
        and "| geometric mean |  | 20.00 |" in report
    )
    assert furlong("summary", "--cols", "env").out.startswith("slow is the sole finisher")


def test_a_run_that_printed_every_row_and_failed_is_not_ranked(furlong):
    import_llama(
        furlong,
        m_wrong=llama(("tg32", "80 ± 1"), end="GGML_ASSERT\n"),
        m_x=llama(("tg32", "40 ± 1")),
        m_y=llama(("tg32", "9 ± 1")),
    )
    ranking = furlong("summary", "--cols", "env", "--format", "json").json["ranking"]
    assert [(rank["variant"]["env"], rank["rows"]) for rank in ranking] == [("x", 1), ("y", 1), ("wrong", 0)]


def test_a_rival_that_never_ran_is_no_contest(furlong):
    imported(furlong, {"a_x": "1 ± 0.1", "a_y": "2 ± 0.1", "b_x": "3 ± 0.1"})
    report = furlong("report", "--cols", "env").out
    assert "no contest" in report and "sole" not in report


def test_a_selection_names_its_test_and_shows_no_row_for_a_failure_elsewhere(furlong):
    import_llama(furlong, short_x=llama(("pp512", "9 ± 1")), short_y="GPU Hang\n",
                 long_x=llama(("tg32 @ d9", "9 ± 1")), long_y=llama(("tg32 @ d9", "5 ± 1")))
    (table,) = furlong("report", "--cols", "env", "--only", "test=tg32*", "--format", "json").json["tables"]
    assert len(table["rows"]) == 1
    assert (
        "### model=short test=pp512 · throughput"
        in furlong("report", "--cols", "env", "--only", "test=pp512", "--format", "md").out
    )


def test_keys_from_the_output_compete_only_when_asked_to(furlong):
    import_llama(furlong, m_x=llama(("pp512", "900 ± 1"), ("tg128", "50 ± 1")))
    assert "🏆" not in furlong("report", "--rows", "env", "--cols", "test").out
    assert "🏆 pp512" in furlong("report", "--rows", "env", "--compete", "test").out


def test_the_depth_is_a_number(furlong):
    furlong.write(
        "log", llama(("pp128", "90 ± 1"), ("pp128 @ d256", "80 ± 1"), ("pp128 @ d512", "70 ± 1"), ("tg8", "9 ± 1"))
    )

    def worst(over, status):
        return furlong.one_run(status, run="cat log", read="llama-bench",
                               metrics={"throughput": {}, "worst": {"of": "throughput", "over": over, "take": "min"}})

    assert "write 'over: depth'" in worst("test", 1)["evidence"]
    found = worst("depth", 0)["measurements"]
    assert [(m["keys"], m["value"]) for m in found if m["metric"] == "worst"] == [
        ({"test": "pp128"}, 70),
        ({"test": "tg8"}, 9),
    ]
    furlong("report", "--outdir", "out")
    assert any(">depth</text>" in path.read_text() for path in (furlong / "out/per_test").glob("*.svg"))


def test_facts_are_shown_beside_a_row_and_filtered_by(furlong):
    import_llama(
        furlong, a_x=llama(("tg8", "9 ± 1")), b_x=llama(("tg8", "5 ± 1"), size="9 GiB", end="\nbuild: abc (1)\n")
    )
    rows = furlong("report", "--rows", "model,size,params,quantisation,build", "--format", "csv").csv
    assert list(rows[0].values())[:5] == ["a", "4.2 GiB", "7 B", "Q4_K", "ee8dd5c65 (7035)"]
    assert [row["value"] for row in furlong("report", "--only", "build=abc*", "--format", "csv").csv] == ["5"]
    assert "sise" in furlong.refusal("report", "--only", "sise=1")


def test_the_export_has_the_commit_and_the_time_at_its_end(furlong):
    furlong.one_run(run="true")
    row = furlong("export", "--format", "csv").csv[0]
    assert list(row)[-5:] == ["id", "commit", "started", "sag", "throttled"] and row["started"].endswith("Z")


def test_ordinary_noise_gives_no_warning_about_means(furlong):
    chance = random.Random(1)
    for name in [f"{side}{number}" for side in "ab" for number in range(1, 61)]:
        furlong.write(
            name,
            "".join(
                f"test {test} rate={100 * (1 + chance.expovariate(30) * chance.choice([0, 0, 5]))}\n"
                for test in range(60)
            ),
        )
    furlong.campaign(
        matrix={"side": ["a", "b"]},
        baseline={"side": "a"},
        run="cat {side}{round}",
        rounds=60,
        read={"regex": r"test (?P<test>\d+) rate=(?P<rate>.+)", "keys": "test"},
        metrics={"rate": {"better": "lower"}},
    )
    report = furlong("run").out
    assert report.count("same") > 30 and "means" not in report


def test_an_exact_metric_has_no_doubts_about_the_machine(furlong):
    furlong.campaign(
        matrix={"n": [1, 2], "side": [100, 101]},
        baseline={"side": 100},
        run="echo rate={side} {n}",
        read=RATE,
        metrics={"rate": {"better": "lower", "exact": True}},
    )
    furlong("run", "-j", "2")
    gate = furlong("check").out
    assert "The counts are exact." in gate and "⚠" not in gate and "ruled out" not in gate


def test_bars_are_sorted_and_the_winner_is_marked(furlong):
    imported(furlong, {"m_x": "1 ± 0.1", "m_y": "3 ± 0.1", "m_z": "2 ± 0.1"})
    furlong("report", "--cols", "env", "--outdir", "out")
    (chart,) = (furlong / "out/per_test").glob("*.svg")
    assert re.findall(r">(★ [\d.]+|[xyz]<)", chart.read_text()) == ["y<", "★ 3.00", "z<", "x<"]
    assert ">better<" not in (furlong / "out/heatmap_summary.svg").read_text()
