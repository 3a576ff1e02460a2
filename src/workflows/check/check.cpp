#include "workflows/check/check.hpp"

namespace furlong {
namespace {

Results judged_as_asked(Results results, const CheckRequest& request) {
  for (BenchmarkInfo& benchmark : results.benchmarks) {
    const Metrics judged = benchmark.metrics.with_judged(request.options.also_judged);
    benchmark.metrics = judged.with_own_judged(request.selection.asked(metric_key));
    if (benchmark.metrics.declared().size() == judged.declared().size()) continue;
    benchmark.notes.emplace_back(
        "--only adds a metric that the campaign does not judge. For 'rounds: auto' to wait for its verdict, name it "
        "under 'metrics'.");
  }
  return results;
}

}  // namespace

Check::Check(const Store& store, const CheckRequest& request)
    : analysis(judged_as_asked(store.results().with_threshold(request.threshold), request),
               {.baseline = request.baseline,
                .all_metrics = request.selection.mentions(metric_key),
                .contests = request.has_tables}),
      gate(judge_gate(store, analysis, request.selection, request.options)) {}

}  // namespace furlong
