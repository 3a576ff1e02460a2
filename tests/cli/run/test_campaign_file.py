"""The campaign file: YAML, axes and placeholders."""
import shlex
import re

import pytest
from harness import AWKWARD, EXAMPLES


def cells(furlong, *words):
    return [cell["cell"] for cell in furlong("plan", "--format", "json", *words).json["cells"]]


def output(furlong):
    furlong("run")
    return [(furlong / "furlong.results" / run["logs"] / "stdout.log").read_text() for run in furlong.runs()]


@pytest.mark.parametrize("inside", [None, "env -i PATH=/usr/bin:/bin"])
@pytest.mark.parametrize("command", [
    "./show {v}", './show "{v}"', "./show '{v}'", "./show {v} | cat", './show "$(printf %s {v})"'])
def test_a_value_arrives_unchanged(furlong, inside, command):
    furlong.write("show", '#!/bin/sh\nprintf "%s|%s|%s" $# "$1" "$V"')
    furlong.campaign(matrix={"v": AWKWARD}, env={"V": "{v}"}, run=command, inside=inside)
    assert output(furlong) == [f"1|{text}|{text}" for text in AWKWARD]


@pytest.mark.parametrize("inside", [None, "nice"])
def test_placeholders_are_replaced_once(furlong, inside):
    furlong.campaign(vars={"x": "{y}", "y": 2}, run="echo {x} {y} {{y}} '${HOME}' '{print $1}'", inside=inside)
    assert output(furlong) == ["{y} 2 {y} ${HOME} {print $1}\n"]


def test_words_are_split_and_not_expanded(furlong):
    furlong.campaign(vars={"flags": "-a 'b c' $HOME *"}, run="printf [%s] {flags...} {build_args...}")
    assert output(furlong) == ["[-a][b c][$HOME][*]"]


def test_scalars_keep_their_spelling(furlong):
    furlong.write("furlong.yaml", "matrix: {v: [1.1, 1.10, 010, off, no, null]}\nrun: printf %s {v}")
    assert output(furlong) == ["1.1", "1.10", "010", "off", "no", "null"]


def test_merges(furlong):
    furlong.write("furlong.yaml", """
        x-a: &a {p: a, q: a}
        x-b: &b {q: b, r: b}
        x-defaults: &defaults {run: "echo {p}{q}{r}"}
        <<: *defaults
        vars: {<<: [*a, *b], p: own}
        """)
    assert output(furlong) == ["ownab\n"]


BOMB = "x-0: &n0 [a, a, a, a, a, a, a, a, a, a]\n" + "".join(
    f"x-{i}: &n{i} [{', '.join([f'*n{i - 1}'] * 10)}]\n" for i in range(1, 12))


@pytest.mark.parametrize("text, message", [
    ("run: a\ntimeout: 1s\nrun: b", "furlong.yaml:3:1: 'run' is given twice, on line 1 and on line 3"),
    ("x-a: &a [*a]\nrun: b", "furlong.yaml:1:10: the alias *a is inside its own anchor"),
    (BOMB, "past the limit"),
    ("run: {bin} -x", "put the command in quotes"),
    ("run: {bin}", "put it in quotes"),
    ("run: a\ntimout: 1s", "furlong.yaml:2:1: unknown setting 'timout'; did you mean 'timeout'?"),
    ("run: a\ntimeout: 90", "furlong.yaml:2:10: 'timeout' must be a duration with a unit"),
    ("matrix: {model: [a]}\nrun: x {modle}", "furlong.yaml:2:6: unknown placeholder {modle}; did you mean 'model'?"),
    ("matrix: {a: [1, 1]}\nrun: x", "twice"),
    ("matrix: {a: {files: '*.none'}}\nrun: x", "no file matches"),
    ("vars: {sdk: }\nrun: x {sdk}", "give it with --set sdk=VALUE"),
    ("matrix: {a: [1, 2]}\ncompare: a\nsetup: x {a}\nrun: x", "use 'prepare'"),
    ("matrix: {a: [1, 2]}\nbuild: x {a}\nrun: x", "{build}"),
    ("matrix: {a: [1, 2], b: {values: [1], when: {a: 1}}}\nrun: x {b}", "a=2 has no {b}"),
    ("matrix:\n\ta: [1]", "not tabs"),
    ("run: x\nread: llama", "no built-in reader 'llama'"),
    ("run: echo\u00a0a", "furlong.yaml:1:6: this holds a no-break space"),
    ("", "furlong init"),
])
def test_errors_come_before_anything_runs(furlong, text, message):
    furlong.write("furlong.yaml", text)
    assert message in furlong.refusal("run")
    assert not (furlong / "furlong.results").exists()


@pytest.mark.parametrize("inside", [None, "nice"])
def test_lookalike_names_get_their_own_logs(furlong, inside):
    names = ["q/4", "q_4", "../x", "..", "n" * 300 + "a", "n" * 300 + "b"]
    furlong.campaign(matrix={"v": names}, run="printf %s {v}", inside=inside)
    assert output(furlong) == names
    results = furlong / "furlong.results"
    assert all(results in (results / run["logs"]).resolve().parents for run in furlong.runs())
    assert sorted(path.name for path in furlong.folder.iterdir()) == ["furlong.results", "furlong.yaml"]


def test_when_exclude_and_include(furlong):
    furlong.write("furlong.yaml", """
        matrix:
          backend: [{name: rocm, family: gpu}, {name: cpu, family: host}]
          lt: {values: [1, 0], when: {backend.family: gpu}}
        exclude: [{backend: "r*", lt: 0}]
        include: [{backend: cpu, lt: 7}]
        env: {LT: "{lt}"}
        run: echo ${LT-unset} {lt...}
        """)
    assert cells(furlong) == [{"backend": "rocm", "lt": "1"}, {"backend": "cpu"}, {"backend": "cpu", "lt": "7"}]
    assert output(furlong) == ["1 1\n", "unset\n", "7 7\n"]


@pytest.mark.parametrize("source, names", [
    ({"from": 1, "to": 3}, "1 2 3"), ({"from": 0.1, "to": 0.3, "step": 0.1}, "0.1 0.2 0.3"),
    ({"from": 1, "to": 1000, "factor": 10}, "1 10 100 1000"), ({"from": 4, "to": 1, "step": -2}, "4 2")])
def test_ranges(furlong, source, names):
    furlong.campaign(matrix={"n": {"range": source}}, run="echo {n}")
    assert [cell["n"] for cell in cells(furlong)] == names.split()


def test_files_names_and_shards(furlong):
    for name in ["a/m.gguf", "b/m.gguf", "big-00001-of-00002.gguf", "big-00002-of-00002.gguf", "mmproj-x.gguf"]:
        furlong.write("models/" + name, name)
    furlong.campaign(matrix={"model": {"files": "models/**/*.gguf", "skip": "mmproj*"}}, run="cat {model}")
    assert [cell["model"] for cell in cells(furlong)] == ["a/m", "b/m", "big"]
    assert output(furlong)[2] == "big-00001-of-00002.gguf"
    (furlong / "models/big-00002-of-00002.gguf").unlink()
    assert "the shard models/big-00002-of-00002.gguf is missing" in furlong.refusal("plan")


def test_benchmarks_inherit_defaults(furlong):
    furlong.write("furlong.yaml", """
        vars: {a: top, b: top}
        run: echo {a} {b}
        benchmarks:
          one: {}
          two: {vars: {b: own}}
          three: {run: "echo {a}"}
        """)
    assert output(furlong) == ["top top\n", "top own\n", "top\n"]
    assert len(cells(furlong, "--only", "benchmark=t*", "--except", "benchmark=two")) == 1
    assert "the keys are: benchmark" in furlong.refusal("plan", "--only", "bench=one")


def test_commands_run_in_the_files_folder(furlong):
    furlong.write("sub/deep/x", "")
    furlong.campaign("sub/c.yaml", vars={"word": None}, dir="deep", run="echo {word} $PWD > {here}/seen")
    furlong("run", "sub/c.yaml", "--set", "word=a=b")
    assert furlong.lines("sub/seen") == [f"a=b {furlong / 'sub/deep'}"]
    assert (furlong / "sub/c.results/.gitignore").read_text() == "*\n"


def test_each_distinct_build_runs_once(furlong):
    furlong.campaign(matrix={"opt": [1, 2], "n": [1, 2]}, run="cat {build}/made # {n}",
                     build="echo {opt} | tee -a builds > {build}/made")
    assert output(furlong) == ["1\n", "1\n", "2\n", "2\n"]
    assert furlong.lines("builds") == ["1", "2"]


def test_the_environment_is_used_and_never_stored(furlong):
    furlong.env.update(TOKEN="hunter2secret", OTHER="inheritedsecret")
    furlong.campaign(env={"A": "${TOKEN}", "B": "${NOT_SET:-fallback}"}, run='[ "$A" = "$TOKEN" ] && echo $B')
    assert output(furlong) == ["fallback\n"]
    assert not any(b"secret" in path.read_bytes() for path in (furlong / "furlong.results").rglob("*.*"))
    furlong.env.update(TOKEN="another")
    assert "the environment changed" in furlong("plan").out


def test_llama_sweep_has_forty_commands_a_model(furlong):
    furlong("init", "llama-sweep")
    assert (furlong / "furlong.yaml").read_text() == (EXAMPLES / "llama-sweep.yaml").read_text()
    model = furlong.write("models/x/m-00001-of-00002.gguf", "")
    furlong.write("models/x/m-00002-of-00002.gguf", "")
    furlong.write("models/other.gguf", "")
    rocm = [f"rocm-{v}{w}" for v in ["6.4.4", "7.1", "7alpha", "7rc"] for w in ["", "-rocwmma"]]
    backends = [(name, f"env ROCBLAS_USE_HIPBLASLT={lt} /usr/local/bin", 2048)
                for name in rocm + ["rocm-7alpha-rocwmma-improved"] for lt in (1, 0)]
    backends += [(name, "/usr/sbin", 512) for name in ["vulkan-amdvlk", "vulkan-radv"]]
    expected = [f"toolbox run -c llama-{name} {start}/llama-bench -m {model} -ngl 99 -mmp 0 -fa {fa} -ub {ub} "
                "-d 512,32768 -r 3" for name, start, ub in backends for fa in (0, 1)]
    planned = furlong("plan", "--format", "json", "--only", "model=m").json["cells"]
    assert len(expected) == 40 and len(cells(furlong)) == 80
    words = [shlex.split(cell["command"]) for cell in planned]
    assert sorted(words) == sorted(map(shlex.split, expected))


@pytest.mark.parametrize("settings, advice", [
    ({"run": "echo ${level}"}, "write {level}"), ({"run": "echo -$level"}, "write {level}"),
    ({"env": {"A": "$level"}}, "write {level}"), ({"env": {"A": "lib:$PATH"}}, "write ${PATH}"),
    ({"env": {"A": "${NOT_SET}"}}, "write ${NOT_SET:-}"), ({"prepare": "rm -r x/${NOT_SET}"}, "write ${NOT_SET:-}"),
    ({"run": "echo ${NOT_SET:-} ${level:-} '${NOT_SET}' ${PPID}"}, None), ({"run": ". ./set.sh; echo ${A_B}"}, None),
    ({"run": "level={level}; echo $level"}, None), ({"run": "for level in 1; do echo $level; done"}, None),
    ({"run": "echo $level", "env": {"level": "{level}"}}, None), ({"env": {"A": "${NONE:-$PATH}:$ORIGIN"}}, None)])
def test_a_dollar_sign_in_the_wrong_place_is_refused(furlong, settings, advice):
    furlong.campaign(**{"matrix": {"level": [1, 9]}, "run": "true", **settings})
    told = furlong("plan", status=2 if advice else 0).err
    assert re.search(r"furlong.yaml:\d+:\d+: .*" + re.escape(advice), told) if advice else told == ""


def entries_ending_in(furlong, last_rows):
    furlong.write("e.csv", "name;batch;rate\nlight;64;0,5\nusual;256;1,25\nheavy;1.024;2\n" + last_rows)
    furlong.campaign(matrix={"e": {"entries": "e.csv"}}, run="echo {e.batch}")


@pytest.mark.parametrize("rows, more", [
    ("Total;1.344;3,75", []), ("Gesamt:;1344;", []), (";1344;3,75", []), ("Sum;=SUM(B2:B4);", []),
    ("Total;1344;3,75\nAverage;448;1,25", []), ("Subtotal;1344;3,75\nhuge;4096;1\nGrand Total;5440;4,75", ["huge"]),
    ("sum;8;1", ["sum"]), ("max;1024;2", ["max"]), ("total;8;1\nhuge;4096;1", ["total", "huge"]),
])
def test_a_row_of_totals_is_no_entry(furlong, rows, more):
    entries_ending_in(furlong, rows)
    assert [cell["e"] for cell in cells(furlong)] == ["light", "usual", "heavy", *more]


@pytest.mark.parametrize("row", ["Total;8;1", "Yhteensä;1344;3,75", "Average;448;1,25"])
def test_a_last_row_that_may_be_a_summary_is_refused(furlong, row):
    entries_ending_in(furlong, row)
    said = furlong.refusal("plan")
    assert "e.csv:5" in said and row.split(";")[0] in said and "move it above" in said


@pytest.mark.parametrize("encoding, end",
                         [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_files_however_they_were_saved(furlong, encoding, end):
    def save(name, text):
        furlong.write(name, text.replace("\n", end).encode(encoding))

    save("l.txt", "# comment\n\n -a é \n-a é\n")
    save("e.csv", "My entries;\n\nName;Batch Size\nx;8\n;\ny;\n")
    save("furlong.yaml", "matrix:\n  l: {lines: l.txt}\n  e: {entries: e.csv, defaults: {batch_size: 1}}\n"
                         "run: >\n  go {l...}\n  {e.batch_size}\n")
    cells = furlong("plan", "--format", "json").json["cells"]
    assert [(*cell["cell"].values(), cell["command"]) for cell in cells] == [
        (line, entry, f"go -a 'é' {size}") for line in ["-a é", "-a é #2"] for entry, size in [("x", 8), ("y", 1)]]


@pytest.mark.parametrize("settings, told", [
    ({"where": "device == 'cpu' || device == 'GPU'"}, "no value of 'device' is 'GPU'; did you mean 'gpu'?"),
    ({"exclude": [{"device": "tpu"}]}, "no value of 'device' is 'tpu'"),
    ({"depends": "dta/*.bin"}, "'depends' names dta/*.bin, but there is no such file"),
    ({"depends": ["{device}.txt", "!gone.log"]}, None),
    ({"depends": "made", "build": "touch made"}, None),
    ({"exclude": [{"device": "tpu"}], "benchmarks": {"a": {}, "b": {"matrix": {"device": ["tpu", "cpu"]}}}}, None),
], ids=str)
def test_a_setting_that_names_nothing_is_refused(furlong, settings, told):
    furlong.write("cpu.txt", "")
    furlong.campaign(matrix={"device": ["cpu", "gpu"]}, run="true", **settings)
    for command in ("plan", "run"):
        answer = furlong(command, status=2 if told else 0)
        assert told is None or re.search(r"furlong.yaml:\d+:\d+: " + re.escape(told), answer.err)


def test_what_a_build_did_not_make_is_missed_before_any_run(furlong):
    furlong.campaign(build="touch made", run="touch ran", depends="mad")
    assert "'depends' names mad" in furlong.refusal("run") and not (furlong / "ran").exists()
    assert "no command uses them" in furlong.refusal("plan", "--set", "build_args=-O3")
