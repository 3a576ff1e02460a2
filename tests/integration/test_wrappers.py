"""Real podman, toolbox and sshd. Only the toolbox sees the campaign's folder."""
import os
import shlex
import shutil
import signal
from pathlib import Path

import components
import pytest
from components import free_ports, namespaces, processes_with
from harness import AWKWARD, FURLONG, RATE, value, values, wait_until

NAP = f"400.{os.getpid()}"  # tells the sleepers of these tests from all others


@pytest.fixture(scope="module")
def podman():
    with components.testbed("podman") as (folder, env):
        yield {"podman": "box"}, env


@pytest.fixture(scope="module")
def ssh(tmp_path_factory):
    with namespaces("-m", setup=f"mount -t tmpfs none {tmp_path_factory.getbasetemp()}") as enter:
        with components.testbed("sshd", free_ports(1), prefix=enter) as (folder, env):
            yield {"ssh": "testhost", "options": f"-F {folder}/ssh_config"}, env


@pytest.fixture(scope="module")
def toolbox():
    with namespaces("-n", "-m", setup="ip link set lo up") as enter:
        with components.testbed("toolbox", prefix=enter) as (folder, env):
            (folder / "bin").mkdir()
            client = shlex.join([*enter, "env", "-C"]) + f' "$PWD" {shutil.which("toolbox")} "$@"'
            (folder / "bin/toolbox").write_text(f"#!/bin/sh\nexec {client}\n")
            (folder / "bin/toolbox").chmod(0o755)
            yield {"toolbox": "tools"}, {**env, "PATH": f"{folder}/bin:{FURLONG.parent}:{os.environ['PATH']}"}


@pytest.fixture(params=["podman", "ssh", "toolbox"])
def inside(request, furlong):
    settings, env = request.getfixturevalue(request.param)
    furlong.env.update(env)
    yield settings
    assert processes_with(NAP) == []


def stdout(furlong, run):
    return (furlong / "furlong.results" / run["logs"] / "stdout.log").read_text()


def test_arguments_environment_and_folder_arrive_intact(furlong, inside):
    furlong.campaign(matrix={"v": AWKWARD}, inside=inside, env={"V": "{v}"}, dir="/etc",
                     run="""sh -c 'printf "%s|%s|%s|%s" $# "$1" "$V" "$PWD"' - {v}""")
    furlong("run")
    assert [stdout(furlong, run) for run in furlong.runs()] == [f"1|{text}|{text}|/etc" for text in AWKWARD]
    assert "furlong-" not in furlong("logs").out


def test_exit_statuses_and_signals_arrive_intact(furlong, inside):
    endings = {"exit 125": (125, None), "exit 255": (255, None), "exit 139": (139, None), "exec nowhere": (127, None),
               "kill -SEGV $$": (None, 11), "kill -KILL $$": (None, 9), "kill 0": (None, 15)}
    furlong.campaign(matrix={"end": list(endings)}, inside=inside, read=RATE, run="cat; echo rate=9; eval {end}")
    furlong("run", status=1)
    assert [(run["exit_code"], run["signal"]) for run in furlong.runs()] == list(endings.values())
    assert furlong.statuses() == ["runtime_error"] * 4 + ["crash"] * 3


def test_much_output_and_a_leftover_and_what_is_recorded(furlong, inside):
    furlong.campaign(inside=inside, read=RATE, metrics={"wall_time": {}},
                     run=f"sleep {NAP} & head -c 1000000 /dev/zero | tr '\\0' x >&2; printf rate=4")
    assert "wall_time includes the start of" in furlong("run").out
    (run,) = furlong.runs()
    assert value(run) == 4 and set(values(run)) == {("rate",), ("wall_time",)}
    assert (furlong / "furlong.results" / run["logs"] / "stderr.log").read_text().endswith("x" * 1000000)
    kind, name = next(iter(inside.items()))
    status = furlong("status").out
    assert f"inside {kind} {name}" in status and "cpu " in status


def test_a_program_below_the_home_folder_inside_is_watched(furlong, inside):
    for rate in [1, 2]:
        script = f"printf '#!/bin/sh\\necho rate={rate}' > ~/furlong-test-program; chmod +x ~/furlong-test-program"
        furlong.campaign("write.yaml", inside=inside, run=script)
        furlong("run", "write.yaml")
        assert value(furlong.one_run(inside=inside, run="$HOME/furlong-test-program", read=RATE)) == rate
    furlong.one_run(inside=inside, run="rm ~/furlong-test-program")


def test_a_timeout_ends_what_ignores_term_and_left_the_session(furlong, inside):
    furlong.campaign(matrix={"n": [1, 2]}, inside=inside, timeout="5s",
                     run=f"test {{n}} = 2 || {{ trap '' TERM; setsid sleep {NAP} & echo begun; wait; }}")
    furlong("run", status=1)
    assert furlong.statuses() == ["timeout", "ok"], "and the container lives on"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_work_inside_ends_with_furlong(furlong, inside, number):
    furlong.campaign(matrix={"nap": [0, NAP]}, inside=inside, run="sleep {nap}")
    process = furlong.start("run")
    wait_until(lambda: any(Path(f"/proc/{pid}/comm").read_text() == "sleep\n" for pid in processes_with(NAP)))
    os.killpg(process.pid, number)
    assert process.wait() == (130 if number == signal.SIGINT else -9)
    assert number == signal.SIGKILL or processes_with(NAP) == []
    wait_until(lambda: processes_with(NAP) == [])
    furlong("run", "--only", "nap=0", "--fresh")


def test_a_missing_container_or_folder_is_one_clear_error(furlong, inside):
    kind = next(iter(inside))
    missing = {**inside, "options": inside["options"] + " -p 1"} if kind == "ssh" else {kind: "missing"}
    furlong.campaign(matrix={"n": {"range": {"from": 1, "to": 40}}}, inside=missing, run="true")
    report = furlong("run", status=1).out
    assert report.count("cannot be used") == 1 and "40 cells" in report
    assert furlong.statuses() == ["setup_error"] * 40
    run = furlong.one_run(1, inside=inside, dir="/nowhere", run="true")
    assert run["status"] == "setup_error" and "cannot enter the folder /nowhere" in run["evidence"]


def test_files_come_back_and_stale_ones_do_not(furlong, inside):
    path = f"/tmp/bed-result-{NAP}.txt"
    furlong.campaign(matrix={"writes": ["true", "false"]}, compare="writes", inside=inside,
                     run=f"mkdir {{out}}/a; echo rate=1 > '{{out}}/a/b c.log'; ! {{writes}} || echo time=2 > {path}",
                     cleanup=f"rm {path}",
                     read=[{**RATE, "from": "{out}/a/{name}.log"}, {"regex": r"time=(?P<time>\d+)", "from": path}])
    furlong("run", status=1)
    fresh, stale = furlong.runs()
    assert (fresh["status"], value(fresh, name="b c"), value(fresh, "time")) == ("ok", 1, 2)
    assert stale["status"] == "incomplete"


def test_a_file_that_is_still_being_written_comes_back(furlong, inside):
    run = furlong.one_run(inside=inside, prepare="while :; do echo 1 >> {out}/a.csv; done &",
                          run="echo rate=1 > {out}/b.log", read={**RATE, "from": "{out}/b.log"})
    assert value(run) == 1


def test_what_a_hook_or_service_starts_lives_as_long_as_it_should(furlong, inside):
    mark = f"/tmp/bed-pid-{NAP}"
    run = furlong.one_run(inside=inside, setup=f"sleep {NAP} & echo $! > {mark}", cleanup=f"rm {mark} {mark}.2",
                          service={"run": f"echo $$ > {mark}.2; exec sleep {NAP}", "ready": f"test -s {mark}.2"},
                          run=f"kill -0 $(cat {mark}) && kill -0 $(cat {mark}.2)")
    assert run["status"] == "ok"


def test_a_changed_program_or_image_makes_runs_out_of_date_and_a_removed_container_does_not(furlong, podman):
    furlong.env.update(podman[1])
    start = "podman run --detach --name own -v $PWD/program:/bin/program {} sleep 2147483647"
    furlong.write("program", "#!/bin/sh\necho rate=1")
    furlong.campaign(matrix={"box": ["own"]}, inside={"podman": "{box}"}, run="program", read=RATE)
    furlong("run", status=1)
    furlong.sh(start.format("localhost/tiny"))
    furlong("run")
    assert "1 done" in furlong("plan").out
    furlong.write("program", "#!/bin/sh\necho rate=2")
    assert "the program changed" in furlong("run").err
    furlong.sh("podman commit --quiet own localhost/upgraded; podman rm --force --time 0 own")
    assert "nothing to run" in furlong("run").err and [value(run) for run in furlong.runs()] == [2]
    furlong.sh(start.format("localhost/upgraded"))
    assert "the image changed" in furlong("plan").out


@pytest.mark.parametrize("hook", ["setup", "prepare"])
def test_a_container_that_a_hook_starts_outlives_the_hook(furlong, podman, hook):
    furlong.env.update(podman[1])
    furlong.sh(f"podman create --name {hook} localhost/tiny sleep 2147483647")
    furlong.campaign(matrix={"n": [1, 2]}, inside={"podman": hook}, run="true",
                     **{hook: {"run": f"sleep {NAP} & podman start {hook}", "inside": ""}})
    furlong("run")
    assert not processes_with(NAP)
    furlong.sh(f"podman exec {hook} true; podman rm --force --time 0 {hook}")


def test_a_container_that_stops_during_a_run_is_not_blamed_on_the_program(furlong, podman):
    furlong.env.update(podman[1])
    furlong.campaign(inside={"podman": "brief"}, run=f"sleep {NAP}", setup={
        "run": "podman run --detach --name brief localhost/tiny sleep 2147483647", "inside": ""})
    process = furlong.start("run")
    wait_until(lambda: processes_with(NAP))
    furlong.sh("podman kill brief")
    assert process.wait() == 1 and furlong.statuses() == ["setup_error"]


def test_a_host_with_a_remote_command_can_be_entered(furlong, ssh):
    settings, env = ssh
    furlong.env.update(env)
    config = Path(settings["options"].removeprefix("-F ")).read_text()
    furlong.write("ssh_config", config + "  RemoteCommand tmux attach\n")
    assert furlong.one_run(inside={**settings, "options": "-F ssh_config"}, run="true")["status"] == "ok"


@pytest.fixture
def distant(furlong, ssh, podman):
    """Gives the `inside` for a container on the host. Only the host is told where podman's store is."""
    variables = shlex.join(f"{name}={text}" for name, text in podman[1].items())
    yield lambda name: [ssh[0], f"env {variables}", {"podman": name}]
    assert processes_with(NAP) == []


def test_arguments_and_facts_hold_through_a_host_and_its_container(furlong, distant):
    furlong.campaign(matrix={"v": AWKWARD}, inside=distant("box"), env={"V": "{v}"}, dir="/etc",
                     run="""sh -c 'printf "%s|%s|%s|%s" $# "$1" "$V" "$PWD"; test ! -e /usr' - {v}""")
    furlong("run")
    assert [stdout(furlong, run) for run in furlong.runs()] == [f"1|{text}|{text}|/etc" for text in AWKWARD]
    (facts,) = furlong("export").json["machines"].values()
    assert (facts["inside"], facts["host"]) == ("podman box on ssh testhost", os.uname().nodename)
    assert len(facts["image"]) == 64 and "Debian" in facts["os"]


def test_a_timeout_leaves_nothing_running_in_a_container_on_a_host(furlong, distant):
    furlong.campaign(matrix={"n": [1, 2]}, inside=distant("box"), timeout="5s",
                     run=f"test {{n}} = 2 || {{ trap '' TERM; setsid sleep {NAP} & echo begun; wait; }}")
    furlong("run", status=1)
    assert furlong.statuses() == ["timeout", "ok"] and stdout(furlong, furlong.runs()[0]) == "begun\n"


def test_a_new_image_on_a_host_makes_runs_out_of_date(furlong, distant, podman):
    def on_host(script):
        furlong.sh(script, env={**furlong.env, **podman[1]})

    on_host("podman run --detach --name far localhost/tiny sleep 2147483647")
    furlong.one_run(inside=distant("far"), run="true")
    assert "1 done" in furlong("plan").out
    on_host("podman commit --quiet far localhost/newer; podman rm --force --time 0 far; "
            "podman run --detach --name far localhost/newer sleep 2147483647")
    assert "the image changed" in furlong("plan").out
    on_host("podman rm --force --time 0 far")
    assert "podman far on ssh testhost cannot be used" in furlong("run", "--fresh", status=1).out


HOG = "x=$(head -c 30000000 /dev/zero | tr '\\0' x)"


def check_a_service_in(furlong, inside):
    mark = f"/tmp/bed-up-{NAP}"
    server = f"trap 'rm {mark}' TERM; ( ({HOG}; touch {mark}; while :; do :; done) &); sleep {NAP} & wait"
    run = furlong.one_run(inside=inside, service={"run": server, "ready": f"test -e {mark}"}, run="sleep 1", warmup=1)
    assert 30e6 < value(run, "service_peak_rss") < 120e6, "it counts the process whose parent has gone"
    assert 0 < value(run, "service_cpu_time") < 2 * value(run, "wall_time") + 5


def test_a_service_has_its_memory_and_cpu_time_there(furlong, inside):
    check_a_service_in(furlong, inside)


def test_so_has_one_in_a_container_on_a_host(furlong, distant):
    check_a_service_in(furlong, distant("box"))
