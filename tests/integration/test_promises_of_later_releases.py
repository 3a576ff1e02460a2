"""The two promises, for what the first release lacked: histories, searches, and kept and adopted runs."""
import json

import pytest
import releases
from harness import RATE
from histories import changes, import_values
from promises import CHANCE, JSON, PROSE, all_breaches, ask, breaches, executions, make, release_beside, start_over
from repository import Repository

STORES = pytest.mark.parametrize("store", ["furlong.history", "git:numbers"])


@pytest.fixture(params=releases.LATER_RELEASES, ids=releases.short)
def old(request, furlong):
    return release_beside(furlong, request.param)


def questions_for(store):
    return [["history", action, "--store", store, "--format", form]
            for action in ("show", "check") for form in ("json", "csv", "text", "html")]


def fill_history(program, store):
    """Points, a moved anchor, an accepted regression and an open one, each with its proof."""
    program.env.update(GIT_AUTHOR_DATE="2020-01-01T00:00:00Z", GIT_COMMITTER_DATE="2020-01-01T00:00:00Z")
    repo = Repository(program)
    repo.campaign(rounds=2, run="echo run >> $EXECUTIONS; echo rate=$(cat program)")
    commits = [repo.commit(speed=speed, note=note, **{".gitignore": "*.history\npublic"})
               for note, speed in enumerate([100, 100, 80, 80, 60])]
    for words, status in [(["backfill", commits[2]], 0), (["anchor", commits[3]], 0), (["check", "--prove"], 1),
                          (["accept", commits[2], "--reason", "checks"], 0), (["record"], 0),
                          (["check", "--prove"], 1)]:
        program("history", *words, "--store", store, status=status)
    return repo, commits


@STORES
def test_a_history_opens_whole_and_goes_on_where_a_release_left_it(old, furlong, store):
    repo, commits = fill_history(old, store)
    questions = questions_for(store)
    then, executed = ask(old, questions), executions(old)
    assert changes(then[0]) == [(commits[2], "accepted", 0.8), (commits[4], "proven", 0.75)]
    assert all_breaches(questions, then, ask(furlong, questions)) == []

    furlong("history", "backfill", "HEAD", "--store", store)
    furlong("history", "check", "--prove", "--store", store, status=1)
    assert executions(furlong) == executed
    repo.commit(speed=61)
    furlong("history", "record", "--store", store)
    (series,) = furlong(*questions[0]).json["series"]
    assert breaches(then[0].json["series"][0]["points"], series["points"][:-1]) == []
    assert (series["points"][-1]["anchor"], round(series["points"][-1]["level"])) == (commits[3], 61)


def test_the_same_commands_give_the_same_history(old, furlong):
    questions, answers = questions_for("furlong.history"), []
    for program in (old, furlong):
        start_over(furlong)
        fill_history(program, "furlong.history")
        answers.append(ask(program, questions))
    assert all_breaches(questions, *answers) == []


def test_what_a_release_imported_is_not_imported_twice(old, furlong):
    values = {"sort": [5.0] * 10 + [5.4] * 10, "find": [1.0] * 20}
    import_values(old, **values)
    questions = questions_for("furlong.history")
    then = ask(old, questions)
    assert "added 0 points" in import_values(furlong, **values).err
    assert all_breaches(questions, then, ask(furlong, questions)) == []


def test_a_point_that_a_release_could_not_push_goes_with_the_next(old, furlong):
    repo = Repository(old)
    repo.campaign(rounds=2)
    repo.commit(speed=100)
    hook = furlong.write("../remote.git/hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    old.refusal("history", "record", "--store", "git:numbers")
    hook.unlink()
    repo.commit(speed=101)
    furlong("history", "record", "--store", "git:numbers")
    furlong.env["FURLONG_CACHE"] += "-of-another"
    (series,) = furlong("history", "show", "--store", "git:numbers", *JSON).json["series"]
    assert [point["value"] for point in series["points"]] == [100, 101]


def test_the_pages_and_exports_of_a_release_are_written_anew(old, furlong):
    old.campaign(run="echo rate=7", read=RATE, metrics={"rate": {"better": "higher"}})
    exports = [f"--export-{form}=times.{form}" for form in ("json", "csv", "markdown", "asciidoc", "orgmode")]
    for program in (old, furlong):
        program("run", "--outdir", "report")
        program("history", "record", "--from", "furlong.results")
        program("history", "show", "--outdir", "site")
        program("time", "-r", "2", "true", *exports)


def tuned(furlong):
    furlong.campaign(matrix={"n": [1, 2, 3, 4]}, run="echo {n} >> $EXECUTIONS; echo rate={n}", read=RATE,
                     metrics={"rate": {"better": "higher"}})
    return [(["tune", "--over", "n", *JSON], 0)]


def kept(furlong):
    furlong.campaign(vars={"remark": "a"}, matrix={"n": [1, 2]}, compare="n", read=RATE,
                     metrics={"rate": {"better": "higher"}}, run="echo {n}{remark} >> $EXECUTIONS; echo rate={n}")
    return [(["run", "--set", "remark=b", *JSON], 0), (["keep"], 0), (["run", *JSON], 0)]


def adopted(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, compare="n", run="echo {n} >> $EXECUTIONS; echo rate={n}", read=RATE,
                     metrics={"rate": {"better": "higher"}})
    furlong.write("logs/1.log", "rate=10\n")
    return [(["import", "logs", "--adopt", "furlong.yaml", "--name", "{n}.log"], 0), (["run", *JSON], 0)]


@pytest.mark.parametrize("scenario", [tuned, kept, adopted], ids=lambda scenario: scenario.__name__)
def test_results_open_whole_count_as_done_and_are_made_alike(old, furlong, scenario):
    questions = [["export", "--all", *JSON], ["report", *JSON], ["summary", *JSON], ["plan", *JSON]]
    steps = scenario(old)
    made = make(old, steps)
    then, executed = ask(old, questions), executions(old)
    assert all_breaches(questions, then, ask(furlong, questions)) == []
    make(furlong, steps[-1:])
    assert executed and executions(furlong) == executed

    start_over(furlong)
    for answer in made:  # warnings tell of the machine's load, among other things
        answer.out = answer.out if not answer.out.startswith("{") else json.dumps(
            {name: part for name, part in answer.json.items() if name != "warnings"})
    assert all_breaches([words for words, _ in steps], made, make(furlong, scenario(furlong)), PROSE | CHANCE) == []


@pytest.mark.parametrize("change, variables, named", [("echo rate=2 > input.txt", {}, "input.txt"),
                                                      ("echo '# new' >> inner.sh", {}, "inner.sh"),
                                                      (":", {"OMP_NUM_THREADS": "3"}, "$OMP_NUM_THREADS")])
def test_runs_stay_current_until_something_that_they_knew_of_changes(old, furlong, change, variables, named):
    furlong.sh("echo 'sh inner.sh' > b.sh; echo 'cat input.txt' > inner.sh; echo rate=1 > input.txt")
    old.one_run(run="sh b.sh", read=RATE)
    furlong.sh("rm -r furlong.results/logs; touch input.txt")
    furlong.env["LC_ALL"] = "C"
    assert "nothing to run" in furlong("run").err
    furlong.sh(change)
    assert f"out of date: {named} changed" in furlong("run", env={**furlong.env, **variables}).err
