#include "workflows/tune/objective.hpp"

#include <cmath>

#include "base/averages.hpp"
#include "report/wording.hpp"

namespace furlong {
namespace {

Strings metrics_in(const Run& run) {
  Strings names;
  for (const Measurement& measurement : run.measurements) add_once(names, measurement.metric);
  return names;
}

}  // namespace

Objective::Objective(const BenchmarkInfo& benchmark, std::string metric, bool needs_metric, std::vector<Limit> limits,
                     const Selection& selection, Normaliser& normaliser)
    : benchmark_(benchmark),
      wanted_(std::move(metric)),
      needs_metric_(needs_metric),
      limits_(std::move(limits)),
      selection_(selection),
      normaliser_(normaliser) {
  for (const Metric& each : benchmark.metrics.declared()) append(limits_, each.limits);
  for (const Limit& limit : limits_) benchmark.metrics.refuse_if_unmeasured(limit.metric, limit.place);
  benchmark.metrics.refuse_if_unmeasured(wanted_, {});
}

void Objective::choose_metric(const Run& run) {
  std::vector<Metric> candidates;
  Strings names;
  for (const std::string& name : metrics_in(run)) {
    const Metric metric = benchmark_.metrics.describe(*run.find(name));
    if (wanted_.empty() ? !metric.judged || !selection_.keeps_metric(name) : name != wanted_) continue;
    candidates.push_back(metric);
    names.push_back(name);
  }
  if (candidates.empty() && !wanted_.empty()) {
    fail("--metric: '{}' gives no '{}'; {}", benchmark_.name, wanted_, suggest(wanted_, metrics_in(run)));
  }
  if (candidates.size() == 1 && (candidates.front().better != Better::neither || !needs_metric_))
    metric_ = candidates.front();
  if (metric_ || !needs_metric_) return;
  if (candidates.size() > 1)
    fail("'{}' judges {}; choose one to tune with --metric", benchmark_.name, join(names, " and "));
  fail("it is not known whether more or less {} is better; set 'better' under 'metrics'",
       wanted_.empty() ? join(metrics_in(run), " or ") : wanted_);
}

std::vector<const Measurement*> Objective::selected(const Run& run, const std::string& metric) const {
  std::vector<const Measurement*> rows;
  for (const Measurement& each : run.measurements) {
    if (each.metric == metric && each.value && selection_.keeps(run.keys_of(each))) rows.push_back(&each);
  }
  return rows;
}

std::string Objective::broken_limit(const Run& run) const {
  for (const Limit& limit : limits_) {
    if (run.find(limit.metric) == nullptr) {
      const OwnMetric* own = find_own_metric(limit.metric);
      fail(limit.place, "{} gave no '{}'; {}", cell_label(run.benchmark, run.cell), limit.metric,
           own != nullptr ? fmt::format("it needs {}", own->needs) : suggest(limit.metric, metrics_in(run)));
    }
    for (const Measurement& each : run.measurements) {
      if (each.metric != limit.metric || !each.value || limit.allows(*each.value, each.unit)) continue;
      return fmt::format("{} is {}, with {}", cell_label(each.metric, each.keys), with_unit(*each.value, each.unit),
                         limit.text);
    }
  }
  return {};
}

std::vector<TunedValue> Objective::values_of(Run run) {
  normaliser_.apply(run);
  std::vector<TunedValue> values;
  for (const std::string& name : metrics_in(run)) {
    const bool is_wanted =
        benchmark_.metrics.describe(*run.find(name)).shown || std::ranges::count(limits_, name, &Limit::metric) > 0;
    for (const Measurement* row : is_wanted ? selected(run, name) : std::vector<const Measurement*>{})
      values.push_back({name, row->keys, row->value.value_or(0), row->unit});
  }
  return values;
}

Score Objective::score(Run run) {
  if (run.status != status::ok)
    return {.fault = run.evidence.empty() ? run.status
                                          : fmt::format("{}: {}", run.status, split(run.evidence, '\n').front())};
  normaliser_.apply(run);
  if (!metric_) choose_metric(run);
  Score score{.fault = broken_limit(run)};
  score.works = score.fault.empty();
  std::vector<double> values;
  for (const Measurement* row : metric_ ? selected(run, metric_->name) : std::vector<const Measurement*>{}) {
    values.push_back(row->value.value_or(0));
  }
  score.rows = values.size();
  if (values.empty()) return {.works = score.works && !needs_metric_, .fault = score.fault};
  const bool are_positive = std::ranges::min(values) > 0;
  has_only_positive_values_ &= are_positive;
  if (values.size() == 1) {
    score.value = values.front();
  } else if (are_positive) {
    for (double& value : values) value = std::log(value);
    score.value = std::exp(mean(values));
  } else if (needs_metric_) {
    fail("{} has a row that is not above 0, so its rows have no geometric mean; choose one with --only",
         cell_label(run.benchmark, run.cell));
  }
  return score;
}

double Objective::cost_of(double value) const {
  const double size = has_only_positive_values_ ? std::log(value) : value;
  return metric_ && metric_->better == Better::higher ? -size : size;
}

}  // namespace furlong
