"""What `furlong init` makes of a project's files. tests/integration runs such campaigns."""
import pytest

TESTED = '{"main": "benchmark.js", "scripts": {"test": "node test.js", "bench": "%s"}}'


@pytest.mark.parametrize("files, wanted, unwanted", [
    ({"package.json": TESTED % "", "benchmark.js": "exports.a = 1"}, "npm test", "benchmark.js"),
    ({"package.json": TESTED % "node bench.js", "bench.js": "while (Date.now() < end) work();"},
     "npm test", "bench.js"),
    ({"package.json": "\ufeff" + TESTED % "node bench/a.js", "bench/a.js": 'require("benchmark")'},
     "read: benchmark.js", "npm"),
    ({"setup.py": "", "bench.py": "print(timer.autorange())", "a/tests/test_a.py": ""},
     "overlay: [a/tests]", "bench.py"),
    ({"setup.py": "ext_modules = []", "lib/a/__init__.py": "", "bench.py": "run()"}, 'PYTHONPATH: "lib:."', "build:"),
    ({"setup.py": "ext_modules = []", "a.c": "", "bench {1}: it's.py": "run()"}, "build_ext", "tests"),
    ({"go.mod": "", "perf/a_test.go": "func BenchmarkA("}, "overlay: [perf/a_test.go]", "program"),
    ({"requirements.txt": "", "CMakeLists.txt": "add_executable(bench a.c)"}, "--target bench", "python"),
])
def test_it_measures_what_can_show_a_change_and_never_overlays_the_code(furlong, files, wanted, unwanted):
    for name, text in files.items():
        furlong.write(name, text)
    furlong("init")
    settings = "\n".join(line for line in furlong.lines("furlong.yaml") if not line.startswith("#"))
    assert wanted in settings and unwanted not in settings
    assert "1 cell" in furlong("plan").out


def test_a_kind_or_an_example_can_be_named(furlong):
    furlong.write("package.json", "{}")
    assert "this folder has no go.mod" in furlong.refusal("init", "go")
    furlong("init", "starter")
    assert "node" not in (furlong / "furlong.yaml").read_text()
