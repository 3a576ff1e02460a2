"""examples/rocshmem.yaml, against a driver that prints rocSHMEM's format with numbers that the build decides."""
import shutil

from harness import EXAMPLES
from repository import Repository

BUILD = """
    #!/bin/sh
    mkdir -p tests/functional_tests
    { cat "$(dirname "$0")/../../costs"; for word; do echo "${word#-D}"; done; } \\
      > tests/functional_tests/rocshmem_functional_tests
"""
DRIVER = """
    #!/bin/sh
    . "$1"
    test "$2" = heatmap && test "${PATH%%:*}" = "$HOME/ompi/bin" || exit 1
    table() {
      echo '# Volume (B)   Msg Size (B)   # of timed Msgs     Latency (us)    Bandwidth (GB/s)    Msg Rate (Msg/s)'
      row='%-14s %-14s 10              %16.2f %19.2f %19.2f\\n'
      printf "$row" 1 1 "$1" 0 900000 64 64 2 1 800000 4096 4096 8 "$2" 100000
    }
    table "$PUT_START" 10 > "$3/put_n2_w1_z1_4096B.log"
    table 1 "${GET_PEAK:-$DEFAULT_PEAK}" > "$3/get_n2_w16_z128.log"
"""


def test_exactly_the_changed_metrics_are_flagged(furlong):
    repo = Repository(furlong, "develop")
    furlong.env.pop("OMPI_HOME", None)
    furlong.write("scripts/build_configs/all_backends", BUILD)
    repo.commit(costs="PUT_START=1 DEFAULT_PEAK=10")
    repo.git("push", "origin", "develop")
    furlong.write("scripts/functional_tests/driver.sh", DRIVER)
    shutil.copy(EXAMPLES / "rocshmem.yaml", furlong / "furlong.yaml")
    repo.commit(costs="PUT_START=1.5 DEFAULT_PEAK=10")

    gate = furlong("diff", "--variant-args", "wide:GET_PEAK=20:-DPUT_START=1", "--outdir", "plots", "--format", "json",
                   status=1).json
    verdicts = {(c["variant"]["revision"], c["keys"]["test"], c["metric"]): c["verdict"] for c in gate["comparisons"]}
    assert len(verdicts) == 12
    assert {which: verdict for which, verdict in verdicts.items() if verdict != "same"} == {
        ("head", "put", "small_latency"): "worse",
        ("wide", "get", "peak_bandwidth"): "better",
        ("wide", "get", "bandwidth_area"): "better"}
    assert "+50.0%" in (furlong / "plots/heatmap_summary.txt").read_text()
    assert len(list((furlong / "plots/per_test").glob("*.png"))) == 2
