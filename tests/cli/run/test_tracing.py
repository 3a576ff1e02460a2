"""Tracing slows no stored run, and breaks no command."""
import os
import shutil
import socket
import threading

import pytest
from harness import RATE, is_alive, value, wait_until

# Tells whether the process is under a filter more than the tests themselves are.
FILTERS = "$(sed -n 's/^Seccomp_filters:.//p' /proc/{}/status)"
TRACED = f"$(({FILTERS.format('$$')} - {FILTERS.format(os.getpid())}))"
MANY_OPENS = "for n in $(seq 5000); do : < furlong.yaml; done"
TWO_CORES = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="-j needs two cores")


def rates(furlong):
    return [value(run) for run in furlong.runs()]


@pytest.mark.parametrize("settings, traced", [({"rounds": 2}, "100"), ({"rounds": 2, "warmup": 1}, "100"),
                                              ({"rounds": 1, "measure": "cpu", "warmup": 0}, "10")], ids=str)
def test_a_run_that_tracing_slowed_was_the_warm_up(anyone, settings, traced):
    anyone.campaign(run=f"{MANY_OPENS}; echo {TRACED} >> traced; echo rate={TRACED}", read=RATE, **settings)
    anyone("run")
    assert "".join(anyone.lines("traced")) == traced and set(rates(anyone)) == {0}
    assert len(anyone.runs("--all")) == settings["rounds"]


def test_a_command_that_does_little_but_print_its_numbers_is_made_once(anyone):
    anyone.one_run(run="echo >> made; echo rate=1", read=RATE)
    assert len(anyone.lines("made")) == 1


def test_a_failure_is_not_made_again_for_having_been_traced(furlong):
    furlong.one_run(run=f"{MANY_OPENS}; echo >> made; false", status=1)
    assert len(furlong.lines("made")) == 1


@pytest.mark.parametrize("settings", [{"run": "./ticking"}, {"setup": "./ticking", "run": "true"}], ids=str)
def test_a_call_that_a_signal_fails_only_under_the_tracer_fails_no_command(furlong, settings):
    furlong.write("ticking.c", """
        #include <signal.h>
        #include <sys/time.h>
        #include <unistd.h>
        static void tick(int number) {}
        int main(void) {
          int failures = 0;
          sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, 0);
          setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, 0);
          for (int i = 0; i < 20000; ++i) failures += access("ticking.c", F_OK) != 0;
          setitimer(ITIMER_REAL, &(struct itimerval){0}, 0);
          return access("ticking.c", F_OK) != 0 || failures >= 5;
        }""")
    furlong.sh("cc -o ticking ticking.c")
    assert furlong.one_run(**settings)["status"] == "ok"


@pytest.mark.parametrize("starter", ["service", "setup", "prepare"])
def test_a_server_that_tracing_slows_is_started_again_without(anyone, starter):
    anyone.sh("mkfifo asked answered; echo 1 > data")
    anyone.write("server.sh", f"while read line < asked; do {MANY_OPENS}; echo $(cat data){TRACED} > answered; done")
    settings = {"service": {"run": "sh server.sh"}} if starter == "service" else {starter: "sh server.sh &"}
    anyone.campaign(run="echo > asked; echo rate=$(cat answered)", read=RATE, rounds=2, **settings)
    anyone("run")
    assert rates(anyone) == [10, 10]
    anyone.write("data", "2")
    assert "data changed" in anyone("plan").out


def test_what_a_server_saves_at_its_end_is_no_input(anyone):
    anyone.write("dump", "0\n")
    anyone.write("server.sh", "n=$(cat dump); trap 'echo $((n + 1)) > dump; exit' TERM; touch up; sleep 400 & wait")
    anyone.campaign(service={"run": "sh server.sh", "ready": "rm up"}, run="echo rate=1", read=RATE, rounds=2)
    assert "warning" not in anyone("run").err
    assert anyone.lines("dump") != ["0"] and "nothing to run" in anyone("run").err


def test_what_a_running_daemon_writes_for_each_run_is_no_input(furlong):
    def serve():
        for count in range(3):
            with server.accept()[0] as client:
                furlong.write("answer", f"rate={count}")
                client.send(b"!")

    furlong.write("ask.py", """
        import socket
        socket.create_connection(("127.0.0.1", int(open("port").read()))).recv(1)
        print(open("ans" + "wer").read())""")
    furlong.campaign(matrix={"n": [1, 2, 3]}, run="/usr/bin/python3 -IS ask.py {n} named", read=RATE)
    furlong.write("named", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        furlong.write("port", str(server.getsockname()[1]))
        daemon = threading.Thread(target=serve)
        daemon.start()
        furlong("run")
        daemon.join()
    assert rates(furlong) == [0, 1, 2] and "nothing to run" in furlong("run").err
    furlong.write("named", "2")
    assert "named changed" in furlong("plan").out


@pytest.fixture
def as_root(nobody, program_for_all):
    """A set-uid program that prints rate=0 only with its privileges."""
    program = shutil.copy("/usr/bin/id", program_for_all.parent / f"id-{os.getpid()}")
    program.chmod(0o4755)
    nobody.write("root.sh", f"echo rate=$({program} -u)")
    yield program
    program.unlink()


@pytest.mark.parametrize("settings", [
    {"run": "sh root.sh"}, {"prepare": "sh root.sh > made"}, {"setup": "sh root.sh > made"},
    {"build": "sh root.sh > made"},
    {"service": {"run": "sh root.sh > new; mv new made; exec sleep 400", "ready": "test -e made"}},
], ids=lambda settings: next(iter(settings)))
def test_a_set_uid_program_keeps_its_privileges(nobody, as_root, settings):
    nobody.campaign(**{"run": "cat made", "read": RATE, "rounds": 2, **settings})
    nobody("run")
    assert rates(nobody) == [0, 0]
    nobody.write("root.sh", "echo rate=5")
    nobody.sh("rm -f made")
    nobody("run")
    assert rates(nobody) == [5, 5]


def test_a_hook_that_names_a_set_uid_program_is_made_once(nobody, as_root):
    nobody.one_run(prepare=f"echo >> made; {as_root} -u > user", run="echo rate=$(cat user)", read=RATE)
    assert len(nobody.lines("made")) == 1 and rates(nobody) == [0]


def test_what_an_untraced_hook_makes_for_each_run_is_no_input(nobody, as_root):
    nobody.write("make.sh", "n=ma; date +%N > ${n}de")
    nobody.write("b.sh", "n=ma; echo rate=$(cat ${n}de)")
    nobody.campaign(prepare=f"{as_root}; sh make.sh", run="sleep 0.15; sh b.sh", read=RATE, rounds=3)
    assert "warning" not in nobody("run").err and "nothing to run" in nobody("run").err


def test_a_spared_daemon_that_stays_busy_holds_up_no_run(furlong):
    furlong.sh("cp /bin/sh conmon; touch goes-on")
    try:
        run = furlong.one_run(setup="./conmon -c 'while [ -e goes-on ]; do :; done' &", run="sleep 0.1")
    finally:
        (furlong / "goes-on").unlink()
    assert run["status"] == "ok"


def test_furlong_inside_furlong_goes_by_the_fixed_rule_and_says_so(anyone):
    anyone.sh("echo 'echo rate=$(cat n)' > b.sh; echo 1 > n")
    anyone.campaign("inner.yaml", run="sh b.sh", read=RATE)
    anyone.campaign(run="true", setup="furlong run inner.yaml; echo 2 > n; furlong plan inner.yaml > plan\n"
                                      "furlong run inner.yaml")
    anyone("run")
    plan = " ".join(anyone.lines("plan"))
    assert "to run again: n changed" in plan and "another program traces furlong" in plan
    assert [value(run) for run in anyone.runs("inner.results")] == [2]


def test_a_spared_daemon_can_open_files_after_furlong_has_gone(anyone):
    anyone.sh("cp /bin/sh conmon; mkfifo gate; echo kept > n")
    anyone.one_run(setup="./conmon -c 'echo $$ > pid; read line < gate; cat n > seen' &\nuntil [ -s pid ]; do :; done",
                   run="echo rate=1", read=RATE)
    daemon = anyone.pid_in("pid")
    anyone.sh("echo > gate")
    wait_until(lambda: not is_alive(daemon))
    assert anyone.lines("seen") == ["kept"]


def meeting(furlong, write):
    """Both groups have written before either reads."""
    furlong.campaign(matrix={"n": [1, 2]}, read=RATE, prepare=f"{write}; touch here{{n}}", depends=["!here*"],
                     run="until [ -e here1 -a -e here2 ]; do sleep 0.01; done; echo rate=$(cat scratch* | head -n 1)")


@TWO_CORES
def test_groups_that_write_one_file_at_once_get_no_result(anyone):
    meeting(anyone, "echo {n} > scratch")
    refusal = anyone.refusal("run", "-j", 2)
    assert "shared scratch" in refusal and "leave out -j" in refusal and anyone.runs() == []


@TWO_CORES
def test_groups_may_share_a_log_and_a_lock(anyone):
    anyone.write("scratch", "7")
    meeting(anyone, "echo {n} >> log; flock lock true; mkdir -p out; echo > out/{n}")
    anyone("run", "-j", 2)
    assert rates(anyone) == [7, 7]
