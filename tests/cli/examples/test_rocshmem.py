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


def test_ten_iterations_of_a_large_suite_flag_exactly_what_changed(furlong):
    repo = Repository(furlong, "develop")
    furlong.write("scripts/build_configs/all_backends", BUILD)
    repo.commit(costs="SLOW=")
    repo.git("push", "origin", "develop")
    furlong.write(
        "scripts/functional_tests/driver.sh",
        """
        #!/bin/sh
        . "$1"
        echo >> "$COUNT"
        awk -v folder="$3" -v slow=",$SLOW," -v seed="$(wc -l < "$COUNT")" '
          function noisy(x) { return x * (0.995 + rand() / 100) }
          BEGIN {
            srand(seed)
            for (i = 1; i <= 70; i++) {
              file = folder "/t" i "_n2_w1_z1.log"
              print "# Volume (B)   Msg Size (B)   # of timed Msgs     Latency (us)    " \\
                "Bandwidth (GB/s)    Msg Rate (Msg/s)" > file
              row = "%-14s %-14s 10              %16.4f %19.4f %19.2f\\n"
              printf row, 1, 1, noisy(index(slow, "," i ",") ? 1.1 : 1), noisy(1), 900000 > file
              printf row, 4096, 4096, noisy(8), noisy(10), 100000 > file
            }
          }'
    """,
    )
    shutil.copy(EXAMPLES / "rocshmem.yaml", furlong / "furlong.yaml")
    repo.commit(costs="SLOW=7,42")
    gate = furlong("diff", "--iterations", "10", "--format", "json", status=1).json
    assert gate["m"] == 210
    flagged = {
        (c["keys"]["test"], c["metric"], c["verdict"])
        for c in gate["comparisons"]
        if c["verdict"] in ("worse", "better")
    }
    assert flagged == {("t7", "small_latency", "worse"), ("t42", "small_latency", "worse")}


def test_the_project_may_be_a_folder_of_a_larger_repository(furlong):
    repo = Repository(furlong, "develop")
    furlong.env.pop("OMPI_HOME", None)
    project = "projects/rocshmem"
    furlong.write(f"{project}/scripts/build_configs/all_backends", BUILD)
    furlong.write(f"{project}/scripts/functional_tests/driver.sh", DRIVER)
    shutil.copy(EXAMPLES / "rocshmem.yaml", furlong / project / "furlong.yaml")
    for start in (1, 1.5):
        furlong.write(f"{project}/costs", f"PUT_START={start} DEFAULT_PEAK=10")
        repo.commit()
    gate = furlong("diff", "--base", "HEAD~", "--format", "json", cwd=furlong / project, status=1).json
    assert [each["metric"] for each in gate["comparisons"] if each["verdict"] == "worse"] == ["small_latency"]
