"""Microbenchmark harnesses: published logs against their right answers, and the real programs."""
import subprocess

import pytest
from harness import DATA, expected_values, values

FORMATS = DATA / "formats"
FOLDERS = {"google-benchmark", "go", "hyperfine", "pytest-benchmark", "jmh", "criterion", "cargo-bench"}
METRICS = {"cpu": "cpu_time", "score": "throughput"}


@pytest.mark.parametrize("folder", sorted(FOLDERS))
def test_spot_values(furlong, folder):
    for row in expected_values(folder):
        word = row["metric"].replace(",", " ").split()[0]
        metric = "real_time" if (folder, word) == ("google-benchmark", "time") else METRICS.get(word, word)
        run = furlong("read", FORMATS / row["file"], "--format", "json").json
        (found,) = [m for m in run["measurements"] if m["metric"] == metric and row["row_key"] in m["keys"].values()]
        assert (found["value"], found["unit"]) == (pytest.approx(float(row["value"]), rel=1e-9), row["unit"])


@pytest.mark.parametrize("options, source", [
    ("", "output"), *[(f"--export-{kind} {{out}}/export", "{out}/export")
                      for kind in ("json", "csv", "markdown", "asciidoc", "orgmode")]])
def test_hyperfine(furlong, options, source):
    run = furlong.one_run(run=f"hyperfine -N --runs 2 {options} 'sleep 0.01' 'sleep 0.02'", rounds=1,
                          read={"use": "hyperfine", "from": source})
    assert run["status"] == "ok"
    assert values(run)["mean", "sleep 0.01"] >= 0.01
    assert values(run)["mean", "sleep 0.02"] >= 0.02


def test_hyperfine_with_a_failing_command(furlong):
    assert furlong.one_run(run="hyperfine false", rounds=1, read="hyperfine", status=1)["status"] == "command_failed"


# It reports its own time, so the results are the same on any machine.
PROGRAM = """
#include <benchmark/benchmark.h>
void Fixed(benchmark::State& state) {
  for (auto _ : state) state.SetIterationTime(0.002);
  state.SetBytesProcessed(state.iterations() * 2048);
  state.counters["share"] = 0.25;
}
BENCHMARK(Fixed)->UseManualTime()->Iterations(4)->Unit(benchmark::kMicrosecond);
void Broken(benchmark::State& state) { state.SkipWithError("no device"); }
BENCHMARK(Broken);
BENCHMARK_MAIN();
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("gbench") / "bench"
    subprocess.run(["c++", "-xc++", "-", "-o", path, "-lbenchmark", "-pthread"], input=PROGRAM, text=True, check=True)
    return path


@pytest.mark.parametrize("form", ["format=console", "counters_tabular=true", "format=json", "format=csv"])
@pytest.mark.parametrize("repeats", [
    "", "--benchmark_repetitions=3", "--benchmark_repetitions=3 --benchmark_report_aggregates_only=true"])
def test_google_benchmark(furlong, program, form, repeats):
    run = furlong.one_run(run=f"{program} --benchmark_filter=Fixed --benchmark_{form} {repeats}", rounds=1,
                          read="google-benchmark")
    read = [m for m in run["measurements"] if m["keys"]]
    assert run["status"] == "ok"
    assert {m["keys"]["test"] for m in read} == {"Fixed/iterations:4/manual_time"}
    assert {m["metric"]: m["value"] for m in read if m["metric"] != "cpu_time"} == pytest.approx(
        {"real_time": 2e6, "bytes_per_second": 1024000, "share": 0.25})
    assert {m["n"] for m in read} == {3 if repeats else None}


@pytest.mark.parametrize("form", ["console", "json", "csv"])
def test_google_benchmark_with_an_error(furlong, program, form):
    run = furlong.one_run(run=f"{program} --benchmark_format={form}", rounds=1, read="google-benchmark", status=1)
    assert run["status"] == "benchmark_error"
