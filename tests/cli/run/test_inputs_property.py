"""In a random project, a random change puts exactly the cells out of date that depend on it."""
import random

import pytest
from harness import RATE, value

CELLS = 3
KINDS = ["data", "optional", "variable", "pattern", "code"]
# For each language, what adds thing number @ of a kind to the sum.
USES = {
    "sh": {"data": "add $(cat data/@.txt)", "optional": "[ ! -e optional@ ] || add 1", "variable": "add ${KNOB@:-0}",
           "pattern": "set -- set@/*.in; add $#", "code": ". ./part@.sh"},
    "py": {"data": "total += int(open('data/@.txt').read())",
           "optional": "try:\n import optional@\n total += 1\nexcept ImportError:\n pass",
           "variable": "total += int(os.environ.get('KNOB@', 0))", "pattern": "total += len(glob.glob('set@/*.in'))",
           "code": "import part@; total += part@.n"},
    "c": {"data": '{ int n; fscanf(fopen("data/@.txt", "r"), "%d", &n); total += n; }',
          "optional": 'total += access("optional@", F_OK) == 0;',
          "variable": 'total += getenv("KNOB@") ? atoi(getenv("KNOB@")) : 0;',
          "pattern": '{ glob_t found; glob("set@/*.in", 0, 0, &found); total += found.gl_pathc; }',
          "code": 'total += *(int *)dlsym(dlopen("./part@.so", RTLD_NOW), "n");'},
}
PROGRAMS = {
    "sh": "total=0; add() { total=$((total + $1)); }\nUSES\necho rate=$total\n",
    "py": "import glob, os\ntotal = 0\nUSES\nprint(f'rate={total}')\n",
    "c": "".join(f"#include <{name}.h>\n" for name in ["dlfcn", "glob", "stdio", "stdlib", "unistd"])
         + 'int main(void) { int total = 0;\nUSES\nprintf("rate=%d\\n", total); }\n',
}
RUNS = {"sh": "sh cell{n}.sh", "py": "/usr/bin/python3 -S cell{n}.py", "c": "./cell{n}"}
HARMLESS = ["echo $RANDOM >> README.md", "echo $RANDOM > notes.txt", "touch data/* cell*", "echo > unused.py",
            "echo $RANDOM > data/other.txt", "cp -r data copy; rm -r data; mv copy data"]


def set_thing(furlong, language, kind, number, size):
    optional = f"optional{number}" + ".py" * (language == "py")
    code = {"sh": f"echo 'add {size}' > part{number}.sh", "py": f"echo 'n = 0{'+1' * size}' > part{number}.py",
            "c": f"echo 'int n = {size};' | cc -shared -xc -o part{number}.so -"}[language]
    if kind == "variable":
        furlong.env[f"KNOB{number}"] = str(size)
        return
    furlong.sh({"data": f"mkdir -p data; echo {size} > data/{number}.txt", "code": code,
                "optional": f"[ {size} = 0 ] || rm {optional} || touch {optional}",
                "pattern": f"mkdir -p set{number}; touch set{number}/{size}.in"}[kind])


@pytest.mark.parametrize("language", USES)
@pytest.mark.parametrize("seed", range(3))
def test_a_cell_is_measured_again_exactly_when_it_depends_on_the_change(furlong, language, seed):
    chance = random.Random(f"{language} {seed}")
    furlong.env.pop("PYTHONDONTWRITEBYTECODE", None)
    things = [(kind, number) for kind in KINDS for number in range(2)]
    used = [chance.sample(things, 4) for _ in range(CELLS)]
    for thing in things:
        set_thing(furlong, language, *thing, 0)
    for cell, own in enumerate(used):
        lines = "\n".join(USES[language][kind].replace("@", str(number)) for kind, number in own)
        furlong.write(f"cell{cell}.{language}", PROGRAMS[language].replace("USES", lines))
        if language == "c":
            furlong.sh(f"cc -w -o cell{cell} cell{cell}.c -ldl")
    furlong.campaign(matrix={"n": list(range(CELLS))}, run=RUNS[language], read=RATE)

    def measure():
        furlong("run")
        return {int(run["cell"]["n"]): (run["id"], value(run)) for run in furlong.runs()}

    before = measure()
    for step, change in enumerate(chance.sample(things + HARMLESS, 8), 1):
        furlong.sh(change) if change in HARMLESS else set_thing(furlong, language, *change, step)
        after = measure()
        dependants = {cell for cell in range(CELLS) if change in used[cell]}
        assert {cell for cell in range(CELLS) if after[cell][0] != before[cell][0]} == dependants, change
        assert {cell for cell in range(CELLS) if after[cell][1] != before[cell][1]} == dependants, change
        before = after
