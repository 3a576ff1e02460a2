#include "analysis/summaries.hpp"
#include "base/averages.hpp"

namespace furlong {
namespace {

/// Smaller changes are not worth a word that nobody asked for.
constexpr double least_notable_change = 0.25;

std::optional<double> amount_in(const Run& run, const std::string& metric) {
  if (metric == cpu_time) return cpu_seconds_of(run);
  const Measurement* own = run.find(metric);
  return own != nullptr && own->source != Source::output && own->value
             ? convert(*own->value, own->unit, find_own_metric(metric)->unit)
             : std::nullopt;
}

/// What `value_of` gives for both sides, in each round that they shared.
std::pair<std::vector<double>, std::vector<double>> paired_values(
    const std::vector<const Run*>& baseline, const std::vector<const Run*>& variant,
    const std::function<std::optional<double>(const Run&)>& value_of) {
  std::unordered_map<std::string_view, const Run*> by_round;
  for (const Run* run : baseline) {
    if (run->is_paired()) by_round[run->round_id] = run;
  }
  std::vector<double> from;
  std::vector<double> to;
  for (const Run* run : variant) {
    if (!by_round.contains(run->round_id)) continue;
    const std::optional<double> before = value_of(*by_round.at(run->round_id));
    const std::optional<double> after = value_of(*run);
    if (!before || !after) continue;
    from.push_back(*before);
    to.push_back(*after);
  }
  return {from, to};
}

Verdict verdict_on(const std::vector<double>& from, const std::vector<double>& to, double threshold,
                   size_t comparisons) {
  Pair pair(Better::lower, threshold, false);
  for (size_t i = 0; i < from.size(); ++i) pair.add(from[i], to[i]);
  return pair.verdict(comparisons);
}

}  // namespace

std::vector<ResourceChange> resource_changes(const std::vector<const Run*>& baseline,
                                             const std::vector<const Run*>& variant) {
  std::vector<ResourceChange> changes;
  // Clock ticks and the layout of memory make smaller differences.
  constexpr double mib = 1024 * 1024;
  static const std::vector<std::pair<std::string, double>> least_changes{
      {peak_rss, 4 * mib},         {client_peak_rss, 4 * mib}, {service_peak_rss, 4 * mib},
      {peak_gpu_memory, 64 * mib}, {cpu_time, 0.05},           {service_cpu_time, 0.05}};
  for (const auto& [metric, least] : least_changes) {
    const auto [from, to] =
        paired_values(baseline, variant, [&name = metric](const Run& run) { return amount_in(run, name); });
    if (from.empty() || std::abs(median(to) - median(from)) < least) continue;
    const Verdict verdict = verdict_on(from, to, least_notable_change, 1);
    if (verdict == Verdict::worse || verdict == Verdict::better)
      changes.push_back({metric, verdict, median(from), median(to)});
  }
  return changes;
}

bool has_moved(const Comparison& change, const std::vector<const Run*>& baseline,
               const std::vector<const Run*>& variant, size_t comparisons) {
  const Sample& sample = *change.variant;
  const double gap = relative_gap(change.baseline->value.value_or(0), sample.value.value_or(0)).value_or(HUGE_VAL);
  if (change.baseline->value == sample.value || gap <= sample.threshold()) return false;
  const auto [from, to] = paired_values(baseline, variant, [&](const Run& run) -> std::optional<double> {
    const auto found = std::ranges::find_if(run.measurements, [&](const Measurement& each) {
      return each.metric == sample.metric->name && each.keys == sample.output_keys;
    });
    return found == run.measurements.end() ? std::nullopt : found->value;
  });
  const Verdict verdict = verdict_on(from, to, sample.threshold(), comparisons);
  if (verdict != Verdict::inconclusive) return verdict != Verdict::same;
  // No round is played for its sake, so there may be too few for a proof.
  const bool ran_the_same = !variant.back()->conduct.empty() && variant.back()->conduct == baseline.back()->conduct;
  return std::cmp_less(from.size(), rounds_needed(comparisons)) && !ran_the_same &&
         differ_clearly(*change.baseline, sample) &&
         (sample.metric->exact || gap > large_regression(sample.threshold()));
}

}  // namespace furlong
