"""Real inputs and outputs of the command-file and suite workflows."""
import csv

from harness import DATA, EXAMPLES, value

FORMATS = DATA / "formats"


def test_fbgemm_spot_values(furlong):
    run = furlong("read", FORMATS / "fbgemm/nbit_device.log", "--format", "json").json
    with open(FORMATS / "expected.csv", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["file"].startswith("fbgemm/")]
    assert len(rows) == 3
    for row in rows:
        metric, iteration = row["metric"].replace(" ", "_"), row["row_key"].removeprefix("Iteration ")
        read = value(run, metric, iteration=iteration) if iteration.isdigit() else value(run, "average_" + metric)
        assert read == float(row["value"])


def test_fbgemm_command_file(furlong):
    (cell,) = furlong("plan", EXAMPLES / "command-file.yaml", "--set", "base=python bench.py", "--format", "json",
                      "--set", f"file={FORMATS}/fbgemm/batch_input.txt").json["cells"]
    assert cell["command"].startswith("python bench.py device ") and " --tables 44 " in cell["command"]


def test_graphcore_suite_unchanged(furlong):
    launcher = furlong.write("launch", f"""
        #!/bin/sh
        mkdir -p {furlong.folder}/$2_logs
        sed s/notebook_benchmark/$3/g {FORMATS}/graphcore/benchmark_results.csv \\
          > {furlong.folder}/$2_logs/benchmark_results.csv
        """)
    variables = {"sdk": "x", "logs": furlong.folder, "launcher": launcher,
                 "suite": FORMATS / "graphcore/assess_platform_benchmarks.yml"}
    lines = furlong("run", EXAMPLES / "platform-suite.yaml", "-o", "results",
                    *[f"--set={name}={text}" for name, text in variables.items()], status=1).out.splitlines()
    assert lines[0] == "benchmark name,variant_name,throughput,latency,total_compiling_time"
    assert len(lines) == 4 and lines[1] == "tf1_tgn_train_real_1ipu,tf1_tgn_train_real_1ipu,,,"
