"""Regressions in Python, Node and Java, explained with their own profilers.

The programs print a cost of their own, so that the verdict needs no quiet machine. The profiles are real.
"""
import pytest
from planted import PLANTED, is_right, python, side_of
from repository import Repository


def explained(furlong, files, settings, sides=(False, True), speeds=(100, 50)):
    repository = Repository(furlong)
    repository.campaign(**{"build": None, **settings, "run": settings["run"] + "; echo rate=$(cat speed)"},
                        metrics={"rate": {"better": "higher", "exact": True}}, rounds=2, warmup=1)
    for is_after, speed in zip(sides, speeds):
        repository.commit(speed=speed, **side_of(files, is_after, repeats=4))
    answer = furlong("diff", "--explain", "--format", "json", status=int(speeds[0] > speeds[1]))
    (comparison,) = answer.json["comparisons"]
    return comparison


def assert_names(comparison, culprit, files):
    assert comparison["causes"] and is_right(comparison["causes"][0], culprit, files), comparison["explanation"]


@pytest.mark.parametrize("language, name", [(language, name) for language in PLANTED for name in PLANTED[language]])
def test_the_first_cause_is_the_planted_one(furlong, language, name):
    culprit, make = PLANTED[language][name]
    files, settings = make()
    comparison = explained(furlong, files, settings)
    assert_names(comparison, culprit, files)
    assert comparison["causes"][0]["share"] > 0.5 or name != "standard library"  # through a recursion
    assert culprit in (furlong / comparison["explanation"]["profiles"] / "head.folded").read_text()


@pytest.mark.parametrize("language", PLANTED)
def test_equal_sides_have_no_cause(furlong, language):
    comparison = explained(furlong, *PLANTED[language]["more calls"][1](), sides=(False, False))
    assert comparison["causes"] == [] and "No function stands out." in comparison["explanation"]["lines"]


def test_a_speed_up_is_explained_and_the_commands_own_variables_hold(furlong):
    culprit, make = PLANTED["python"]["loop"]
    files = make()[0]
    files["src/library.py"] = files.pop("library.py")
    files["src/sitecustomize.py"] = "import builtins\nbuiltins.customised = True"
    files["bench.py"] += "assert customised"
    comparison = explained(furlong, files, {"run": "PYTHONPATH=src python3 bench.py"}, (True, False), (50, 100))
    assert_names(comparison, culprit, files)
    assert "of the gain is in scan (src/library.py:2)" in comparison["explanation"]["lines"][1]


def test_pytest_benchmark_and_a_pool_of_processes_are_seen_through(furlong):
    culprit, make = PLANTED["python"]["loop"]
    files = {**make()[0], "test_it.py": """import multiprocessing
from library import work
def in_pool():
    with multiprocessing.Pool(1) as pool:
        pool.apply(work)
def test_it(benchmark):
    benchmark.pedantic(in_pool, rounds=8)"""}
    assert_names(explained(furlong, files, {"run": "/usr/bin/python3 -m pytest -q"}), culprit, files)


def test_a_script_that_only_drives_a_library_in_c_is_not_blamed(furlong):
    files, settings = python("import ctypes\nwork = ctypes.CDLL('./libd.so').decode")()
    files["d.c"] = "void decode(void) {\n  for (volatile long i = 0; i < «5|60»000000; i = i + 1) {}\n}"
    settings["build"] = "cc -O2 -g -shared -fPIC -o libd.so d.c"
    assert_names(explained(furlong, files, settings), "decode", files)


def test_a_source_map_leads_from_a_bundle_to_its_source(furlong):
    culprit, make = PLANTED["node"]["loop"]
    files, settings = make()
    files["src/scan.ts"] = files.pop("library.js")
    # One line of the source for each of the bundle, after a line of its own.
    files["map"] = '{"version": 3, "sources": ["src/scan.ts"], "names": [], "mappings": ";AAAA' + ";AACA" * 6 + '"}'
    settings["build"] = "(echo '\"use strict\";'; cat src/scan.ts; echo '//# sourceMappingURL=map') > library.js"
    furlong.env["NODE_OPTIONS"] = "--no-warnings"
    assert_names(explained(furlong, files, settings), culprit, files)


def test_a_runtime_that_leaves_no_profile_is_told_with_the_mend(furlong):
    comparison = explained(furlong, PLANTED["python"]["loop"][1]()[0], {"run": "/usr/bin/python3 -E bench.py"})
    assert comparison["causes"] == [] and "start Python without -I, -E or -S" in comparison["explanation"]["lines"][2]
