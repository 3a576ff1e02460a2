// Memory and CPU time are measured in every run, and judged only if the campaign names them. These looks stand apart
// from the contests, so they never raise the bar for a verdict.

#include <array>
#include <cmath>

#include "base/averages.hpp"
#include "gate/gaps.hpp"

namespace furlong {
namespace {

/// Smaller changes are not worth a word that nobody asked for.
constexpr double least_notable_change = 0.25;
constexpr double mebibyte = 1024 * 1024;

struct Resource {
  std::string_view name;
  Strings metrics;          ///< Summed, since the kernel only samples how CPU time divides into user and system.
  double least_difference;  ///< Clock ticks and the layout of memory make smaller ones.
  double shown_unit;
  std::string_view shown_unit_name;
  bool follows_speed;  ///< A verdict in the same direction has told of it already.
};

const std::array<Resource, 2>& resources() {
  static const std::array<Resource, 2> all{{{"peak memory", {peak_rss}, 4 * mebibyte, mebibyte, "MiB", false},
                                            {"CPU time", {user_time, system_time}, 0.05, 0.001, "ms", true}}};
  return all;
}

std::optional<double> amount_in(const Run& run, const Resource& resource) {
  double sum = 0;
  for (const std::string& metric : resource.metrics) {
    const Measurement* measurement = run.find(metric);
    if (measurement == nullptr || !measurement->value || measurement->source != Source::process) return std::nullopt;
    sum += *measurement->value;
  }
  return sum;
}

struct ResourceChange {
  Verdict verdict;
  double from;
  double to;
};

std::optional<ResourceChange> clear_change(const CellResult& baseline, const CellResult& variant,
                                           const Resource& resource) {
  std::unordered_map<std::string_view, double> by_round;
  for (const Run* run : baseline.shown) {
    const std::optional<double> amount = amount_in(*run, resource);
    if (amount && run->is_paired()) by_round[run->round_id] = *amount;
  }
  std::vector<double> from;
  std::vector<double> to;
  for (const Run* run : variant.shown) {
    const std::optional<double> amount = amount_in(*run, resource);
    const auto partner = by_round.find(run->round_id);
    if (!amount || partner == by_round.end()) continue;
    from.push_back(partner->second);
    to.push_back(*amount);
  }
  if (from.empty() || std::abs(median(to) - median(from)) < resource.least_difference) return std::nullopt;
  Pair pair(Better::lower, least_notable_change, false);
  for (size_t i = 0; i < from.size(); ++i) pair.add(from[i], to[i]);
  const Verdict verdict = pair.verdict(1);
  if (verdict != Verdict::worse && verdict != Verdict::better) return std::nullopt;
  return ResourceChange{verdict, median(from), median(to)};
}

/// The baseline of the resource, unless the campaign or the selection has decided whether to judge it.
const CellResult* baseline_for(const CellResult& variant, const Resource& resource, const Selection& selection) {
  const std::string& metric = resource.metrics.front();
  if (variant.definition->metrics.find(metric) != nullptr || !selection.keeps_metric(metric)) return nullptr;
  for (const Sample* sample : variant.samples) {
    if (sample->metric->name == metric && sample->change != nullptr) return sample->change->baseline->cell;
  }
  return nullptr;
}

bool has_verdict(const CellResult& variant, Verdict verdict) {
  return std::ranges::any_of(variant.samples, [&](const Sample* sample) {
    return sample->change != nullptr && sample->change->paired && sample->change->judgement.verdict == verdict;
  });
}

std::optional<Gap> change_gap(const Cells& variants, const Selection& selection, const Resource& resource,
                              Verdict direction) {
  Strings about;
  Strings details;
  for (const CellResult* variant : variants) {
    const CellResult* baseline = baseline_for(*variant, resource, selection);
    if (baseline == nullptr || (resource.follows_speed && has_verdict(*variant, direction))) continue;
    const std::optional<ResourceChange> change = clear_change(*baseline, *variant, resource);
    if (!change || change->verdict != direction) continue;
    about.push_back(variant->label());
    details.push_back(fmt::format("from {:.0f} to {:.0f} {} in {}", change->from / resource.shown_unit,
                                  change->to / resource.shown_unit, resource.shown_unit_name, variant->label()));
  }
  if (about.empty()) return std::nullopt;
  const bool rose = direction == Verdict::worse;
  return Gap{rose ? Gap::Kind::unjudged_change : Gap::Kind::unjudged_gain, about,
             fmt::format("Not judged: {} {} {}. To judge it, name {} under 'metrics'.", resource.name,
                         rose ? "rose" : "fell", join_some(details, 3), join(resource.metrics, " and "))};
}

}  // namespace

std::vector<Gap> unjudged_changes(const Cells& variants, const Selection& selection) {
  std::vector<Gap> gaps;
  for (const Resource& resource : resources()) {
    for (const Verdict direction : {Verdict::worse, Verdict::better}) {
      if (std::optional<Gap> gap = change_gap(variants, selection, resource, direction))
        gaps.push_back(std::move(*gap));
    }
  }
  return gaps;
}

}  // namespace furlong
