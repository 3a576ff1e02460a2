"""`{undecided}` as the filter of the real Google Benchmark and `go test`. Both programs report made-up times."""
import pytest

GOOGLE = """
    #include <benchmark/benchmark.h>
    #include <cstdlib>
    #include <fstream>
    #include <random>
    void Test(benchmark::State& state) {
      const int number = state.range(0), round = atoi(getenv("ROUND"));
      const bool is_new = getenv("SIDE")[0] == 'n', is_changed = number == 7 || number == 42;
      std::mt19937 random(number * 1000 + round * 2 + is_new);
      // The two that changed are also the noisy ones, so that they hold the suite up.
      const double noise = std::normal_distribution<>(1, is_changed ? 0.08 : 0.003)(random);
      for (auto _ : state) state.SetIterationTime(0.001 * noise * (is_new && is_changed ? 1.07 : 1));
      std::ofstream("executions", std::ios::app) << number << '\\n';
    }
    BENCHMARK(Test)->DenseRange(1, 60)->UseManualTime()->Iterations(1)->Unit(benchmark::kMicrosecond);
    BENCHMARK_MAIN();
"""
GO = """
    package suite

    import ("os"; "strconv"; "testing")

    func report(b *testing.B, open bool) {
        round, _ := strconv.Atoi(os.Getenv("ROUND"))
        time := 1000.0
        if open && os.Getenv("SIDE") == "new" { time += float64(round%2*200 - 100) }
        b.ReportMetric(time, "ns/op")
    }
    func BenchmarkPlain(b *testing.B) { report(b, false) }
    func BenchmarkOpen(b *testing.B) { report(b, true) }
    func BenchmarkOpenToo(b *testing.B) { report(b, false) }
    func BenchmarkSizes(b *testing.B) {
        b.Run("n=1", func(b *testing.B) { report(b, false) })
        b.Run("n=2 (large)", func(b *testing.B) { report(b, true) })
    }
"""
SIDES = {"matrix": {"side": ["old", "new"]}, "baseline": {"side": "old"}, "rounds": "auto",
         "env": {"SIDE": "{side}", "ROUND": "{round}"}}


def test_sixty_google_benchmarks_take_a_third_of_the_executions(furlong):
    furlong.write("suite.cc", GOOGLE)
    furlong.sh("c++ -o suite suite.cc -lbenchmark -lpthread")

    def executions(command):
        (furlong / "executions").unlink(missing_ok=True)
        # A real suite takes longer than ten seconds, after which a group no longer plays on to the raised bar.
        furlong.campaign(
            run=command, prepare="test {round}{side} != 1old || sleep 10", read="google-benchmark", **SIDES
        )
        furlong("run")
        gate = furlong("check", "--format", "json", status=1).json
        assert gate["failures"] == []
        assert {c["keys"]["test"].split("/")[1] for c in gate["comparisons"] if c["verdict"] == "worse"} == {"7", "42"}
        return len(furlong.lines("executions"))

    whole, filtered = executions("./suite"), executions("./suite --benchmark_filter={undecided}")
    print(f"{filtered} executions against {whole}")
    assert filtered <= whole / 3


@pytest.mark.parametrize("processors", [1, 4])
def test_go_repeats_only_what_is_open(furlong, processors):
    furlong.write("suite_test.go", GO)
    furlong.write("go.mod", "module suite\n")
    furlong.sh("go test -c -o suite")
    furlong.campaign(
        run=f"./suite -test.cpu {processors} -test.benchtime 1x -test.bench {{undecided}}",
        read="go",
        max_rounds=40,
        **SIDES,
    )
    furlong("run")
    gate = furlong("check", "--format", "json").json
    assert gate["failures"] == []
    rounds = {c["keys"]["test"].removesuffix("-4"): c["rounds"] for c in gate["comparisons"]}
    assert rounds == {"BenchmarkPlain": 30, "BenchmarkOpen": 40, "BenchmarkOpenToo": 30, "BenchmarkSizes/n=1": 30,
                      "BenchmarkSizes/n=2_(large)": 40}
