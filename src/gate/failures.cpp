#include "gate/checks.hpp"

namespace furlong {
namespace {

/// A curve's points are not judged themselves, but its peak or sum means nothing without all of them.
bool is_needed(const Sample& sample, const CellSummary& variant, const Selection& selection) {
  const Keys keys = sample.keys().with(variant.keys());
  if (sample.metric->judged) return selection.keeps(keys);
  return std::ranges::any_of(sample.cell->definition->metrics.declared(), [&](const Metric& metric) {
    return same_name(metric.of, sample.metric->name) && sample.cell->definition->metrics.describe(metric.name).judged &&
           selection.keeps(keys.with({{metric_key, metric.name}}));
  });
}

/// What the baseline gave and the variant did not; empty if nothing.
std::string missing_result(const CellSummary& variant, const CellSummary& baseline, const Selection& selection,
                           AcceptedChanges& accepted) {
  if (variant.runs.empty()) return "it has not run";
  std::map<std::string, size_t> given;
  for (const Sample& sample : variant.samples) {
    given[series_identity(sample.metric->name, sample.output_keys)] = sample.values.size();
  }
  for (const Sample& sample : baseline.samples) {
    // What furlong could not measure is no fault of the variant.
    if (!sample.value || sample.metric->own != nullptr || !is_needed(sample, variant, selection)) continue;
    const std::string label = cell_label(sample.metric->name, sample.output_keys);
    const size_t values = given[series_identity(sample.metric->name, sample.output_keys)];
    if (values == 0 && accepted.allows_missing(variant, sample)) continue;
    if (values == 0) {
      const auto stranger = std::ranges::find_if(variant.samples, [&](const Sample& own) {
        return own.metric->name == sample.metric->name &&
               std::ranges::count(baseline.samples, own.output_keys, &Sample::output_keys) == 0;
      });
      return fmt::format(
          "it has no {}, which the baseline has{}", label,
          stranger == variant.samples.end()
              ? ""
              : fmt::format("; if its {} is that test under a new name, list the old name under 'accept'",
                            stranger->output_keys.text()));
    }
    if (values < variant.shown && sample.values.size() == baseline.shown) {
      return fmt::format("only {} of its {} have {}, which all of the baseline's have", values,
                         counted(variant.shown, "run"), label);
    }
  }
  return {};
}

size_t retried_failures(const CellSummary& cell) {
  size_t count = 0;
  for (const RetriedRuns& runs : cell.details().retried) count += runs.status == status::lost ? 0 : runs.count;
  return count;
}

/// Whether a fair coin would give one side so many of the failures less than once in a hundred times.
bool is_too_many(size_t own, size_t others) {
  const auto all = static_cast<double>(own + others);
  double log_chance = -all * std::log(2);  // of exactly `fewer` on the other side
  double chance = 0;
  for (size_t fewer = 0; fewer <= others; ++fewer) {
    chance += std::exp(log_chance);
    log_chance += std::log((all - static_cast<double>(fewer)) / static_cast<double>(fewer + 1));
  }
  return chance < 0.01;
}

}  // namespace

std::optional<GateFailure> failure_of(const CellSummary& variant, const CellSummary& baseline,
                                      const Selection& selection, AcceptedChanges& accepted) {
  const bool baseline_is_whole = baseline.runs.size() > baseline.failures().size();
  for (const Run& run : variant.failures()) {
    if (baseline_is_whole || !run.usable()) return GateFailure{&variant, run.status, run.evidence};
  }
  if (const std::string& failure = variant.details().warm_up_failure;
      !failure.empty() && baseline.details().warm_up_failure.empty()) {
    const size_t colon = failure.find(':');
    return GateFailure{&variant, failure.substr(0, colon), "in its warm-up" + failure.substr(colon)};
  }
  if (baseline.shown == 0) return std::nullopt;
  if (is_too_many(retried_failures(variant), retried_failures(baseline))) {
    return GateFailure{
        &variant, variant.details().retried.front().status,
        fmt::format("it failed {} before a retry worked, and the baseline {}",
                    counted(retried_failures(variant), "time"), counted(retried_failures(baseline), "time"))};
  }
  std::string missing = missing_result(variant, baseline, selection, accepted);
  return missing.empty() ? std::nullopt : std::optional(GateFailure{&variant, missing_status, std::move(missing)});
}

}  // namespace furlong
