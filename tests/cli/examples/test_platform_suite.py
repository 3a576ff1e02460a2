"""examples/platform-suite.yaml, which runs the entries of a suite and gathers their CSV files."""
from harness import EXAMPLES

LAUNCHER = """#!/bin/sh
printf '[%s]' "$@" >> calls; echo >> calls
mkdir -p "$2_logs"
case $3 in
  broken) exit 1 ;;
  silent) exit 0 ;;
  swapped) printf 'Latency;Variant name;Benchmark Name;THROUGHPUT;total_compiling_time;extra\\n2,5;v;%s;7;8;9\\n' $3 ;;
  *) printf '"benchmark name","Variant name","throughput","latency","total_compiling_time"\\r\\n'
     printf '"%s","good","1234567.891","2","3"\\r\\n"%s","bad","","",""\\r\\n' $3 $3 ;;
esac > new.csv
mv new.csv "$2_logs/benchmark_results.csv"
"""
HEADER = "benchmark name,variant_name,throughput,latency,total_compiling_time\n"


def suite(furlong, entries, status):
    furlong.write("run_benchmark.sh", LAUNCHER)
    furlong.write("assess_platform_benchmarks.yml", entries)
    furlong.write("furlong.yaml", (EXAMPLES / "platform-suite.yaml").read_bytes())
    return furlong("run", "--set", "sdk=/opt/my sdk", "--set", "logs=.", status=status)


def test_suite_is_merged_by_column_name_and_never_from_an_older_file(furlong):
    answer = suite(furlong, """
        a: {application_name: app, benchmark: first, build_steps: make clean && make}
        b: {application_name: app, benchmark: broken}
        c: {application_name: app, benchmark: silent}
        d: {application_name: other, benchmark: swapped, additional_dir: training}
        """, 1)
    assert answer.out == HEADER + "first,good,1234567.891,2,3\nfirst,bad,,,\nswapped,v,7,2.5,8\n"
    assert furlong.statuses() == ["partial", "runtime_error", "incomplete", "ok"] and "is stale" in answer.err
    assert furlong.lines("calls")[::3] == ["[/opt/my sdk][app][first][][make clean && make]",
                                           "[/opt/my sdk][other][swapped][training][]"]
    assert "--set sdk=VALUE" in furlong.refusal("run")


def test_suite_in_which_every_launcher_fails_still_has_its_header(furlong):
    assert suite(furlong, "b: {application_name: app, benchmark: broken}", 1).out == HEADER
