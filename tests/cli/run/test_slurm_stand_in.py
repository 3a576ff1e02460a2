"""run --on slurm, against stand-ins for Slurm's commands that run the tasks on this machine."""
import signal

import pytest
from harness import AWKWARD, RATE, is_alive, value, wait_until
from stand_ins import Slurm

ON_SLURM = ["run", "--on", "slurm"]


@pytest.fixture(autouse=True)
def slurm(furlong):
    with Slurm(furlong) as stand_in:
        yield stand_in


def held(furlong, count, hold=None):
    """One task of that many runs, of which one waits for as long as the file 'hold' exists."""
    furlong.campaign(matrix={"n": list(range(1, count + 1))}, read=RATE, slurm={"groups-per-task": count}, run="""
        if test -e {n}.hold; then echo $$ >> held; fi
        while test -e {n}.hold; do sleep 0.05; done; echo {n} >> finished; echo rate={n}""")
    if hold:
        furlong.write(f"{hold}.hold", "")


def outcomes(furlong):
    return [(run["cell"]["n"], run["status"]) for run in furlong.runs("--all")]


def test_runs_are_submitted_and_collected_and_not_submitted_again(furlong, slurm):
    slurm.set("nodes", 1)
    furlong.env["SECRET"] = "hunter2"
    furlong.campaign(matrix={"v": AWKWARD}, env={"V": "{v}", "TOKEN": "${SECRET}"},
                     slurm={"time": "90s", "partition": "big", "requeue": False},
                     run='srun -n1 printf "%s|%s|$TOKEN|$SLURM_JOB_ID" {v} "$V"')
    assert "submitted 4 tasks to Slurm as job 101" in furlong(*ON_SLURM).err
    texts = {run["cell"]["v"]: (furlong / "furlong.results" / run["logs"] / "stdout.log").read_text()
             for run in furlong.runs()}
    assert texts == {text: f"{text}|{text}|hunter2|101" for text in AWKWARD}
    assert [machine["node"] for machine in furlong("export").json["machines"].values()] == ["node1"]
    assert not (furlong / "furlong.results/slurm").exists()
    assert "nothing to run" in furlong(*ON_SLURM).err
    (options,) = slurm.calls("sbatch")
    assert {"--time=2", "--partition=big", "--no-requeue", "--exclusive", "--array=0-3"} <= set(options)


@pytest.mark.parametrize("limit, arrays", [(2, [["--array=0-1"], ["--array=0-0"]]), (0, [[], [], []])])
def test_arrays_are_split_at_the_sites_limit(furlong, slurm, limit, arrays):
    slurm.set("max-array-size", limit)
    furlong.campaign(matrix={"n": [1, 2, 3]}, run="echo rate={n}", read=RATE)
    furlong(*ON_SLURM)
    assert sorted(value(run) for run in furlong.runs("--all")) == [1, 2, 3]
    assert [[word for word in call if word.startswith("--array")] for call in slurm.calls("sbatch")] == arrays


def test_a_task_plays_its_group_to_a_verdict(furlong):
    furlong.campaign(matrix={"v": [10, 20]}, baseline={"v": 10}, rounds="auto", run="echo took {v} ms",
                     read={"regex": "took (?P<time>.+)"})
    furlong(*ON_SLURM)
    (comparison,) = furlong("check", "--format", "json", status=1).json["comparisons"]
    assert (comparison["ratio"], comparison["verdict"]) == (pytest.approx(2), "worse")


def test_a_detached_campaign_is_followed_and_merged(furlong, slurm):
    held(furlong, 2, hold=2)
    slurm.set("pending", "Priority")
    furlong(*ON_SLURM, "--detach")
    assert {"running": 0, "queued": 1}.items() <= furlong("status", "--format", "json").json["slurm"].items()
    assert "still has jobs" in furlong(*ON_SLURM, "--detach").err and len(slurm.calls("sbatch")) == 1
    slurm.unset("pending")
    furlong.pid_in("held")
    status = furlong("status", "--format", "json").json
    assert (status["done"], status["slurm"]["running"]) == (1, 1)
    assert [run["cell"] for run in status["running"]] == [{"n": "2"}]
    (furlong / "2.hold").unlink()
    slurm.wait_until_idle()
    furlong("merge", "furlong.results", "-o", "merged")
    assert [value(run) for run in furlong.runs("merged")] == [1, 2]


def test_cancel_reaches_another_cluster_and_keeps_finished_runs(furlong, slurm):
    furlong.env["SBATCH_CLUSTERS"] = "far"
    held(furlong, 3, hold=2)
    assert "as job 101\n" in furlong(*ON_SLURM, "--detach").err
    pid = furlong.pid_in("held")
    furlong("cancel")
    assert slurm.states() == {"101_0": "CANCELLED"} and not is_alive(pid)
    assert outcomes(furlong) == [("1", "ok"), ("2", "interrupted")]
    (furlong / "2.hold").unlink()
    furlong(*ON_SLURM)
    assert furlong.lines("finished") == ["1", "2", "3"]


def test_ctrl_c_cancels(furlong, slurm):
    held(furlong, 2, hold=2)
    process = furlong.start(*ON_SLURM)
    pid = furlong.pid_in("held")
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130 and slurm.queue() == [] and not is_alive(pid)
    assert outcomes(furlong) == [("1", "ok"), ("2", "interrupted")]


@pytest.mark.parametrize("ending, status", [("NODE_FAIL", "lost"), ("TIMEOUT", "lost"), ("REQUEUED", "interrupted")])
def test_a_task_that_is_cut_off_goes_on_from_its_finished_runs(furlong, slurm, ending, status):
    held(furlong, 3, hold=2)
    furlong(*ON_SLURM, "--detach")
    pid = furlong.pid_in("held")
    slurm.end("101_0", ending)
    wait_until(lambda: not is_alive(pid))
    (furlong / "2.hold").unlink()
    slurm.wait_until_idle()
    assert ("TIME LIMIT" in furlong(*ON_SLURM).err) == (ending == "TIMEOUT")
    assert outcomes(furlong) == [("1", "ok"), ("2", status), ("2", "ok"), ("3", "ok")]
    assert furlong.lines("finished") == ["1", "2", "3"] and furlong.statuses() == ["ok"] * 3
    assert len(slurm.calls("sbatch")) == (1 if ending == "REQUEUED" else 2)


def test_a_waiting_furlong_outlasts_a_silent_controller_and_retries_a_lost_run(furlong, slurm):
    held(furlong, 2, hold=1)
    slurm.set("down-squeue")
    process = furlong.start(*ON_SLURM)
    pid = furlong.pid_in("held")
    slurm.end("101_0", "NODE_FAIL")
    wait_until(lambda: not is_alive(pid) and "does not answer" in (furlong / "background.log").read_text())
    (furlong / "1.hold").unlink()
    slurm.unset("down-squeue")
    assert process.wait() == 0
    assert outcomes(furlong) == [("1", "lost"), ("1", "ok"), ("2", "ok")]


def test_a_refusal_is_passed_on_and_leaves_nothing_behind(furlong, slurm):
    held(furlong, 1)
    slurm.set("refuse", "Invalid partition name specified")
    message = furlong.refusal(*ON_SLURM)
    assert "sbatch refused the job" in message and "Invalid partition name specified" in message
    slurm.set("down")
    assert "nothing was submitted" in furlong.refusal(*ON_SLURM)
    assert furlong.runs("--all") == [] and not (furlong / "furlong.results/slurm").exists()


def test_tasks_that_sbatch_did_not_take_follow_the_others(furlong, slurm):
    furlong.campaign(matrix={"n": [1, 2]}, run="echo rate={n}", read=RATE)
    slurm.set("max-array-size", 1)
    slurm.set("refuse-2", "Job violates accounting/QOS policy")
    said = furlong(*ON_SLURM, "--detach").err
    assert "did not take every task" in said and "run again" in said
    slurm.wait_until_idle()
    furlong(*ON_SLURM)
    assert [value(run) for run in furlong.runs("--all")] == [1, 2]


def test_a_script_that_is_edited_in_the_queue_is_not_measured_as_the_old_one(furlong, slurm):
    furlong.write("bench.sh", "echo rate=1")
    furlong.campaign(run="sh bench.sh", read=RATE)
    slurm.set("pending", "Resources")
    furlong(*ON_SLURM, "--detach")
    furlong.write("bench.sh", "echo rate=2")
    slurm.unset("pending")
    slurm.wait_until_idle()
    assert "has changed since this job was submitted" in furlong(*ON_SLURM).err
    assert [value(run) for run in furlong.runs("--all")] == [2]


def test_a_variable_that_would_not_reach_the_nodes_is_refused(furlong, slurm):
    furlong.env["GIVEN"] = "5"
    furlong.campaign(env={"N": "${GIVEN:-1}"}, run="echo $N", slurm={"export": "NONE"})
    assert "GIVEN would not reach the nodes" in furlong.refusal(*ON_SLURM) and slurm.calls("sbatch") == []


@pytest.mark.parametrize("status", [0, 143])
def test_a_run_that_preemption_cuts_short_is_lost_and_repeated(furlong, slurm, status):
    """Slurm signals the step alone, which a script has started here."""
    furlong.write("step.sh", f"""
        if test $1 = 2 && test $SLURM_JOB_ID = 101; then
          echo 2030-01-01T12:00:05 > $STAND_IN_SLURM/tasks/101_0/preempted; echo rate=99; exit {status}
        fi
        echo rate=$1""")
    furlong.write("job.sh", "srun sh step.sh $1")
    furlong.campaign(matrix={"n": [1, 2, 3]}, slurm={"groups-per-task": 3}, run="sh job.sh {n}", read=RATE)
    assert "preempted" in furlong(*ON_SLURM).err
    assert outcomes(furlong) == [("1", "ok"), ("2", "lost"), ("2", "ok"), ("3", "ok")]
    assert [value(run) for run in furlong.runs()] == [1, 2, 3]


def test_so_is_one_of_which_slurm_does_not_say(furlong, slurm):
    furlong.write("step.sh", """
        if test $SLURM_JOB_ID = 101; then echo unknown > $STAND_IN_SLURM/tasks/101_0/preempted; echo rate=99; exit; fi
        echo rate=1""")
    furlong.campaign(run="srun sh step.sh", read=RATE)
    furlong(*ON_SLURM)
    assert furlong.statuses("--all") == ["lost", "ok"] and [value(run) for run in furlong.runs()] == [1]


def test_runs_without_srun_cost_the_controller_nothing(furlong, slurm):
    held(furlong, 3)
    furlong(*ON_SLURM)
    assert not any("--jobs=101_0" in call for call in slurm.calls("squeue"))


def test_srun_inherits_no_options_from_an_outer_job_or_from_furlong(furlong):
    furlong.env.update(SLURM_JOB_ID="7", SLURM_NTASKS="1", SLURM_CPU_BIND="quiet", SLURM_MPI_TYPE="pmix")
    furlong.campaign(slurm={"export": "PATH"}, run="env | grep ^SLURM_ > seen")
    furlong(*ON_SLURM)
    assert {line for line in furlong.lines("seen") if "_ID=" not in line} == {
        "SLURM_MPI_TYPE=pmix", "SLURM_EXPORT_ENV=ALL"}


def test_the_cpu_time_and_memory_of_srun_are_not_given_as_the_programs(furlong):
    furlong.campaign(benchmarks={"step": {"run": "cd .; A=1 srun true | cat"}, "here": {"run": "srun true; echo srun"},
                                 "prefix": {"inside": "srun", "run": "true"}})
    furlong("run")
    has_memory = {run["benchmark"]: "peak_rss" in [m["metric"] for m in run["measurements"]] for run in furlong.runs()}
    assert has_memory == {"step": False, "prefix": False, "here": True}


@pytest.mark.parametrize("settings, variables, site", [
    ({"cluster": "far"}, {}, {}), ({}, {"SBATCH_CLUSTERS": "near", "SLURM_CLUSTERS": "far"}, {}),
    ({}, {}, {"route": "far"}), ({}, {}, {"rename": "renamed"}), ({"quiet": True}, {"SBATCH_WAIT": "1"}, {})])
def test_a_job_is_found_wherever_it_went_and_whatever_it_is_called(furlong, slurm, settings, variables, site):
    furlong.env.update(variables)
    for name, text in {**site, "pending": "Priority"}.items():
        slurm.set(name, text)
    furlong.campaign(run="true", slurm=settings)
    assert "as job 101\n" in furlong(*ON_SLURM, "--detach").err
    assert furlong("status", "--format", "json").json["slurm"]["queued"] == 1
    furlong("cancel")
    assert slurm.states() == {"101_0": "CANCELLED"}


@pytest.mark.parametrize("reason, warns", [("PartitionTimeLimit", True), ("JobHeldAdmin", True), ("Priority", False),
                                           ("QOSMaxWallDurationPerJobLimit", True), ("QOSMaxJobsPerUserLimit", False)])
def test_a_job_that_cannot_start_is_warned_of_once(furlong, slurm, reason, warns):
    furlong.campaign(matrix={"n": [1, 2]}, run="true")
    slurm.set("pending", reason)
    furlong(*ON_SLURM, "--detach")
    process = furlong.start(*ON_SLURM)
    wait_until(lambda: furlong.lines("background.log"))
    slurm.unset("pending")
    assert process.wait() == 0 and (furlong / "background.log").read_text().count(reason) == warns


def test_a_full_queue_is_named_and_waited_out(furlong, slurm):
    held(furlong, 1)
    for call in [1, 2]:
        slurm.set(f"warn-{call}", "Slurm temporarily unable to accept job, sleeping and retrying")
        slurm.set(f"refuse-{call}", "Resource temporarily unavailable")
    said = furlong(*ON_SLURM).err
    assert "queue is full" in said and "temporarily unable" in said and "does not answer" not in said
    assert outcomes(furlong) == [("1", "ok")]


@pytest.mark.parametrize("wanted, status", [("TERM@60", 2), ("B:TERM@60", 0)])
def test_a_signal_that_furlong_would_not_hear_is_refused(furlong, wanted, status):
    furlong.campaign(run="true", slurm={"signal": wanted})
    assert ("not to furlong" in furlong(*ON_SLURM, "--detach", status=status).err) == (status == 2)


def test_a_budget_ends_fixed_rounds(furlong, slurm):
    furlong.campaign(run="sleep 0.1", rounds=1000)
    said = furlong(*ON_SLURM, "--budget", "200ms").err
    assert f"the budget ran out with {1000 - len(furlong.runs())} runs left" in said and len(furlong.runs()) <= 4


def test_preemptions_in_a_row_end_the_command_and_do_not_block_the_cell(furlong, slurm):
    """Without a grace time, Slurm ends the whole task at once."""
    furlong.campaign(run="""
        test $SLURM_JOB_ID -le 106 || exit 0
        cd $STAND_IN_SLURM/tasks/$((SLURM_JOB_ID))_0
        echo 2030-01-01T12:00:05 > preempted; echo PREEMPTED > new-order; mv new-order order; sleep 400""")
    assert "preempted the jobs 6 times" in furlong.refusal(*ON_SLURM)
    furlong(*ON_SLURM)
    assert furlong.statuses("--all") == ["lost"] * 6 + ["ok"] and furlong.statuses() == ["ok"]
