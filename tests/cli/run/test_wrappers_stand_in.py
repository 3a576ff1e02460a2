"""Runs behind a wrapper, against stand-ins for the clients that run the work on this machine."""
import signal

import pytest
from harness import AWKWARD, RATE, is_alive, value, wait_until
from stand_ins import Places

# For each wrapper, options and the words that its client must then get.
CLIENTS = {
    "ssh": ("-p 2222", ["-T", "-o", "BatchMode=yes", "-o", "RemoteCommand=none", "-p", "2222", "box", "sh"]),
    "podman": ("--user=me", ["exec", "-i", "--user=me", "box", "sh"]),
    "docker": ("--user=me", ["exec", "-i", "--user=me", "box", "sh"]),
    "toolbox": ("", ["run", "-c", "box", "sh"]),
    "apptainer": ("--nv", ["exec", "--nv", "box", "sh"]),
}


@pytest.fixture
def places(furlong):
    with Places(furlong) as stand_in:
        yield stand_in


def stdout(furlong, run):
    return (furlong / "furlong.results" / run["logs"] / "stdout.log").read_text()


@pytest.mark.parametrize("wrapper", CLIENTS)
def test_each_client_is_called_in_its_own_way(furlong, places, wrapper):
    home = places.add("box")
    options, words = CLIENTS[wrapper]
    run = furlong.one_run(inside={wrapper: "box", "options": options}, run='echo "$HOME $PWD"')
    assert stdout(furlong, run) == f"{home} {furlong.folder}\n"
    assert words in places.calls(wrapper)
    assert furlong("export").json["machines"][run["machine"]]["inside"] == f"{wrapper} box"


def test_arguments_environment_and_folder_arrive_intact(furlong, places):
    places.add("box")
    folder = furlong.write("bob's folder/file", "").parent
    furlong.env.update(SECRET="hunter2", OUTSIDE="stays here")
    furlong.campaign(matrix={"v": AWKWARD}, inside={"ssh": "box"}, env={"V": "{v}", "TOKEN": "${SECRET}"},
                     dir=folder.name, run="""sh -c 'printf "%s|" $# "$1" "$V" "$PWD" "$TOKEN" "$OUTSIDE"' - {v}""")
    furlong("run")
    assert [stdout(furlong, run) for run in furlong.runs()] == [f"1|{v}|{v}|{folder}|hunter2||" for v in AWKWARD]
    assert "furlong-" not in furlong("logs").out and "hunter2" not in str(places.calls("ssh"))


def test_exit_statuses_and_signals_arrive_intact(furlong, places):
    places.add("box")
    endings = {"exit 125": (125, None), "exit 139": (139, None), "exec nowhere": (127, None),
               "kill -KILL $$": (None, 9), "kill 0": (None, 15)}
    furlong.campaign(matrix={"end": list(endings)}, inside={"podman": "box"}, run="cat; eval {end}")
    furlong("run", status=1)
    assert [(run["exit_code"], run["signal"]) for run in furlong.runs()] == list(endings.values())
    assert furlong.statuses() == ["runtime_error"] * 3 + ["crash"] * 2


def test_files_come_back_from_a_host_that_lacks_the_folder_and_stale_ones_do_not(furlong, places):
    home = places.add("box", shares_folder=False)
    places.set("greeting", "Welcome to box\n")
    furlong.campaign(matrix={"writes": ["true", "false"]}, compare="writes", inside={"ssh": "box"},
                     run="echo {out} >> outs; mkdir {out}/a; echo rate=1 > '{out}/a/b c.log'; "
                         "! {writes} || echo time=2 > result.txt",
                     read=[{**RATE, "from": "{out}/a/{name}.log"}, {"regex": r"time=(?P<time>\d+)",
                                                                    "from": "result.txt"}])
    furlong("run", status=1)
    fresh, stale = furlong.runs()
    assert (fresh["status"], value(fresh, name="b c"), value(fresh, "time")) == ("ok", 1, 2)
    assert stale["status"] == "incomplete" and not (furlong / "result.txt").exists()
    outs = (home / "outs").read_text().split()
    assert len(outs) == 2 and not any("furlong.results" in out or (home / out).exists() for out in outs)


def test_a_file_that_grows_on_another_disk_is_refused(furlong, places):
    places.add("box", shares_folder=False)
    furlong.campaign(matrix={"n": [1, 2]}, inside={"ssh": "box"}, run="echo rate={n} >> all",
                     read={**RATE, "from": "all"})
    furlong("run", status=1)
    first, second = furlong.runs()
    assert (first["status"], second["status"]) == ("ok", "incomplete") and "write to {out}" in second["evidence"]


def test_a_timeout_ends_the_work_inside(furlong, places):
    """On a busy machine the time may be up before the command has begun, so it is raised until it has."""
    places.add("box")
    for seconds in (0.5, 3, 20):
        run = furlong.one_run(1, inside={"ssh": "box"}, timeout=f"{seconds}s",
                              run="setsid sleep 400 & echo $! > pid; wait")
        assert run["status"] == "timeout"
        if furlong.lines("pid"):
            break
    assert not is_alive(int(furlong.lines("pid")[0]))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_work_inside_ends_with_furlong(furlong, places, number):
    places.add("box")
    furlong.campaign(inside={"podman": "box"}, run="echo $$ > pid; exec sleep 400")
    process = furlong.start("run")
    pid = furlong.pid_in("pid")
    process.send_signal(number)
    assert process.wait() == (130 if number == signal.SIGINT else -9)
    assert number == signal.SIGKILL or not is_alive(pid)
    wait_until(lambda: not is_alive(pid))


def test_what_setup_starts_lives_until_cleanup_and_a_runs_leftover_does_not(furlong, places):
    places.add("box")
    furlong.one_run(inside={"podman": "box"}, setup="sleep 400 & echo $! > server",
                    run="sleep 400 & echo $! > leftover; kill -0 $(cat server)")
    assert not is_alive(furlong.pid_in("server")) and not is_alive(furlong.pid_in("leftover"))


@pytest.mark.parametrize("wrapper, advice, complaint", [
    ("ssh", "'ssh box true' must work", "Could not resolve"), ("podman", "'podman ps'", "no such container")])
def test_a_failed_probe_is_one_clear_error_and_its_cells_run_once_it_works(furlong, places, wrapper, advice, complaint):
    furlong.campaign(matrix={"n": [1, 2, 3]}, inside={wrapper: "box"}, run="true")
    report = furlong("run", status=1).out
    assert report.count("cannot be used") == 1 and advice in report and complaint in report
    assert furlong.statuses() == ["setup_error"] * 3
    places.add("box")
    furlong("run")
    assert furlong.statuses() == ["ok"] * 3


def test_a_folder_that_is_missing_inside_is_not_blamed_on_the_program(furlong, places):
    places.add("box")
    run = furlong.one_run(1, inside={"podman": "box"}, dir="/nowhere", run="true")
    assert run["status"] == "setup_error" and "cannot enter the folder /nowhere" in run["evidence"]


def test_a_changed_program_or_image_makes_runs_out_of_date_and_a_removed_container_does_not(furlong, places):
    program = places.add("box") / "bin/program"
    furlong.write(program, "#!/bin/sh\necho rate=1")
    assert value(furlong.one_run(inside={"podman": "box"}, run="program", read=RATE)) == 1
    furlong.write(program, "#!/bin/sh\necho rate=2")
    assert "the program changed" in furlong("run").err
    places.set("places/box/image", "sha256:2")
    assert "the image changed" in furlong("plan").out
    places.set("places/box/image", "sha256:1")
    places.remove("box")
    assert "nothing to run" in furlong("run").err and [value(run) for run in furlong.runs()] == [2]


@pytest.mark.parametrize("rounds, prepare", [(1, None), (2, None), (2, "true")])
def test_cells_run_again_once_a_container_that_died_is_back(furlong, places, rounds, prepare):
    home = places.add("box")
    furlong.campaign(matrix={"n": [1, 2, 3]}, inside={"podman": "box"}, rounds=rounds, prepare=prepare,
                     run=f"if test {{n}}-{{round}} = 1-{rounds} && mkdir died; then rm -r {home}; fi")
    furlong("run", status=1)
    assert furlong.statuses()[:rounds] == ["ok"] * rounds and "setup_error" in furlong.statuses()
    furlong("run", status=1)
    places.add("box")
    assert furlong("plan").out.count("to run") >= 2
    furlong("run")
    assert furlong.statuses() == ["ok"] * 3 * rounds


def test_only_the_rounds_that_a_dead_container_spoilt_are_repeated(furlong, places):
    home = places.add("box")
    furlong.campaign(inside={"podman": "box"}, rounds=3, run=f"echo {{round}} >> seen; ! mkdir died || rm -r {home}")
    furlong("run", status=1)
    furlong("run", status=1)
    places.add("box")
    furlong("run")
    assert furlong.statuses() == ["ok"] * 3 and furlong.lines("seen") == ["1", "2", "3"]


def test_a_file_that_grows_behind_a_wrapper_gives_no_earlier_numbers(furlong, places):
    home = places.add("box")
    (home / "all").write_text("rate=999\n")
    run = furlong.one_run(inside={"ssh": "box"}, run=f"echo rate=1 >> {home}/all", read={**RATE, "from": f"{home}/all"})
    assert value(run) == 1


def test_a_list_of_wrappers_is_entered_from_the_outside_in(furlong, places):
    places.add("host")
    places.add("box")
    furlong.campaign(matrix={"v": AWKWARD, "box": ["box"]}, run='printf "%s|" {v} "$V" "$HOME" "$(nice)"',
                     inside=[{"ssh": "host"}, places.clients(), {"toolbox": "{box}"}, "env -u V nice -n 19"],
                     env={"V": "{v}"})
    places.set("greeting", "Welcome\n")
    furlong("run")
    assert [stdout(furlong, run) for run in furlong.runs()] == [
        f"Welcome\n{text}|{text}|{places.folder}/places/box|19|" for text in AWKWARD]
    assert "toolbox box on ssh host" in furlong("status").out and "7 done" in furlong("plan").out
    places.set("places/box/image", "sha256:2")
    assert "the image changed" in furlong("plan").out


@pytest.mark.parametrize("missing, message", [("host", "ssh host cannot be used; 'ssh host true' must work"),
                                              ("box", "podman box on ssh host cannot be used; 'podman ps' must")])
def test_the_layer_that_cannot_be_entered_is_named(furlong, places, missing, message):
    places.add("box" if missing == "host" else "host")
    run = furlong.one_run(1, inside=[{"ssh": "host"}, places.clients(), {"podman": "box"}], run="true")
    assert run["evidence"].startswith(message)


@pytest.mark.parametrize("inside, message", [({"ssh": "host", "podman": "box"}, "a list with the outermost first"),
                                             (["nice", "taskset -c 0"], "write them as one line"),
                                             ([{"ssh": "host"}, None], "each entry of 'inside' is a wrapper")])
def test_layers_whose_order_or_meaning_is_unclear_are_refused(furlong, inside, message):
    furlong.campaign(inside=inside, run="true")
    assert message in furlong.refusal("run")
