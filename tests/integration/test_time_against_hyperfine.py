"""The exports of furlong time against those of the real hyperfine."""
import json
import re

from harness import conda


def test_exports_have_the_same_layout(furlong):
    for tool in ["hyperfine", "furlong time"]:
        name = tool.split()[0]
        furlong.sh(f"{tool} -N -r 3 -u millisecond -L a 0.01,0.05 -L b x,y 'env B={{b}} sleep {{a}}' "
                   f"--export-json {name}.json --export-csv {name}.csv --export-markdown {name}.md")
    theirs, ours = [json.loads((furlong / f"{name}.json").read_text())["results"] for name in ["hyperfine", "furlong"]]
    for their, our in zip(theirs, ours, strict=True):
        assert {name: type(our[name]) for name in their if name not in ("user", "system")} == {
            name: type(field) for name, field in their.items() if name not in ("user", "system")}
        assert set(their) <= set(our)
        assert (our["command"], our["parameters"]) == (their["command"], their["parameters"])

    def shape(file):
        return [re.sub(r"\d[\d.e-]*( ± [\d.]+)?", "N", line) for line in furlong.lines(file) if line]

    assert shape("furlong.csv") == shape("hyperfine.csv") and shape("furlong.md") == shape("hyperfine.md")


def test_newer_flags_do_the_same(furlong):
    seen = []
    for tool in [conda("hyperfine-1.20", "hyperfine=1.20.0") / "hyperfine", "furlong time"]:
        furlong.sh(f"""rm -f ./*; {tool} -w 1 -r 2 -u millisecond --ignore-failure=1,2 --sort command \\
            --output=./a 'sleep 0.01; echo A | cat; touch "run-$HYPERFINE_ITERATION"' \\
            --output=./b 'sleep 0.1; echo B; exit 2' --export-asciidoc t.adoc --export-orgmode t.org""")
        seen.append({path.name: re.sub(r"\d[\d.]*( ± [\d.]+)?", "N", path.read_text())
                     for path in furlong.folder.iterdir()})
    assert seen[0] == seen[1]
