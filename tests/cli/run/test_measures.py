"""`measure` and `--judge`. The changes are so large that no noise can hide them."""
import os
import platform
import shutil

import pytest
from harness import RATE, value
from repository import Repository

WORK = """
    #include <signal.h>
    #include <spawn.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/wait.h>
    #include <unistd.h>
    int main(int count, char **words) {
      long steps = atol(words[1]);
      if (count > 2 && !strcmp(words[2], "vary")) steps += getpid() % 97 * 5000;
      for (volatile long i = 0; i < steps; i++) {}
      if (count > 2 && !strcmp(words[2], "fork") && fork() > 0) wait(0);
      if (count > 2 && !strcmp(words[2], "exec")) execv(words[3], words + 3);
      if (count > 2 && !strcmp(words[2], "spawn") && !posix_spawn(0, words[3], 0, 0, words + 3, 0)) wait(0);
      int ready[2];
      if (count > 2 && !strcmp(words[2], "kill") && !pipe(ready)) {
        pid_t child = fork();
        if (child == 0 && write(ready[1], "", 1)) pause();
        if (read(ready[0], words[1], 1) && !kill(child, SIGKILL)) wait(0);
      }
    }
"""


@pytest.fixture
def work(furlong):
    furlong.write("work.c", WORK)
    furlong.sh("cc -O1 -o work work.c")

    def campaign(old, new, run="./work {steps}", **settings):
        steps = [{"name": "old", "value": old}, {"name": "new", "value": new}]
        furlong.campaign(
            **{"matrix": {"steps": steps}, "baseline": {"steps": "old"}, "rounds": "auto", "run": run, **settings}
        )
    return campaign


def verdicts(answer):
    return {c["metric"]: c["verdict"] for c in answer.json["comparisons"]}


def gaps(answer):
    return {gap["kind"]: (gap["effect"], gap["about"]) for gap in answer.json["coverage"]["gaps"]}


@pytest.mark.parametrize("measure", ["cpu", "duet"])
def test_cpu_time_is_judged_in_place_of_wall_time(furlong, work, measure):
    work(1000, 30_000_000, measure=measure)
    furlong("run")
    assert verdicts(furlong("check", "--format", "json", status=1)) == {"cpu_time": "worse"}
    run = furlong.runs()[0]
    assert value(run, "cpu_time") == pytest.approx(value(run, "user_time") + value(run, "system_time"))


def test_a_duet_runs_at_once_on_one_core_between_its_hooks(furlong):
    # Each side waits for the other, so they could not finish one after the other.
    furlong.write("meet.sh", """
        touch here-$1-$2; until [ -e here-a-$2 ] && [ -e here-b-$2 ]; do sleep 0.01; done
        echo run >> order; grep Cpus_allowed_list /proc/self/status >> cpus; echo rate=$3
    """)
    furlong.campaign(
        matrix={"v": [{"name": "a", "rate": 1}, {"name": "b", "rate": 2}]},
        compare="v",
        rounds=2,
        warmup=0,
        measure="duet",
        run="sh meet.sh {v} {round} {v.rate}",
        read=RATE,
        timeout="60s",
        prepare="echo prepare >> order",
        conclude="echo conclude >> order",
    )
    furlong("run")
    one_round = ["prepare", "prepare", "run", "run", "conclude", "conclude"]
    assert furlong.lines("order") in [one_round * rounds for rounds in (3, 4)], "a traced one is made again"
    assert {line.split()[1] for line in furlong.lines("cpus")} == {str(max(os.sched_getaffinity(0)))}
    assert sorted((run["cell"]["v"], value(run)) for run in furlong.runs()) == [("a", 1), ("a", 1), ("b", 2), ("b", 2)]


def test_a_duet_does_not_judge_times_that_the_program_takes(furlong, work):
    work(1, 2, "echo rate={steps} ms", measure="duet", read=RATE, rounds=7, metrics={"rate": {"better": "lower"}})
    furlong("run")
    answer = furlong("check", "--format", "json", status=None)
    assert list(verdicts(answer)) == ["cpu_time"] and gaps(answer)["spoilt"] == ("said", ["rate"])
    assert gaps(furlong("check", "--judge", "rate", "--format", "json", status=None))["not_judged"][0] == "blocks"


def halve_the_rate(furlong, **rate):
    """The two sides count the same instructions."""
    furlong.campaign(run="sh bench.sh", read=RATE, metrics={"rate": {"better": "higher", **rate}})
    Repository(furlong).commit(**{"bench.sh": "echo rate=800"})
    furlong.sh("sed -i s/800/400/ bench.sh")
    return ["diff", "--measure", "instructions", "--format", "json"]


def test_a_pass_names_the_printed_metric_that_the_measure_left_out(furlong):
    diff = halve_the_rate(furlong)
    assert gaps(furlong(*diff))["spoilt"] == ("said", ["rate"])
    assert "left a metric unjudged" in furlong("check", "--format", "github").out.splitlines()[0]
    assert "spoilt" not in gaps(furlong(*diff, "--only", "metric=instructions"))


@pytest.mark.parametrize("metric", ["rate", "wall_time"])
def test_the_gate_does_not_pass_if_the_measure_spoils_what_judge_names(furlong, metric):
    diff = halve_the_rate(furlong)
    assert gaps(furlong(*diff, "--judge", metric, status=3))["not_judged"] == ("blocks", [metric])
    assert "--measure wall" in furlong("check", "--judge", metric, status=3).out


@pytest.mark.parametrize("rate, status", [({"exact": True}, 1), ({"judge": False}, 0)])
def test_a_count_or_a_metric_that_wants_no_verdict_is_not_called_spoilt(furlong, rate, status):
    assert "spoilt" not in gaps(furlong(*halve_the_rate(furlong, **rate), status=status))


@pytest.mark.parametrize("metric, mend", [("rat", "did you mean 'rate'?"), ("peak_rs", "no run has"),
                                          ("flavour", "Set its 'better'")])
def test_the_gate_does_not_pass_if_judge_names_what_a_reader_gives_no_verdict(furlong, metric, mend):
    furlong.campaign(matrix={"v": ["a", "b"]}, baseline={"v": "a"}, run="echo rate=5 flavour=3 # {v}", rounds="auto",
                     read={"regex": r"rate=(?P<rate>\d) flavour=(?P<flavour>\d)"},
                     metrics={"rate": {"better": "higher"}})
    furlong("run")
    furlong("check", "--judge", "rate")
    assert mend in " ".join(furlong("check", "--judge", metric, status=3).out.split())


@pytest.mark.parametrize("measure", ["cpu", "duet"])
def test_a_command_that_mostly_waits_gets_a_warning(furlong, measure):
    furlong.campaign(run="sleep 0.3", measure=measure)
    assert "mostly waits" in furlong("run").err


def test_instructions_decide_in_one_round(furlong, work):
    work(1_000_000, 1_030_000, measure="instructions")
    furlong("run")
    (comparison,) = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert (comparison["metric"], comparison["basis"], comparison["rounds"]) == ("instructions", "exact", 1)
    assert comparison["ratio"] == pytest.approx(1.03, abs=0.002)


@pytest.mark.parametrize("command, times", [
    ("./work {steps}; ./work {steps}; true", 2),
    ("./work {steps} fork", 1),
    ("./stripped {steps} fork", 1),
    ("./work {steps} exec ./work {steps} exec ./work {steps} fork", 3),
    ("./work {steps} spawn ./work {steps}", 2),
    ("yes | head -1 | ./work {steps}", 1),
])
def test_each_instruction_of_the_process_tree_counts_once(furlong, work, command, times):
    furlong.sh("cc -O1 -static -s -o stripped work.c")

    def added_by_steps(run):
        work(1_000_000, 2_000_000, run, measure="instructions", rounds=1, warmup=0)
        furlong("run")
        old, new = (value(each, "instructions") for each in furlong.runs())
        return new - old

    assert added_by_steps(command) == pytest.approx(times * added_by_steps("./work {steps}"), rel=0.001)


def counted_run(furlong, command, status=0, **settings):
    return furlong.one_run(status, run=command, measure="instructions", rounds=1, warmup=0, **settings)


@pytest.mark.parametrize("command, cause", [
    ("./work 1 kill", "SIGKILL"),
    ("./stripped 1 exec /bin/true", "do not strip it"),
    ("./inline", "may repeat its parent's count"),
])
def test_a_count_that_is_lost_or_may_be_doubled_is_no_result(furlong, work, command, cause):
    # It forks through a function that it calls too often for a count to be written each time.
    furlong.write("inline.c", """
        #include <signal.h>
        #include <sys/syscall.h>
        #include <sys/wait.h>
        #include <unistd.h>
        int main(void) {
          for (int i = 0; i < 1000; i++) syscall(SYS_getpid);
          if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) > 0) wait(0);
        }
    """)
    furlong.sh("cc -O1 -static -s -o stripped work.c; cc -O1 -o inline inline.c")
    run = counted_run(furlong, command, status=None)
    assert run["status"] == "setup_error" and cause in furlong("status", status=None).out


def test_threads_make_and_a_subprocess_are_counted(furlong):
    furlong.write("threads.c", """
        #include <pthread.h>
        #include <stdlib.h>
        void *run(void *command) { return system(command) ? command : 0; }
        int main(void) {
          pthread_t threads[2];
          for (int i = 0; i < 2; i++) pthread_create(threads + i, 0, run, "true");
          for (int i = 0; i < 2; i++) pthread_join(threads[i], 0);
        }
    """)
    furlong.sh("cc -pthread -o threads threads.c; printf 'all:\\n\\t./threads | cat\\n' > Makefile")
    run = counted_run(furlong, "/usr/bin/python3 -S -c 'import subprocess; subprocess.run(\"make\", check=True)'")
    assert run["status"] == "ok"


def test_the_users_valgrind_options_do_not_apply(furlong, work):
    furlong.write(".valgrindrc", "--instr-atstart=no\n").chmod(0o600)
    furlong.env["VALGRIND_OPTS"] = "--leak-check=full"
    assert value(counted_run(furlong, "./work 1000000; true"), "instructions") > 1_000_000


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs an instruction that valgrind lacks")
@pytest.mark.parametrize("command", ["./wide", "./wide; true"])
def test_when_valgrind_gives_up_its_reason_is_shown(furlong, command):
    furlong.write("wide.c", 'int main(void) { __asm__ volatile("vpaddd %zmm1, %zmm2, %zmm3"); }')
    furlong.sh("cc -o wide wide.c")
    assert counted_run(furlong, command, status=None)["status"] != "ok"
    said = furlong("status", status=None).out
    assert "unhandled instruction" in said and "AVX-512" in said
    assert "Unrecognised instruction" in furlong("logs", "--failed").out


def test_a_count_that_does_not_repeat_is_judged_as_noisy(furlong, work):
    work(100_000, 100_000, "./work {steps} vary", measure="instructions", max_rounds=3)
    furlong("run")
    answer = furlong("check", status=3)
    assert "inconclusive" in answer.out and "does not repeat its count" in answer.out


def test_without_valgrind_it_says_how_to_get_it(furlong):
    furlong.campaign(run="/bin/true", measure="instructions")
    furlong.env["PATH"] = str(furlong.folder)
    assert "apt install valgrind" in furlong.refusal("run")


def test_runs_of_different_measures_are_never_pooled(furlong):
    furlong.campaign(run="true", rounds=2)
    furlong("run")
    assert "the measure changed" in furlong("run", "--measure", "cpu").err
    assert len(furlong.runs()) == 2
    assert "nothing to run" in furlong("run").err


def test_a_measure_of_the_processes_is_refused_behind_a_wrapper(furlong):
    furlong.campaign(run="true", inside={"podman": "box"}, measure="cpu")
    assert "behind podman" in furlong.refusal("plan")


def test_time_diff_and_bisect_take_a_measure(furlong, work):
    shutil.copy(furlong / "work", furlong.folder.parent)
    assert "cpu_time" in furlong("time", "--measure", "duet", "./work 1000", "./work 30000000").out
    assert "--format json" in furlong.refusal("time", "--measure", "duet", "--export-json", "-", "true")
    repo = Repository(furlong)
    good = repo.commit(**{"b.sh": "exec ./work 100000"})
    repo.commit(README="one")
    culprit = repo.commit(**{"b.sh": "exec ./work 200000"})
    flags = ["--run", "sh b.sh", "--measure", "instructions"]
    assert verdicts(furlong("diff", "--base", good, *flags, "--format", "json", status=1)) == {"instructions": "worse"}
    assert culprit[:10] in furlong("bisect", good, "HEAD", *flags).out


def test_judge_adds_a_metric_without_a_file(furlong):
    Repository(furlong).commit(size=1)
    furlong.write("size", "40\n")
    command = "dd if=/dev/zero of=/dev/null count=1 bs=$(cat size)M"
    flags = ["--run", command, "--rounds", "12", "--format", "json"]
    assert verdicts(furlong("diff", *flags, "--judge", "peak_rss", status=1))["peak_rss"] == "worse"
    assert "cpu_time" in verdicts(furlong("check", "--judge", "cpu_time", "--format", "json", status=1))
    again = furlong("diff", *flags, "--judge", "cpu_time", status=1)
    assert "cpu_time" in verdicts(again) and "nothing to run" in again.err
    assert "no metric 'memory'" in furlong.refusal("diff", *flags, "--judge", "memory")


@pytest.mark.parametrize("script, waits", [("sh -c 'sleep 0.3; :'; :", True), ("sh -c \"$WORK\"; :", False)])
def test_time_in_the_run_queue_is_not_waiting(furlong, script, waits):
    core = str(min(os.sched_getaffinity(0)))
    for _ in range(8):
        furlong.start("-c", "while :; do :; done", prefix=["taskset", "-c", core], program="sh")
    furlong.campaign(run=script, inside=f"taskset -c {core}", measure="cpu",
                     env={"WORK": "i=0; while [ $i -lt 50000 ]; do i=$((i + 1)); done"})
    assert ("mostly waits" in furlong("run").err) == waits
