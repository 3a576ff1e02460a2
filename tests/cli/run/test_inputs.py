"""Whatever a run used puts it out of date when it changes, and nothing else does."""
import os
import tempfile

import pytest
from harness import RATE, SPREAD, value, wait_until

PYTHON = "/usr/bin/python3"
SHOW = "echo rate=$(cat {})"


def rates(furlong):
    return [value(run) for run in furlong.runs()]


def moves(furlong, change, named, to=2):
    furlong("run")
    assert rates(furlong) == [1] and "nothing to run" in furlong("run").err
    furlong.sh(change) if isinstance(change, str) else furlong.env.update(change)
    assert named in furlong("plan").out.splitlines()[0]
    furlong("run")
    assert rates(furlong) == [to] and "nothing to run" in furlong("run").err


def is_done(furlong, **options):
    return furlong("plan", **options).out.endswith(" 0 to run\n")


@pytest.mark.parametrize("before, run, change, named", [
    ("echo rate=1 > input.txt", "cat input.txt", "echo rate=2 > input.txt", "input.txt changed"),
    ("echo 1 > c.json", "n=c; " + SHOW.format("$n.json"), "echo 2 > c.json", "c.json changed"),
    ("echo 1 > ../far", SHOW.format("../f?r"), "echo 2 > ../far", "far changed"),
    (":", "if [ -e fast ]; then echo rate=2; else echo rate=1; fi", "touch fast", "fast changed"),
    ("touch slow", "if [ -e slow ]; then echo rate=1; else echo rate=2; fi", "rm slow", "slow changed"),
    ("mkdir slow", "if [ -d slow ]; then echo rate=1; else echo rate=2; fi", "rmdir slow", "slow changed"),
    ("mkdir d; touch d/a.txt", "set -- d/*.txt; echo rate=$#", "touch d/b.txt", "d/ changed"),
    ("touch a.txt", "set -- *.txt; : >> log; echo rate=$#", "touch b.txt", "./ changed"),
    ("mkdir -p d/a; touch d/a/x", "echo rate=$(find d -type f | wc -l)", "mkdir d/1.0; touch d/1.0/y", "d/ changed"),
    ("mkdir a b; echo 1 > a/n; echo 2 > b/n; ln -s a now", SHOW.format("$(realpath now)/n"), "ln -sfn b now", "now"),
    ("echo 1 > n", "ln -sf n link; " + SHOW.format("link"), "echo 2 > n", "n changed"),
    ("echo 1 > n", "touch n; " + SHOW.format("n"), "echo 2 > n", "n changed"),
    ("mkdir -p x/y; ln -s x/y l; echo 1 > x/n", SHOW.format("l/../n"), "echo 2 > x/n", "x/n changed"),
    ("sqlite3 d 'CREATE TABLE t AS SELECT 1 AS n'", "echo rate=$(sqlite3 d 'SELECT n FROM t')",
     "sqlite3 d 'UPDATE t SET n = 2'", "d changed"),
    ("cp /bin/echo say; echo \"#!$PWD/say rate=1\" > b; chmod +x b", "./b",
     "printf '#!/bin/sh\\necho rate=2' > new; chmod +x new; mv new say", "say changed"),
], ids=lambda text: text[:24])
def test_a_change_to_a_file_is_measured(anyone, before, run, change, named):
    anyone.sh(before)
    anyone.campaign(run=run, read=RATE)
    moves(anyone, change, named)


@pytest.mark.parametrize("before, program, change, named", [
    ("echo 'n = 1' > m.py", "from m import n", "echo 'n = 2  # new' > m.py", "m.py changed"),
    (":", "try:\n from fast import n\nexcept ImportError:\n n = 1", "echo 'n = 2' > fast.py", "./ changed"),
    (":", "import colorsys; n = getattr(colorsys, 'n', 1)", "echo 'n = 2' > colorsys.py", "./ changed"),
    ("mkdir d; touch d/a", "import pathlib; n = len(list(pathlib.Path('d').glob('*')))", "touch d/b", "d/ changed"),
    ("touch a.csv", "import pathlib; n = len(list(pathlib.Path().glob('*.csv')))", "touch b.csv", "./ changed"),
    ("mkdir ../lib; echo 'n = 1' > ../lib/m.py; echo $PWD/../lib > $(echo venv/lib/*/site-packages)/e.pth",
     "from m import n", "echo 'n = 2  # new' > ../lib/m.py", "lib/m.py changed"),
], ids=lambda text: text[:24])
def test_a_change_to_what_python_could_import_is_measured(anyone, before, program, change, named):
    anyone.env.pop("PYTHONDONTWRITEBYTECODE", None)
    anyone.write("b.py", program + "\nprint(f'rate={n}')\n")
    anyone.sh(f"{PYTHON} -m venv --without-pip venv; {before}; venv/bin/python b.py")
    anyone.campaign(run="venv/bin/python b.py", read=RATE)
    anyone("run")
    anyone.sh("echo 1 > README; echo 1 > notes.txt; echo 1 > plot_results.py; rm -rf __pycache__")
    moves(anyone, change, named)


def test_a_library_of_the_system_is_an_input(anyone):
    def library(rate):
        return f"echo 'int rate(void) {{ return {rate}; }}' | cc -shared -fPIC -xc -o {place}/librate.so -"

    with tempfile.TemporaryDirectory(dir="/dev/shm") as place:
        os.chmod(place, 0o777)
        anyone.write("main.c", '#include <stdio.h>\nint rate(void);\nint main(void) { printf("rate=%d\\n", rate()); }')
        anyone.sh(f"{library(1)}; cc -o bench main.c -L{place} -lrate -Wl,-rpath,{place}")
        anyone.campaign(run="./bench", read=RATE)
        moves(anyone, library(2), "librate.so changed")
    (cell,) = anyone("plan", "--verbose", "--format", "json").json["cells"]
    assert any("libc.so" in name for name in cell["watched"])


def test_a_large_file_is_known_by_its_content(anyone):
    def model(rate):
        return f"echo rate={rate} > new; truncate -s 33M new; touch -d 2020-01-01 new; mv new model.bin"

    anyone.sh(model(1))
    anyone.campaign(matrix={"m": {"files": "*.bin"}}, run="head -n 1 {m}", read=RATE)
    moves(anyone, model(2), "model.bin changed")
    anyone.sh(model(2))
    assert is_done(anyone)


def test_a_model_that_made_room_keeps_its_result_until_the_program_changes(anyone):
    anyone.sh("mkdir m; echo 1 > m/a; echo 2 > m/b; echo 3 > large; truncate -s 33M large")
    anyone.write("b.sh", "echo rate=$(head -n 1 $1)")
    anyone.campaign(read=RATE, benchmarks={"files": {"matrix": {"m": {"files": "m/*"}}, "run": "sh b.sh {m}"},
                                           "named": {"run": "sh b.sh large"}})
    anyone("run")
    anyone.sh("rm m/a large")
    assert "nothing to run" in anyone("run").err and sorted(rates(anyone)) == [1, 2, 3]
    anyone.write("b.sh", "echo rate=9")
    anyone("run")
    assert rates(anyone) == [9, 9]


@pytest.mark.parametrize("run, name", [("echo rate=$THREADS", "THREADS"), ("sh b.sh", "RAYON_NUM_THREADS"),
                                       ("sh b.sh", "APP_SIZE")])
@pytest.mark.parametrize("was_set", [False, True])
def test_a_change_to_a_variable_is_measured(anyone, run, name, was_set):
    anyone.write("b.sh", 'rest=SIZE; echo rate=$(printenv RAYON_NUM_THREADS "APP_$rest" | grep . || echo 1)')
    anyone.campaign(run=run.replace("$THREADS", "$(printenv THREADS || echo 1)"), read=RATE)
    anyone.env.update({name: "1"} if was_set else {})
    moves(anyone, {name: "0000002"}, f"${name} changed")
    assert b"0000002\0" not in (anyone / "furlong.results/furlong.db").read_bytes().replace(b"rate=0000002", b"")


def test_an_archive_may_hide_the_name_of_any_variable(furlong):
    furlong.write("app/__main__.py", "import os\nprint('rate=' + os.environ.get('KNOB', '1'))\n" + "#" * 999)
    furlong.sh(f"{PYTHON} -m zipapp -c app; rm -r app")
    furlong.campaign(run=f"{PYTHON} app.pyz", read=RATE)
    moves(furlong, {"KNOB": "2"}, "$KNOB changed")


@pytest.mark.parametrize("run", ["sh b.sh", "tool"])
def test_the_path_counts_through_the_programs_that_it_finds(anyone, run):
    for rate in (1, 2):
        anyone.write(f"../v{rate}/tool", f"#!/bin/sh\necho rate={rate}\n")
    anyone.write("b.sh", "tool")
    anyone.campaign(run=run, read=RATE)
    anyone.env["PATH"] += f":{anyone.folder.parent}/v1"
    moves(anyone, {"PATH": f"{anyone.folder.parent}/v2:{anyone.env['PATH']}"}, "changed")


@pytest.mark.parametrize("settings", [
    {"setup": "cp n made"}, {"prepare": "cp n made"}, {"build": "cp n made"},
    {"service": {"run": "cp n new; mv new made; exec sleep 400", "ready": "test -e made"}, "cleanup": "rm made"},
], ids=lambda settings: next(iter(settings)))
def test_what_is_made_for_a_run_follows_its_source(anyone, settings):
    anyone.write("n", "1")
    anyone.campaign(run=SHOW.format("made"), read=RATE, **settings)
    anyone("run")
    assert "nothing to run" in anyone("run").err
    anyone.write("n", "2")
    anyone("run")
    assert rates(anyone) == [2]


@pytest.mark.parametrize("test", ["-e d/n", "-d d"])
def test_an_edit_of_what_a_hook_makes_only_if_it_is_missing_is_measured(anyone, test):
    anyone.campaign(setup=f"[ {test} ] || {{ mkdir d; echo 1 > d/n; }}", run=SHOW.format("d/n"), read=RATE)
    moves(anyone, "echo 2 > d/n", "d/n changed")


@pytest.mark.parametrize("hook", ["setup", "prepare"])
def test_what_a_hook_copies_anew_for_each_cell_repeats_nothing(furlong, hook):
    furlong.sh("echo 1 > 1; echo 2 > 2")
    furlong.campaign(matrix={"n": [1, 2]}, run=SHOW.format("now"), read=RATE, rounds=2, **{hook: "cp {n} now"})
    assert "warning" not in furlong("run").err and is_done(furlong)


def test_a_file_for_each_round_is_an_input(furlong):
    furlong.sh("for n in 1 2 3; do echo 1 > in$n.txt; done; echo 'echo rate=$(cat in$1.txt)' > b.sh")
    furlong.campaign(run="sh b.sh {round}", rounds=3, read=RATE)
    furlong("run")
    furlong.write("in3.txt", "2")
    furlong("run")
    assert sorted(rates(furlong)) == [1, 1, 2]


def test_harmless_changes_repeat_nothing(anyone):
    anyone.write("b.sh", """
        date >> bench.log; mkdir -p out .cache; echo $(($(cat count 2> /dev/null || echo 0) + 1)) > count
        [ -e .cache/table ] || echo rate=1 > .cache/table; t=$(mktemp); cat /proc/uptime input.bin > $t; rm $t
        git rev-parse HEAD > out/commit; id -un; stat README furlong.yaml; cat .cache/table""")
    commit = "git add README; git -c user.name=a -c user.email=a@localhost commit -qm One"
    anyone.sh(f"git init -q; echo 1 > README; {commit}")
    anyone.campaign(matrix={"n": [1, 2]}, setup="head -c 9 /dev/urandom > input.bin", cleanup="rm input.bin",
                    run="sh b.sh {n}", read=RATE, rounds=2)
    assert "warning" not in anyone("run").err
    anyone.sh(f"echo 2 > README; {commit}; echo true > plot.sh; rm -r bench.log out .cache; touch b.sh; sh b.sh || :")
    anyone.sh("echo '# A comment.' >> furlong.yaml")
    anyone.env.update(TERM="screen", SSH_TTY="pts/9", GITHUB_RUN_ID="7", SLURM_JOB_ID="7", ZZZ_UNREAD="1",
                      GIT_API_TOKEN="madeup-7f3a9c2e51d84b60", PATH=f"/opt/editor/bin:{anyone.env['PATH']}")
    assert is_done(anyone) and "older" not in anyone("report").out
    anyone.sh("cp -r . ../copy")
    assert is_done(anyone, cwd=anyone.folder.parent / "copy")


def test_an_edit_while_a_hook_runs_is_no_product(anyone):
    anyone.sh("echo 'sh inner.sh' > outer.sh; echo 'echo rate=1' > inner.sh; mkfifo gate")
    anyone.campaign(matrix={"n": [1, 2]}, run="sh outer.sh", read=RATE,
                    prepare="if [ {n} = 2 ] && mkdir waiting; then read line < gate; fi")
    process = anyone.start("run")
    wait_until((anyone / "waiting").exists)
    anyone.sh("echo 'echo rate=2' > inner.sh; echo > gate")
    assert process.wait() == 0 and rates(anyone) == [2, 2]
    anyone.write("inner.sh", "echo rate=3")
    anyone("run")
    assert rates(anyone) == [3, 3]


def test_an_input_that_never_rests_is_refused_with_the_mend(anyone):
    anyone.sh("echo 0 > n; mkfifo asked answered")
    run = SHOW.format("n") + "; echo > asked; read line < answered"
    editor = anyone.start("-c", "while read line < asked; do echo >> n; echo > answered; done", program="sh")
    anyone.campaign(run=run, read=RATE)
    assert "n keeps changing" in anyone.refusal("run") and editor.poll() is None
    anyone.campaign(run=run, read=RATE, depends=["!n"])
    anyone("run")
    assert is_done(anyone) and "older" not in anyone("report").out


@pytest.mark.parametrize("settings, file", [({"run": "sh b.sh"}, "b.sh"),
                                            ({"run": "sh made", "build": "cp b.sh made"}, "b.sh"),
                                            ({"run": "sh b.sh", "depends": ["data"]}, "data/unread")], ids=str)
def test_a_report_marks_what_is_out_of_date(anyone, settings, file):
    anyone.sh("echo 'echo rate=111' > b.sh; mkdir data; touch data/unread")
    anyone.one_run(read=RATE, **settings)
    anyone.sh(f"echo '# new' >> {file}")
    answer = anyone("report")
    assert "older" in answer.out and "111" in answer.out and f"{file} changed" in answer.err
    assert "111" not in anyone("report", "--format", "csv").out


def test_an_old_number_never_meets_a_new_one(anyone):
    settings = {"run": "echo rate=$(($(cat n) * {v})) ± 1", "read": SPREAD, "compare": "v"}
    anyone.write("n", "100")
    anyone.one_run(matrix={"v": [2]}, **settings)
    anyone.write("n", "1000")
    anyone.campaign(matrix={"v": [2, 1]}, **settings)
    anyone("run")
    assert sorted(rates(anyone)) == [1000, 2000]


def test_a_search_is_made_again_on_new_data(anyone):
    anyone.campaign(matrix={"n": [1, 2, 3]}, run="sed -n {n}p costs", read={"regex": "(?P<time>.+)"})
    for costs, best in [("10 20 30", "1"), ("30 20 10", "3")]:
        anyone.sh(f"printf '%s ms\\n' {costs} > costs")
        assert anyone("tune", "--over", "n", "--format", "json").json["results"][0]["best"] == {"n": best}


def test_keep_lists_every_change_that_it_overrules(anyone):
    names = [f"part{n}.sh" for n in range(5)]
    anyone.sh("touch " + " ".join(names) + "; echo 'for f in part?.sh; do sh $f; done; echo rate=1 $KNOB' > b.sh")
    anyone.one_run(run="sh b.sh", read=RATE)
    anyone.sh("for f in *.sh; do echo '# new' >> $f; done")
    anyone.env["KNOB"] = "1"
    told = anyone("keep").out
    assert all(f"changed: {name}\n" in told for name in [*names, "b.sh", "$KNOB"]) and is_done(anyone)


def test_keep_takes_only_the_runs_of_the_last_value_of_a_variable(furlong):
    furlong.campaign(run="echo rate=$KNOB", read=RATE)
    for knob in "12":
        furlong("run", env={**furlong.env, "KNOB": knob})
    furlong("keep", env={**furlong.env, "KNOB": "3"})
    assert rates(furlong) == [2]


def test_keep_follows_a_file_into_a_list(anyone):
    anyone.write("a.gguf", "a")
    anyone.one_run(matrix={"m": {"files": "*.gguf"}}, run="echo {m} rate=1", read=RATE)
    anyone.campaign(matrix={"m": [{"name": "first", "value": str(anyone / "a.gguf")}]},
                    run="echo {m} rate=1", read=RATE)
    assert "kept 1 run" in anyone("keep").out and is_done(anyone)


def test_an_adopted_log_knows_what_its_command_and_its_scripts_name(anyone):
    anyone.sh("echo 'sh inner.sh' > outer.sh; echo 'echo rate=1' > inner.sh; mkdir old; sh outer.sh > old/a.log")
    anyone.campaign(matrix={"m": ["a"]}, run="sh outer.sh {m}", read=RATE)
    anyone("import", "old", "--adopt", "furlong.yaml", "--name", "{m}.log")
    assert is_done(anyone)
    anyone.write("inner.sh", "echo rate=2")
    anyone("run")
    assert rates(anyone) == [2]


def test_without_its_logs_a_run_follows_a_new_reader_but_not_a_new_threshold(anyone):
    run = "echo rate=1 speed=2"
    anyone.one_run(run=run, read=RATE, metrics={"rate": {"threshold": "1%"}})
    anyone.sh("rm -r furlong.results/logs")
    anyone.campaign(run=run, read=RATE, metrics={"rate": {"threshold": "5%"}})
    assert is_done(anyone)
    assert value(anyone.one_run(run=run, read={"regex": r"speed=(?P<rate>\d)"})) == 2


@pytest.mark.parametrize("depends", ["data", "data/**"])
def test_depends_visits_each_real_folder_once(anyone, depends):
    anyone.sh("mkdir -p data/{1..12}; touch data/7/n; for a in {1..12}; do ln -s ../{1..12} data/$a; done")
    anyone.one_run(run="true", depends=[depends])
    anyone.write("data/7/n", "2")
    assert "(data/7/n)" in anyone("plan").out


def test_a_folder_is_the_image_of_apptainer(anyone):
    anyone.write("../bin/apptainer", '#!/bin/sh\nexport ROOT=$PWD/$2; shift 2; exec "$@"\n')
    anyone.write("../bin/bench", "#!/bin/sh\necho rate=$(cat $ROOT/rate)\n")
    anyone.sh("mkdir image; echo 1 > image/rate; ln -s /proc image/proc")
    anyone.env["PATH"] = f"{anyone.folder.parent}/bin:{anyone.env['PATH']}"
    anyone.campaign(inside={"apptainer": "image"}, run="bench", read=RATE)
    moves(anyone, "echo 2 > image/rate", "image image changed")
