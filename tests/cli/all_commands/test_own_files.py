"""furlong replaces and removes only what it wrote, and never the only copy of a result."""
import pytest
from harness import RATE
from histories import series
from repository import Repository

HIGHER = {"rate": {"better": "higher"}}


@pytest.fixture
def measured(furlong):
    furlong.campaign(matrix={"n": [1, 2]}, compare="n", run="echo {n} >> executions; echo rate={n}", read=RATE,
                     metrics=HIGHER)
    furlong("run", "--outdir", "first")
    furlong("history", "record", "--from", "furlong.results")
    return furlong


def files_of(furlong, folder):
    return {str(path.relative_to(furlong / folder)): path.read_bytes()
            for path in (furlong / folder).rglob("*") if path.is_file()}


def test_a_file_of_the_user_with_any_name_of_the_set_is_refused_before_anything_is_written(measured):
    names = set(files_of(measured, "first")) - {".furlong-report"}
    assert "index.html" in names and any(name.startswith("per_test/") for name in names)
    for number, name in enumerate(names):
        measured.write(f"docs{number}/{name}", "mine")
        assert f"did not write docs{number}/{name}" in measured.refusal("report", "--outdir", f"docs{number}")
        assert files_of(measured, f"docs{number}") == {name: b"mine"}


@pytest.mark.parametrize("words", [["run", "--fresh"], ["history", "show"]])
def test_other_commands_leave_the_users_page_and_measure_nothing_in_vain(measured, words):
    measured.write("docs/index.html", "mine")
    assert "--outdir" in measured.refusal(*words, "--outdir", "docs")
    assert files_of(measured, "docs") == {"index.html": b"mine"} and len(measured.lines("executions")) == 2


def test_a_file_that_the_user_has_changed_is_no_longer_furlongs(measured):
    (chart,) = (measured / "first/per_test").glob("*.txt")
    chart.write_text("my notes")
    assert chart.name in measured.refusal("report", "--outdir", "first")
    measured.campaign("other.yaml", run="true")
    measured("run", "other.yaml", "--outdir", "first")
    assert chart.read_text() == "my notes" and not chart.with_suffix(".png").exists()


def test_furlongs_own_page_is_replaced_however_it_came_there(measured):
    measured.write("site/index.html", measured("report", "--format", "html").out.encode())
    measured("history", "show", "--outdir", "site", "--title", "Later")
    assert "Later" in (measured / "site/index.html").read_text()
    measured("report", "--outdir", "site")


def test_a_diff_of_an_unchanged_tree_removes_only_its_own_pictures(furlong):
    repo = Repository(furlong)
    repo.campaign(rounds=2)
    repo.commit(speed=1, **{".gitignore": "site\n*.results"})
    furlong.write("speed", "2\n")
    furlong("diff", "--outdir", "site", status=None)
    furlong.write("site/index.html", "mine")
    assert "site/index.html" in furlong.refusal("diff", "--outdir", "site")
    repo.git("checkout", "speed")
    furlong("diff", "--outdir", "site")
    assert files_of(furlong, "site") == {"index.html": b"mine", ".furlong-report": b""}


@pytest.mark.parametrize("form", ["json", "csv", "markdown", "asciidoc", "orgmode"])
def test_an_export_replaces_only_an_export(furlong, form):
    furlong.write("README.md", "# Mine\n")
    assert "other than an export" in furlong.refusal("time", "touch ran", f"--export-{form}", "README.md")
    assert furlong.lines("README.md") == ["# Mine"] and not (furlong / "ran").exists()
    furlong.write("times", "")
    for command in ("true one", "true two"):
        furlong("time", "-r", "2", command, f"--export-{form}", "times")
    assert "two" in (furlong / "times").read_text()


@pytest.mark.parametrize("flags", [["--output", "data"], ["--input", "data", "--output", "link"],
                                   ["--output", "data", "--output", "null"]])
def test_output_does_not_replace_a_file_of_the_user(furlong, flags):
    furlong.write("data", "mine\n")
    (furlong / "link").symlink_to("data")
    assert "name another file, or remove it" in furlong.refusal("time", *flags, "touch ran", "true")
    assert furlong.lines("data") == ["mine"] and not (furlong / "ran").exists()


def test_output_replaces_an_earlier_output_until_that_is_edited(furlong):
    furlong.write("out", "")
    furlong("time", "-r", "1", "--output", "out", "echo one; false", status=1)
    furlong("time", "-r", "1", "--output", "./out", "echo two")
    assert furlong.lines("out") == ["two"]
    furlong.write("out", "two, and a remark\n")
    furlong.refusal("time", "--output", "out", "echo three")
    assert furlong.lines("out") == ["two, and a remark"]


def test_output_needs_no_cache(furlong):
    furlong.env["FURLONG_CACHE"] = str(furlong.write("no-folder", ""))
    furlong("time", "-r", "1", "--output", "out", "--output", "/dev/null", "echo one", "echo two")
    assert furlong.lines("out") == ["one"]


@pytest.mark.parametrize("flags", [[], ["--all"]])
def test_clean_keeps_a_point_that_waits_for_a_push(furlong, flags):
    repo = Repository(furlong)
    repo.campaign(rounds=2)
    repo.commit(speed=100)
    furlong("history", "record", "--store", "git:numbers")
    hook = furlong.write("../remote.git/hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    repo.commit(speed=101)
    furlong.refusal("history", "record", "--store", "git:numbers")
    hook.unlink()
    furlong("clean", *flags)
    assert not list((furlong / "../cache").glob("*/*/src"))
    repo.commit(speed=102)
    furlong("history", "record", "--store", "git:numbers")
    furlong.env["FURLONG_CACHE"] += "-of-another"
    assert [point["value"] for point in series(furlong, "--store", "git:numbers")[0]["points"]] == [100, 101, 102]
