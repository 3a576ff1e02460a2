"""furlong import: keys from names, and logs that are imported again."""
from harness import RATE, imported, value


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
