"""Catch2, vitest, Benchmark.js, pyperf and Go, run for real."""
import json
import os
import re
import statistics
import subprocess

import pytest
from harness import conda, value


def read(furlong, command):
    """What the command printed, and what is read from that without being told the format."""
    log = furlong.sh(f"{command} 2>&1", status=None).out
    return log, furlong.read(log.encode(), status=None)


def names(run):
    return {m["keys"]["test"] for m in run["measurements"] if m["value"] is not None}


LONG_NAME = "a name that is so long that the table must wrap it over more than two of its lines"
CATCH2 = """
#include <catch2/benchmark/catch_benchmark.hpp>
#include <catch2/catch_test_macros.hpp>
int work() { volatile int sum = 0; for (int i = 0; i < 999; ++i) sum = sum + i; return sum; }
TEST_CASE("sums") {
  SECTION("a") { BENCHMARK("work") { return work(); }; }
  SECTION("b") { BENCHMARK("work") { return work(); }; BENCHMARK("LONG_NAME") { return work(); }; }
}
TEST_CASE("throws") { BENCHMARK("work") { throw std::runtime_error("no device"); return 1; }; }
TEST_CASE("skips") { SKIP("no device"); }
""".replace("LONG_NAME", LONG_NAME)


@pytest.fixture(scope="module")
def catch2(tmp_path_factory):
    root = conda("catch2", "catch2=3.16.0").parent
    path = tmp_path_factory.mktemp("catch2") / "bench"
    subprocess.run(["c++", "-std=c++17", "-xc++", "-", "-o", path, f"-I{root}/include", f"-L{root}/lib", "-lCatch2Main",
                    "-lCatch2", f"-Wl,-rpath,{root}/lib"], input=CATCH2, text=True, check=True)
    return f"{path} --benchmark-samples 3 --benchmark-resamples 10 --benchmark-warmup-time 1"


@pytest.mark.parametrize("options", ["", "--benchmark-no-analysis", "--reporter xml"])
def test_catch2(furlong, catch2, options):
    log, run = read(furlong, f"{catch2} {options} sums")
    assert (run["status"], names(run)) == ("ok", {"sums > a > work", "sums > b > work", f"sums > b > {LONG_NAME}"})
    if "xml" in options:
        assert [m["value"] for m in run["measurements"]] == list(map(float, re.findall('<mean value="(.*?)"', log)))
    assert read(furlong, f"{catch2} {options} sums,throws")[1]["status"] == "benchmark_error"
    assert read(furlong, f"{catch2} {options} sums,skips")[1]["status"] == "partial"


def install_with_npm(furlong, *packages):
    furlong.env["PATH"] = f"{conda('nodejs', 'nodejs=22')}{os.pathsep}{furlong.env['PATH']}"
    furlong.write("package.json", "{}")
    furlong.execute(["npm", "install", "--no-audit", "--no-fund", "--prefer-offline", *packages])


QUICK = """
        const quick = {time: 5, iterations: 5, warmupTime: 0, warmupIterations: 1};
        const work = () => Array(999).join();"""


def test_vitest_3(furlong):
    install_with_npm(furlong, "vitest@3.2.7", "vite@6")
    suite = "import {bench, describe} from 'vitest';" + QUICK + """
        describe('a', () => { bench('work', work, quick);
                              describe('b', () => { bench('work', work, quick); MORE }) })"""
    furlong.write("x.bench.js", suite.replace("MORE", ""))
    _, console = read(furlong, "npx vitest bench --run --outputJson out.json")
    exported = furlong.read((furlong / "out.json").read_bytes())
    assert names(console) == names(exported) == {"x.bench.js > a > work", "x.bench.js > a > b > work"}
    assert console["status"] == exported["status"] == "ok"
    for name in names(console):
        precise = value(exported, "throughput", test=name)
        assert value(console, "throughput", test=name) == pytest.approx(precise, abs=.01)

    log, compared = read(furlong, "npx vitest bench --run --compare out.json --outputJson new.json")
    exported = furlong.read((furlong / "new.json").read_bytes())
    assert "(baseline)" in log and compared["status"] == "ok" and names(compared) == names(console)
    for name in names(compared):
        precise = value(exported, "throughput", test=name)
        assert value(compared, "throughput", test=name) == pytest.approx(precise, abs=.01)

    furlong.write("x.bench.js", suite.replace("MORE", "bench('throws', () => { throw new Error('no device') })"))
    assert read(furlong, "npx vitest bench --run --outputJson out.json")[1]["status"] == "benchmark_error"
    assert furlong.read((furlong / "out.json").read_bytes(), status=None)["status"] == "partial"


def test_vitest_5(furlong):
    install_with_npm(furlong, "vitest@5.1.2", "vite@7")
    furlong.write("x.bench.js", "import {describe, test} from 'vitest';" + QUICK + """
        describe('a', () => { test('b', async ({bench}) => { await bench('work', work).run(quick) }) })
        test.skip('skipped', () => {})""")
    _, console = read(furlong, "npx vitest bench --run --reporter=default --reporter=json --outputFile=out.json")
    exported = furlong.read((furlong / "out.json").read_bytes(), status=None)
    assert names(console) == names(exported) == {"x.bench.js > a > b > work"}
    assert exported["status"] == "partial" and "1 skipped" in console["warnings"][0]
    keys = {"test": "x.bench.js > a > b > work"}
    assert value(console, "throughput", **keys) == pytest.approx(value(exported, "throughput", **keys), abs=.01)


def test_benchmark_js(furlong):
    install_with_npm(furlong, "benchmark@2.1.4")
    furlong.write("bench.js", """
        const suite = new (require('benchmark').Suite)();
        suite.add('Array#join', () => Array(999).join(), {maxTime: 0.01, minSamples: 2});
        if (process.argv[2]) suite.add('throws', () => { throw new Error('no device'); });
        suite.on('cycle', (event) => console.log(String(event.target))).run();
        console.log(suite[0].hz);""")
    log, run = read(furlong, "node bench.js")
    assert value(run, "throughput", test="Array#join") == pytest.approx(float(log.split()[-1]), abs=0.5)
    assert read(furlong, "node bench.js throw")[1]["status"] == "benchmark_error"


def test_pyperf(furlong):
    pyperf = f"{conda('pyperf', 'pyperf=2.9.0')}/python -m pyperf"
    timeit = f"{pyperf} timeit --processes 2 --values 2 --loops 10 --name sum"
    _, console = read(furlong, f"{timeit} -o out.json 'sum(range(999))'")
    text = (furlong / "out.json").read_bytes()
    mean = statistics.mean(x for run in json.loads(text)["benchmarks"][0]["runs"] for x in run.get("values", []))
    assert value(furlong.read(text), "time", test="sum") == pytest.approx(mean)
    assert value(console, "time", test="sum") == pytest.approx(mean, rel=0.01)
    assert value(read(furlong, f"{pyperf} stats out.json")[1], "time") == pytest.approx(mean, rel=0.01)
    assert read(furlong, f"{timeit} 1/0")[1]["status"] == "benchmark_error"


@pytest.mark.parametrize("option", ["-v", "-json"])
def test_go(furlong, option):
    furlong.write("go.mod", "module m\n")
    for package, time in (("a", 12.5), ("b", 40)):
        furlong.write(f"{package}/x_test.go", f"""
            package {package}
            import "testing"
            func BenchmarkFixed(b *testing.B) {{ b.ReportMetric({time}, "ns/op") }}
            func BenchmarkSkips(b *testing.B) {{ b.Skip("no device") }}
            func BenchmarkFails(b *testing.B) {{ b.Fatal("no device") }}
            func BenchmarkPanics(b *testing.B) {{ panic("no device") }}
            """)
    go = f"go test {option} -vet=off -benchtime 10x -cpu 1 ./... -bench"
    _, run = read(furlong, f"{go} Fixed")
    assert run["status"] == "ok"
    assert [value(run, "time", package=name, test="BenchmarkFixed") for name in ("m/a", "m/b")] == [12.5, 40]
    for name, status in (("Skips", "partial"), ("Fails", "benchmark_error"), ("Panics", "panic")):
        assert read(furlong, f"{go} 'Fixed|{name}'")[1]["status"] == status
