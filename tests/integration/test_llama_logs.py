"""Published llama-bench logs against the answers of an independent parser."""
import csv
import re

import pytest
from harness import DATA

LOGS = DATA / "llama-bench"


def answers(folder, kind):
    with open(LOGS / folder / f"expected-{kind}.csv", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("folder, logs, values", [
    ("winners", 55, 84), ("matrix", 612, 1157), ("shapes", 23, 22), ("jsonl", 6, 54)])
def test_every_measurement_and_status(furlong, folder, logs, values):
    furlong("import", LOGS / folder)
    runs = {run["cell"]["file"]: run for run in furlong.runs()}
    assert {file: run["status"] for file, run in runs.items()} == {
        row["file"]: row["status"] for row in answers(folder, "status")}
    read = [(file, m["keys"]["test"], m["value"], m["stddev"]) for file, run in runs.items()
            for m in run["measurements"]]
    assert sorted(read) == sorted((row["file"], row["test"], float(row["mean"]), float(row["stddev"]))
                                  for row in answers(folder, "measurements"))
    assert (len(runs), len(read)) == (logs, values)


def tables(markdown):
    """{(test, model, column): text}"""
    cells = {}
    for section in markdown.replace("**", "").split("### ")[1:]:
        rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in section.splitlines() if line[:2] == "| "]
        for row in rows[1:]:
            for heading, cell in zip(rows[0][1:], row[1:]):
                cells[re.search(r"pp512|tg128", section)[0], row[0], heading.lower().replace(" ", "_")] = cell
    return cells


def test_published_winner_tables(furlong):
    furlong("import", LOGS / "winners", "--read", "llama-bench", "--name", "{model}__{env}.log")
    ours = tables(furlong("report", "--rows", "model", "--cols", "env", "--tables", "test", "--format", "md").out)
    published = tables((LOGS / "winners/published-tables.md").read_text())
    assert len(published) == 2 * 11 * 6
    ties = 0
    for place, cell in published.items():
        if place[2] != "winner":
            assert ours[place] == cell
            continue
        winner, lead = re.fullmatch(r"🏆 (\S+)(?: \(\+(\d+)%\))?", cell).groups()
        if ours[place].startswith("tie"):
            ties += 1
            assert winner in ours[place] and int(lead) <= 3
        elif lead is None:
            assert ours[place] == f"{winner} (sole finisher)"
        else:
            assert abs(float(re.fullmatch(rf"🏆 {winner} \(\+(.*)%\)", ours[place])[1]) - int(lead)) <= 0.5
    assert ties > 0


def test_the_matrix_is_adopted_and_only_new_cells_run(furlong):
    name = re.compile(
        r"(?P<model>.+?)__(?P<env>.+?)(__hblt(?P<hblt>0))?(__fa(?P<fa>1))?(__longctx(?P<depth>\d+))?\.log"
    )
    found = [name.fullmatch(path.name).groupdict() for path in (LOGS / "matrix").glob("*.log")]
    models, envs = (sorted({keys[axis] for keys in found}) for axis in ("model", "env"))
    furlong.write("bench", "#!/bin/sh\necho \"$@\" >> executions; cat sample.log")
    furlong.write("sample.log", (LOGS / "matrix" / next(
        row["file"] for row in answers("matrix", "status") if row["status"] == "ok")).read_bytes())

    def sweep():
        furlong.campaign(
            matrix={
                "model": models,
                "env": envs,
                "hblt": {"values": [1, 0], "when": {"env": "rocm*"}},
                "depth": sorted({keys["depth"] or "0" for keys in found}),
            },
            compare=["env", "hblt"],
            read="llama-bench",
            run="./bench {model} {env} {depth} {hblt...}",
        )
        return {cell["command"] for cell in furlong("plan", "--pending", "--format", "json").json["cells"]}

    cells, depths = len(sweep()), len({keys["depth"] for keys in found})
    answer = furlong("import", LOGS / "matrix", "--adopt", "furlong.yaml", "--name",
                     "{model}__{env}[__hblt{hblt=1}]__fa1[__longctx{depth=0}].log")
    assert "adopted 612 logs into furlong.results: 562 ok" in answer.err
    without_log = sweep()
    assert len(without_log) == cells - 612
    models.append("new-model")
    envs.append("new-backend")
    new = sweep() - without_log
    assert all("new-" in command for command in new) and len(new) == cells // (len(models) - 1) + depths * len(models)
    furlong("run", status=1)
    assert sorted("./bench " + line for line in furlong.lines("executions")) == sorted(
        command.strip() for command in new | without_log)


def test_the_summary_of_the_matrix(furlong):
    furlong("import", LOGS / "matrix", "--name", "{model}__{env}[__hblt{hblt=1}][__fa{fa=0}][__longctx{depth}].log")

    def summary(*flags):
        found = furlong("summary", "--cols", "env,hblt", "--format", "json", *flags).json
        (effect,) = [each for each in found["effects"] if each["key"] == "hblt"]
        return {tuple(rank["variant"].values()): round(rank["score"], 3) for rank in found["ranking"]}, effect

    scores, effect = summary()
    assert (next(iter(scores)), scores["rocm7.1", "0"], scores["vulkan_radv", "1"]) == (
        ("rocm6_4_4", "0"),
        0.957,
        0.772,
    )
    assert [effect[name] for name in ("from", "to", "pairs", "verdict")] == ["1", "0", 374, None]
    assert round(effect["ratio"], 3) == 1.009 and round(summary("--only", "test=pp512")[1]["ratio"], 3) == 1.022
    best = furlong("summary", "--cols", "env,hblt", "--format", "json").json["best"]
    assert len(best) == 18 and all(
        each["variant"] != {"env": "rocm7.1", "hblt": "1"} for each in best if "Instruct-Q6_K" in each["keys"]["model"])


def test_back_ends_that_ran_at_their_own_batch_size(furlong):
    furlong("import", LOGS / "curves", "--name", "{model}__llama-{backend}__curve-{phase}__fa1__ub{ub}.jsonl")
    words = ["summary", "--cols", "backend", "--by", "model"]
    plain, fair = (furlong(*words, *more, "--format", "json").json for more in ([], ["--best-of", "ub"]))
    scores = {rank["variant"]["backend"]: round(rank["score"], 3) for rank in fair["ranking"]}
    assert (scores["rocm-7.14"], scores["vulkan-radv"]) == (0.944, 0.699)
    assert {(each["outcome"], *each["apart_by"]) for each in plain["outcomes"]} == {(None, "ub")}
    truth = [(each["keys"], each["variant"]) for each in fair["best"]]
    assert len(truth) == 5 and all((each["keys"], each["variant"]) in truth for each in plain["best"])
    assert furlong(*words).out.startswith("No winner in throughput, as ub keeps the rivals apart.")


def test_only_the_back_ends_of_the_second_host_sag(furlong):
    furlong("import", LOGS / "curves", "--name", "{model}__llama-{backend}__curve-{phase}__fa1__ub{ub}.jsonl")
    marked = [run["cell"]["backend"] for run in furlong.runs() for each in run["measurements"] if each["sag"]]
    assert len(marked) == 35 and set(marked) == {"rocm-7.14-pr26592", "vulkan-radv-performance"}
    (warning,) = furlong("summary", "--cols", "backend", "--best-of", "ub", "--format", "json").json["warnings"]
    assert "gather on backend=vulkan-radv-performance and backend=rocm-7.14-pr26592 (35 of 180 results)" in warning


def test_the_batch_sizes_that_their_owner_chose(furlong):
    furlong.campaign("curve.yaml", read={"csv": "stdout", "keys": "depth"})
    furlong("import", LOGS / "calibration", "--read", "curve.yaml", "--name", "{model}__{backend}__ub{ub}.csv")
    chosen = furlong("summary", "--cols", "backend", "--best-of", "ub", "--format", "json").json["chosen"]
    with open(LOGS / "calibration-chosen.csv", newline="") as file:
        owners = sorted(tuple(row.values()) for row in csv.DictReader(file))
    assert len(owners) == 25
    ours = [(each["keys"]["model"], each["variant"]["backend"], each["values"]["ub"]) for each in chosen]
    assert sorted(ours) == owners
