"""The exports of furlong time against those of the real hyperfine."""
import json
import re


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
