"""A real Slurm cluster of two nodes, with arrays of at most four tasks."""
import signal
import time
from collections import Counter
from pathlib import Path

import components
import pytest
from components import free_ports
from harness import AWKWARD, RATE, ROOT, conda, is_alive, value, wait_until
from repository import Repository, ratios
from sides import assert_undecided_narrows

ON_SLURM = ["run", "--on", "slurm"]


@pytest.fixture(scope="module")
def cluster():
    with components.testbed("slurm", free_ports(30) + 10) as started:
        yield started


@pytest.fixture(autouse=True)
def slurm(cluster, furlong):
    furlong.env.update(cluster[1])
    yield
    furlong.sh("scancel --user=$(id -un)")
    wait_until(lambda: not queue(furlong))


def queue(furlong):
    return furlong.sh("squeue -h -r -o %i").out.split()


def numbers(count):
    return {"range": {"from": 1, "to": count}}


def held(furlong, count, **settings):
    """A campaign whose run N waits while the file N.hold exists, and says so in N.held."""
    furlong.campaign(matrix={"n": numbers(count)}, read=RATE, **settings, run="""
        if test -e {n}.hold; then echo $$ > {n}.pid; echo ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID > {n}.held; fi
        while test -e {n}.hold; do sleep 0.1; done; echo {n} >> finished; echo rate={n}""")


def task_that_holds(furlong, n):
    wait_until(lambda: furlong.lines(f"{n}.held"))
    return furlong.lines(f"{n}.held")[0]


def start_at_once(furlong, task):
    """Slurm keeps a requeued task waiting for two minutes, so that the node can tell its new credential from the old.

    The node refuses one that dates from the very second of the revocation, and the task then fails without starting.
    And until the old processes are cleared up, Slurm would set the start time back.
    """
    wait_until(lambda: furlong.sh(f"squeue -h -j {task} -o %T").out.strip() == "PENDING")
    revoked = int(time.time())
    wait_until(lambda: time.time() > revoked + 1.1)
    furlong.sh(f"scontrol update JobId={task} StartTime=now")


def test_values_timeouts_and_failures(furlong):
    furlong.env["SECRET"] = "hunter2"
    furlong.write("rate.yaml", "read: {regex: 'rate=(?P<rate>.+)'}")
    furlong.campaign(env={"TOKEN": "${SECRET}"}, slurm={"time": "90s", "comment": "bob's, $HOME", "requeue": False,
                                                        "kill-on-invalid-dep": "yes"}, benchmarks={
        "quoting": {"matrix": {"v": AWKWARD}, "env": {"V": "{v}"}, "run": 'printf "%s|%s|$TOKEN" {v} "$V"'},
        "slow": {"run": "trap '' TERM; setsid sleep 400 & echo $! > pid; wait", "timeout": "2s"},
        "crash": {"run": "echo rate=999 > {out}/x; kill -SEGV $$", "read": {"use": "rate.yaml", "from": "{out}/x"}},
        "options": {"matrix": {"cpus": [1, 2]}, "slurm": {"cpus-per-task": "{cpus}", "exclusive": False},
                    "run": "echo rate=$SLURM_JOB_CPUS_PER_NODE", "read": RATE}})
    furlong(*ON_SLURM, status=1)
    texts = {run["cell"]["v"]: (furlong / "furlong.results" / run["logs"] / "stdout.log").read_text()
             for run in furlong.runs("--only", "benchmark=quoting")}
    assert texts == {text: f"{text}|{text}|hunter2" for text in AWKWARD}
    assert furlong.statuses("--only", "benchmark=slow") == ["timeout"] and not is_alive(furlong.pid_in("pid"))
    assert [(run["status"], value(run)) for run in furlong.runs("--only", "benchmark=crash")] == [("crash", 999)]
    assert sorted(value(run) for run in furlong.runs("--only", "benchmark=options")) == [1, 2]
    assert not (furlong / "furlong.results/slurm").exists()
    assert "nothing to run" in furlong(*ON_SLURM, status=1).err


def test_200_groups_survive_a_cancel_a_requeue_a_restart_and_a_killed_furlong(furlong, cluster):
    held(furlong, 200)
    for n in [41, 42]:  # in the first two of eight tasks
        furlong.write(f"{n}.hold", "")
    process = furlong.start(*ON_SLURM)
    cancelled, requeued = task_that_holds(furlong, 41), task_that_holds(furlong, 42)
    wait_until(lambda: len(queue(furlong)) == 8)
    assert len({task.split("_")[0] for task in queue(furlong)}) == 2

    controller = int((cluster[0] / "slurmctld.pid").read_text())
    furlong.sh(f"kill {controller}")
    wait_until(lambda: not is_alive(controller) and "does not answer" in (furlong / "background.log").read_text())
    furlong.sh("PATH=$PATH:/usr/sbin slurmctld -f $SLURM_CONF")
    process.kill()
    furlong.sh(f"scancel {cancelled}; scontrol requeue {requeued}")
    wait_until(lambda: not any(is_alive(furlong.pid_in(f"{n}.pid")) for n in [41, 42]))
    furlong.sh("rm *.hold")
    start_at_once(furlong, requeued)

    furlong(*ON_SLURM)
    assert sorted(value(run) for run in furlong.runs()) == list(range(1, 201))
    assert sorted(map(int, furlong.lines("finished"))) == list(range(1, 201))
    assert Counter(furlong.statuses("--all")) == {"ok": 200, "lost": 1, "interrupted": 1}


def test_a_detached_campaign_is_followed_collected_and_cancelled(furlong):
    held(furlong, 6, slurm={"groups-per-task": 3})
    furlong.write("3.hold", "")
    furlong(*ON_SLURM, "--detach")
    task = task_that_holds(furlong, 3)
    wait_until(lambda: furlong("status", "--format", "json").json["done"] == 4)
    assert [run["cell"] for run in furlong("status", "--format", "json").json["running"]] == [{"n": "3"}]
    assert "OverSubscribe=NO" in furlong.sh(f"scontrol show job {task}").out
    assert "still has jobs" in furlong(*ON_SLURM, "--detach").err
    assert "need the builds" in furlong.refusal("clean")
    furlong("cancel")
    assert queue(furlong) == [] and not is_alive(furlong.pid_in("3.pid"))
    assert Counter(furlong.statuses("--all")) == {"ok": 4, "interrupted": 1}
    (furlong / "3.hold").unlink()
    furlong(*ON_SLURM, "--detach")
    wait_until(lambda: len(furlong.runs()) == 6)
    assert sorted(furlong.lines("finished")) == list("123456")


def test_ctrl_c_cancels(furlong):
    held(furlong, 2, slurm={"groups-per-task": 2})
    furlong.write("2.hold", "")
    process = furlong.start(*ON_SLURM)
    task_that_holds(furlong, 2)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and queue(furlong) == [] and not is_alive(furlong.pid_in("2.pid"))
    assert furlong.statuses("--all") == ["ok", "interrupted"]


def test_a_run_that_outlasts_its_job_twice_is_lost_and_the_rest_go_on(furlong):
    held(furlong, 3, slurm={"groups-per-task": 3})
    furlong.write("2.hold", "")
    process = furlong.start(*ON_SLURM)
    for order in ["scontrol update JobId={} EndTime=now+1", "scancel {}"]:
        task = task_that_holds(furlong, 2)
        (furlong / "2.held").unlink()
        furlong.sh(order.format(task))
    assert process.wait() == 1 and furlong.statuses() == ["ok", "lost", "ok"]
    assert "TIME LIMIT" in (furlong / "background.log").read_text()


def test_rounds_stay_on_one_node_and_groups_are_topped_up_at_the_final_m(furlong):
    """The first group cannot know that the second has four hundred comparisons, which is beyond its raised bar."""
    furlong.campaign(matrix={"rows": [1, 400], "v": [10, 20]}, baseline={"v": 10}, rounds="auto",
                     run="echo $SLURMD_NODENAME >> {rows}-{round}.nodes; seq -f 'row %g took {v} ms' {rows}",
                     read={"regex": r"row (?P<row>\d+) took (?P<time>.+)", "keys": "row"})
    assert furlong(*ON_SLURM).err.count("submitted") == 2
    gate = furlong("check", "--format", "json", status=1).json
    assert [c["verdict"] for c in gate["comparisons"]] == ["worse"] * 401
    assert all(len(set(path.read_text().split())) == 1 for path in furlong.folder.glob("*-[1-9]*.nodes"))


def test_diff(furlong):
    repo = Repository(furlong)
    repo.campaign()
    repo.commit(speed=100)
    furlong.write("speed", "80")
    assert ratios(furlong("diff", "--on", "slurm", "--format", "json", status=1)) == {"head": 0.8}


def test_clean_keeps_the_checkouts_of_another_campaigns_jobs(furlong):
    repo = Repository(furlong)
    repo.commit(speed=100)
    furlong.campaign("held.yaml", matrix={"v": {"revisions": ["HEAD"]}}, run="sleep 400")
    furlong("run", "held.yaml", "--on", "slurm", "--detach")
    assert "furlong cancel held.results" in furlong.refusal("clean")
    furlong("cancel", "held.results")
    assert "freed" in furlong("clean").err


def test_a_refused_job_and_one_that_cannot_start(furlong):
    furlong.campaign(run="true", slurm={"partition": "nowhere"})
    assert "nvalid partition" in furlong(*ON_SLURM, status=2).err
    furlong.campaign(run="true", slurm={"export": "ALL,LD_PRELOAD=,LD_DEBUG=help"})
    assert "ended twice" in furlong(*ON_SLURM, status=2).err


def test_llama_bench(furlong):
    furlong.execute(["/usr/bin/python3", ROOT / "tests/testbeds/tiny-gguf.py", "tiny.gguf"])
    program = Path(conda("llama-9222", "llama.cpp=9222")) / "llama-bench"
    furlong.campaign(matrix={"fa": [0, 1]}, run=f"{program} -m tiny.gguf -fa {{fa}} -t 1 -r 2", read="llama-bench")
    furlong(*ON_SLURM)
    assert [value(run, "throughput", test="pp512") > 0 for run in furlong.runs()] == [True, True]


def test_a_script_that_is_edited_in_the_queue_is_not_measured_as_the_old_one(furlong):
    furlong.write("bench.sh", "echo rate=1")
    furlong.campaign(run="sh bench.sh", read=RATE, slurm={"hold": True})
    furlong(*ON_SLURM, "--detach")
    furlong.write("bench.sh", "echo rate=2")
    furlong.sh("scontrol release $(squeue -h -o %F)")
    wait_until(lambda: not queue(furlong))
    assert furlong.runs() == []
    furlong.campaign(run="sh bench.sh", read=RATE)
    furlong(*ON_SLURM)
    assert [value(run) for run in furlong.runs("--all")] == [2]


def test_a_variable_must_be_exported_to_reach_the_nodes(furlong):
    furlong.env["GIVEN"] = "5"
    settings = {"env": {"N": "${GIVEN:-1}"}, "run": "echo rate=$N", "read": RATE}
    furlong.campaign(**settings, slurm={"export": "NONE"})
    assert "GIVEN would not reach the nodes" in furlong.refusal(*ON_SLURM)
    furlong.campaign(**settings, slurm={"export": "PATH,GIVEN"})
    furlong(*ON_SLURM, "--detach")
    wait_until(lambda: not queue(furlong))
    furlong("merge", "furlong.results", "-o", "merged")
    assert [value(run) for run in furlong.runs("merged")] == [5]


def test_a_preempted_step_that_exits_cleanly_is_lost_and_repeated(furlong):
    furlong.write("step.sh", "trap 'exit 0' TERM; if mkdir first; then sleep 400 & echo $! > pid; wait; fi")
    furlong.campaign(run="srun sh step.sh 2> /dev/null")
    process = furlong.start(*ON_SLURM)
    furlong.pid_in("pid")
    furlong.sh("sbatch -p urgent -N 2 --exclusive -o /dev/null --wrap true")
    assert process.wait() == 0
    lost, repeated = furlong.runs("--all")
    assert (lost["status"], repeated["status"]) == ("lost", "ok") and "preempted" in lost["evidence"]


def test_a_suspended_run_is_lost_and_repeated(furlong):
    held(furlong, 1)
    furlong.write("1.hold", "")
    process = furlong.start(*ON_SLURM)
    task = task_that_holds(furlong, 1)
    stat = Path(f"/proc/{furlong.pid_in('1.pid')}/stat")
    furlong.sh(f"scontrol suspend {task}")
    wait_until(lambda: ") T " in stat.read_text())
    furlong.sh(f"rm 1.hold; scontrol resume {task}")
    assert process.wait() == 0 and furlong.statuses("--all") == ["lost", "ok"]


def test_srun_gets_the_tasks_own_geometry_and_variables_and_does_not_append(furlong):
    furlong.campaign(benchmarks={
        "ranks": {"slurm": {"nodes": 2}, "run": "echo rate=$(srun hostname | wc -l)", "read": RATE},
        "variables": {"slurm": {"export": "PATH,SLURM_CONF"}, "env": {"N": "5"}, "rounds": 2,
                      "run": "srun --output=seen printenv N"}})
    furlong.sh("srun -n1 furlong run --on slurm --detach")
    furlong(*ON_SLURM)
    assert [value(run) for run in furlong.runs("--only", "benchmark=ranks")] == [2] and furlong.lines("seen") == ["5"]


def test_a_renamed_job_that_can_never_start_is_warned_of_and_cancelled(furlong):
    furlong.campaign(run="true", slurm={"time": "2h", "quiet": True})
    assert "submitted 1 task" in furlong(*ON_SLURM, "--detach").err
    furlong.sh("scontrol update JobId=$(squeue -h -o %F) JobName=other")
    wait_until(lambda: "PartitionTimeLimit" in furlong(*ON_SLURM, "--detach").err)
    furlong("cancel")
    assert queue(furlong) == []


def test_the_sides_of_a_duet_run_at_once_on_one_core(furlong):
    # Each side waits for the other, so they could not finish in turn.
    furlong.write("meet.sh", """
        touch $1-$2; until [ -e $1-old -a -e $1-new ]; do sleep 0.01; done
        echo $SLURM_JOB_ID $(grep Cpus_allowed_list /proc/self/status) >> places""")
    furlong.campaign(matrix={"side": ["old", "new"]}, baseline={"side": "old"}, rounds=3, measure="duet",
                     run="sh meet.sh {round} {side}", timeout="30s", warmup=0)
    assert "ran at once" in furlong(*ON_SLURM).out
    assert furlong.statuses() == ["ok"] * 6
    ((job, _, cpus),) = {tuple(line.split()) for line in furlong.lines("places")}
    assert job.isdigit() and cpus.isdigit()


def test_undecided_narrows_a_suite(furlong):
    assert_undecided_narrows(furlong, "--on", "slurm")
