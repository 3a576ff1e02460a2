"""furlong import: keys from names, and logs that are imported again."""
import json

import pytest
from harness import RATE, imported, value
from sample_logs import sample


def test_import_again_changes_only_what_changed(furlong):
    imported(furlong, {"m_a": "1", "m_b": "2", "unmatched": "3"})
    before = furlong.runs()
    again = ["import", "logs", "--read", "r.yaml", "--name", "{model}_{env}.log"]
    assert "skipped 1 file" in furlong(*again).err and furlong.runs() == before
    furlong.write("logs/m_b.log", "rate=22")
    furlong(*again)
    assert [value(run) for run in furlong.runs()] == [1, 22] and furlong.runs()[0] == before[0]


def test_name_pattern(furlong):
    for name in ["m-00001-of-00002__rocm__fa1.1.log", "m__rocm__fa1.2.log", "m__vk__ctx8.1.log"]:
        furlong.write("logs/" + name, "rate=1")
    furlong.campaign("r.yaml", read=RATE)
    furlong("import", "logs", "--read", "r.yaml", "--set", "box=one",
            "--name", "{model}__{env}[__fa{fa=0}][__ctx{depth}].{round}.log")
    assert [(" ".join(run["cell"].values()), run["round"]) for run in furlong.runs()] == [
        ("m rocm 1 one", 1), ("m rocm 1 one", 2), ("m vk 0 8 one", 1)]


def test_import_tells_when_a_log_counts_twice_or_takes_anothers_place(furlong):
    furlong.campaign("r.yaml", read=RATE)

    def warnings(folder, *flags):
        return furlong("import", folder, "--read", "r.yaml", *flags).err.rpartition("imported 1 log into")[0]

    furlong.write("monday/a.log", "rate=1")
    furlong.sh("mkdir tuesday; printf rate=2 > tuesday/a.log; touch -r monday/a.log tuesday/a.log")
    assert warnings("monday") == ""
    assert "no longer show 1 earlier log with the same names and keys: monday/a.log" in warnings("tuesday")
    assert "count twice" in warnings("tuesday", "--set", "v=1")
    furlong.sh("echo rate=3 > tuesday/a.log; touch -d tomorrow tuesday/a.log")
    assert warnings("tuesday", "--set", "v=2") == ""
    assert [value(run) for run in furlong.runs()] == [2, 2, 3]


def test_a_log_is_one_run_by_whichever_path_it_is_imported(furlong):
    furlong.write("logs/a/run1/out.log", "rate=1")
    furlong.campaign("reader.yaml", read=RATE)
    flags = ["--read", "reader.yaml", "--name", "{v}/run{round}/out.log"]
    for paths in [["logs", "logs/a"], ["logs/a/run1/out.log"]]:
        furlong("import", *paths, *flags)
        assert len(furlong.runs()) == 1
    assert "--set v=b" in furlong.refusal("import", "logs", *flags, "--set", "v=b")


def llama_row(speed, time):
    return json.dumps({"build_commit": "abc", "n_prompt": 512, "n_gen": 0, "test_time": time, "avg_ts": speed,
                       "stddev_ts": 0.1}) + "\n"


@pytest.mark.parametrize("adopt", [[], ["--adopt", "furlong.yaml"]], ids=["imported", "adopted"])
def test_an_older_log_never_displaces_a_newer_one_whenever_it_was_copied(furlong, adopt):
    furlong.campaign(matrix={"model": ["a"]}, run="true", read="llama-bench")
    for month, speed, shown in [("09", 200, 200), ("08", 100, 200), ("10", 300, 300)]:
        furlong.write(f"{month}/a.jsonl", llama_row(speed, f"2020-{month}-04T08:00:00Z"))
        told = furlong("import", month, "--name", "{model}.jsonl", *adopt).err
        (run,) = furlong.runs()
        assert (value(run, "throughput"), "left out 1 log that is older" in told) == (shown, shown != speed)
    assert run["started"] == "2020-10-04T08:00:00Z"


@pytest.mark.parametrize("adopt", [[], ["--adopt", "furlong.yaml"]])
def test_the_date_of_a_copied_file_is_not_held_against_one_that_a_log_states(furlong, adopt):
    furlong.campaign(matrix={"model": ["a"]}, run="true", read="llama-bench")
    for folder, log in [("crash", "out of memory\n"), ("rerun", llama_row(200, "2020-09-04T08:00:00Z"))]:
        furlong.write(f"{folder}/a.jsonl", log)
        furlong("import", folder, "--name", "{model}.jsonl", *(adopt or ["--read", "llama-bench"]))
    assert [value(run, "throughput") for run in furlong.runs()] == [200]


def test_a_log_that_states_no_date_has_that_of_its_file(furlong):
    furlong.campaign("r.yaml", read=RATE)
    furlong.sh("mkdir new old; echo rate=2 > new/a; echo rate=1 > old/a; touch -d 2020-01-01T00:00Z old/a")
    for folder in ("new", "old"):
        furlong("import", folder, "--read", "r.yaml")
    assert [value(run) for run in furlong.runs()] == [2]


@pytest.mark.parametrize("text", [
    "2020-09-04T10:00:00.123+02:00", "2020-09-04 04:00:00", "2020/09/04 04:00:00", "Fri Sep  4 04:00:00 2020",
    "Fri, 04 Sep 2020 08:00:00 GMT", "Fri Sep  4 08:00:00 UTC 2020", "20200904-040000", "1599206400", "1599206400000"])
def test_a_reader_says_where_the_date_is(furlong, text):
    furlong.env["TZ"] = "WEST4"
    furlong.write("a.log", f"started {text}\nrate=1\n")
    furlong.campaign("r.yaml", read={**RATE, "date": "started (?P<date>.+)"})
    furlong("import", "a.log", "--read", "r.yaml")
    assert furlong.runs()[0]["started"] == "2020-09-04T08:00:00Z"


@pytest.mark.parametrize("name, line", [
    ("google-benchmark/console", "2020-09-04T08:00:00+00:00\nRunning ./bench"),
    ("hpl/console", "HPL_pdgesv() start time Fri Sep  4 08:00:00 2020"),
    ("imb/console", "# Date                  : Fri Sep  4 08:00:00 2020"),
    ("iperf3/tcp", "Time: Fri, 04 Sep 2020 08:00:00 GMT")])
def test_built_in_readers_know_the_date(furlong, name, line):
    furlong.env["TZ"] = "UTC"
    furlong.write("a.log", f"{line}\n{sample(name)}")
    furlong("import", "a.log")
    assert furlong.runs()[0]["started"] == "2020-09-04T08:00:00Z"


def test_a_new_reader_reads_an_imported_log_in_its_place(furlong):
    furlong.write("a.log", "on 2020-09-04T08:00:00Z rate=1 time=2\n")
    for read in (RATE, {"regex": r"time=(?P<time>\d)", "date": r"on (?P<date>\S+)"}):
        furlong.campaign("r.yaml", read=read)
        furlong("import", "a.log", "--read", "r.yaml")
    (run,) = furlong.runs("--all")
    assert (value(run, "time"), run["started"]) == (2, "2020-09-04T08:00:00Z")


def test_a_file_that_fits_the_name_and_has_no_result_is_a_failed_run(furlong):
    words = ["import", "logs", "--name", "{model}__{env}.log"]
    logs = {"a__x": llama_row(1, ""), "a__y": "", "b__x": "GPU Hang\n", "b__y": llama_row(1, "") + sample("go/console")}
    for name, text in logs.items():
        furlong.write(f"logs/{name}.log", text)
    furlong.write("logs/README", "no run")
    furlong(*words)
    assert sorted((*run["cell"].values(), run["benchmark"], run["status"]) for run in furlong.runs()) == [
        ("a", "x", "llama-bench", "ok"), ("a", "y", "llama-bench", "incomplete"),
        ("b", "x", "llama-bench", "gpu_hang"), ("b", "y", "llama-bench", "incomplete")]
    assert "4 unchanged" in furlong(*words).err and len(furlong("report", "--format", "json").json["failures"]) == 3
    furlong.write("later/c__x.log", "it broke\n")
    furlong.write("logs/a__y.log", llama_row(2, "2020-09-04T08:00:00Z"))
    furlong(*words[:2], "later", *words[2:])
    assert sorted(furlong.statuses()) == ["gpu_hang", "incomplete", "incomplete", "ok", "ok"]
