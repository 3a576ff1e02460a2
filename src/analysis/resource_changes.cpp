#include "analysis/summaries.hpp"
#include "base/averages.hpp"

namespace furlong {
namespace {

/// Smaller changes are not worth a word that nobody asked for.
constexpr double least_notable_change = 0.25;

std::optional<double> amount_in(const Run& run, const std::string& metric) {
  if (metric == cpu_time) return cpu_seconds_of(run);
  const Measurement* own = run.find(metric);
  return own != nullptr && own->source == Source::process ? own->value : std::nullopt;
}

}  // namespace

std::vector<ResourceChange> resource_changes(const std::vector<const Run*>& baseline,
                                             const std::vector<const Run*>& variant) {
  std::unordered_map<std::string_view, const Run*> by_round;
  for (const Run* run : baseline) {
    if (run->is_paired()) by_round[run->round_id] = run;
  }
  std::vector<ResourceChange> changes;
  // Clock ticks and the layout of memory make smaller differences.
  for (const auto& [metric, least] : {std::pair(peak_rss, 4.0 * 1024 * 1024), std::pair(cpu_time, 0.05)}) {
    std::vector<double> from;
    std::vector<double> to;
    for (const Run* run : variant) {
      if (!by_round.contains(run->round_id)) continue;
      const std::optional<double> before = amount_in(*by_round.at(run->round_id), metric);
      const std::optional<double> after = amount_in(*run, metric);
      if (!before || !after) continue;
      from.push_back(*before);
      to.push_back(*after);
    }
    if (from.empty() || std::abs(median(to) - median(from)) < least) continue;
    Pair pair(Better::lower, least_notable_change, false);
    for (size_t i = 0; i < from.size(); ++i) pair.add(from[i], to[i]);
    const Verdict verdict = pair.verdict(1);
    if (verdict == Verdict::worse || verdict == Verdict::better)
      changes.push_back({metric, verdict, median(from), median(to)});
  }
  return changes;
}

}  // namespace furlong
