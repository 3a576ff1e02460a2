#include "extract/values/derive.hpp"

#include <cmath>
#include <iterator>
#include <set>

#include "extract/formats/row.hpp"
#include "extract/values/collector.hpp"
#include "extract/values/formula.hpp"

namespace furlong {
namespace {

Strings formula_inputs(const Metric& metric) { return Formula(metric.formula, metric.place).names(); }

double area_over_log2(const std::vector<std::pair<double, double>>& points) {
  double area = 0;
  for (size_t i = 1; i < points.size(); ++i) {
    const auto [x0, y0] = points[i - 1];
    const auto [x1, y1] = points[i];
    if (x0 > 0) area += (std::log2(x1) - std::log2(x0)) * (y0 + y1) / 2;  // size 0 has no place on a log axis
  }
  return area;
}

/// What the points of one curve have in common.
Keys keys_without(const Measurement& point, const std::string& over) {
  Keys rest = point.keys.without({over});
  for (const std::string& key : rest.names()) rest.set(key, point.facts.get(key + without_infix + over, rest.get(key)));
  return rest;
}

std::string number_within(const Measurement& point, const std::string& key) {
  for (const auto& [fact, value] : point.facts) {
    if (fact.starts_with(key + without_infix))
      return "; write 'over: " + fact.substr(key.size() + without_infix.size()) + "'";
  }
  return {};
}

/// Many programs leave out a count of zero. Without the zero, the first error or allocation would have no baseline.
void add_omitted_zeros(const Metric& metric, std::vector<Measurement>& measurements) {
  if (metric.zero_beside.empty()) return;
  std::set<std::string> known;
  for (const Measurement& each : measurements) {
    if (each.metric == metric.name) known.insert(each.keys.identity());
  }
  std::vector<Measurement> zeros;
  for (const Measurement& other : measurements) {
    if (!other.value || !metric.is_zero_beside(other.metric, other.keys)) continue;
    const bool is_new = known.insert(other.keys.identity()).second;
    if (is_new) zeros.push_back({metric.name, other.keys, 0.0, metric.unit, {}, {}, other.facts});
  }
  std::ranges::move(zeros, std::back_inserter(measurements));
}

/// What is derived keeps the facts of its inputs, since another log may make keys of them.
class Deriver {
 public:
  Deriver(const Metrics& metrics, const Keys& cell, std::vector<Measurement>& measurements)
      : metrics_(metrics), cell_(cell), measurements_(measurements) {}

  void derive(const Metric& metric) {
    if ((metric.of.empty() && metric.formula.empty()) || contains(begun_, metric.name)) return;
    begun_.push_back(metric.name);
    const Strings inputs = metric.of.empty() ? formula_inputs(metric) : Strings{metric.of};
    for (const std::string& name : inputs) {
      if (const Metric* input = metrics_.find(name)) derive(*input);
    }
    const std::string fault = metric.of.empty() ? evaluate(metric, inputs) : reduce(metric);
    if (!fault.empty() && metric.named && problem.empty()) {
      problem = fmt::format("cannot make {}: {}", metric.name, fault);
    }
  }

  std::string problem;

 private:
  std::string reduce(const Metric& metric) {
    struct Curve {
      Measurement result;
      std::vector<std::pair<double, double>> points;
    };
    std::vector<Curve> curves;
    std::map<std::string, size_t> index;
    for (const Measurement& point : measurements_) {
      if (!same_name(point.metric, metric.of) || !point.value) continue;
      const Keys described = point.facts.with(point.keys);
      const auto key =
          std::ranges::find_if(described, [&](const auto& entry) { return same_name(entry.first, metric.over); });
      if (key == described.end()) continue;
      const std::optional<double> x = key_number(key->second);
      if (!x) return fmt::format("{}={} is not a number{}", key->first, key->second, number_within(point, key->first));
      const Keys rest = keys_without(point, key->first);
      const size_t at = index.try_emplace(rest.identity(), curves.size()).first->second;
      if (at == curves.size()) curves.push_back({{metric.name, rest, {}, point.unit, {}, {}, point.facts}, {}});
      curves[at].result.facts = curves[at].result.facts.shared_with(point.facts);
      curves[at].points.emplace_back(*x, *point.value);
    }
    for (auto& [result, points] : curves) {
      std::ranges::stable_sort(points, {}, &std::pair<double, double>::first);
      if (metric.skip >= points.size()) {
        return fmt::format("'skip: {}' leaves none of its {}", metric.skip, counted(points.size(), "point"));
      }
      points.erase(points.begin(), points.begin() + static_cast<std::ptrdiff_t>(metric.skip));
      const std::vector<double> values = listed(std::views::values(points));
      const double value = metric.take == Take::area ? area_over_log2(points) : take_one(values, metric);
      result.value = metric.unit.empty() || result.unit.empty() ? value : convert(value, result.unit, metric.unit);
      if (!result.value) return fmt::format("{} cannot be converted to {}", result.unit, metric.unit);
      if (!metric.unit.empty()) result.unit = metric.unit;
      measurements_.push_back(std::move(result));
    }
    return curves.empty() ? fmt::format("no value of {} has the key '{}'", metric.of, metric.over) : "";
  }

  [[nodiscard]] Keys facts_as_input(const Measurement& input) const {
    const Metric* declared = metrics_.find(input.metric);
    const bool unit_is_fixed =
        input.unit.empty() || input.source != Source::output || (declared != nullptr && !declared->unit.empty());
    return unit_is_fixed ? input.facts : input.facts.with({{input_unit_fact + input.metric, input.unit}});
  }

  /// A formula is worked out for each row of its inputs. An input with fewer keys, such as wall_time, serves all rows.
  std::string evaluate(const Metric& metric, const Strings& inputs) {
    std::map<std::pair<std::string, std::string>, size_t> known;  // positions, by name and keys
    std::vector<Keys> rows;
    std::vector<Strings> key_sets{{}};
    size_t most_keys = 0;
    for (size_t at = 0; at < measurements_.size(); ++at) {
      const Measurement& input = measurements_[at];
      if (!names_match(inputs, input.metric) || !input.value) continue;
      known[{lower(replace_all(input.metric, " ", "_")), input.keys.identity()}] = at;
      add_once(key_sets, input.keys.names());
      most_keys = std::max(most_keys, input.keys.size());
      rows.push_back(input.keys);
    }
    if (rows.empty()) rows.emplace_back();

    const Formula formula(metric.formula, metric.place);
    std::vector<double> values(inputs.size());
    std::set<std::string> done;
    std::string lacking;
    const size_t size_before = measurements_.size();
    for (const Keys& keys : rows) {
      if (keys.size() < most_keys) continue;
      const bool is_new = done.insert(keys.identity()).second;
      if (!is_new) continue;
      bool complete = true;
      Keys facts;
      for (size_t i = 0; i < inputs.size(); ++i) {
        std::optional<double> value = key_number(keys.get(inputs[i], cell_.get(inputs[i])));
        for (const Strings& names : key_sets) {
          if (const auto found = known.find({lower(inputs[i]), keys.only(names).identity()}); found != known.end()) {
            value = measurements_[found->second].value;
            facts = facts.with(facts_as_input(measurements_[found->second]));
          }
        }
        values[i] = value.value_or(0);
        if (!value) lacking = inputs[i];
        complete &= value.has_value();
      }
      if (const double value = formula.evaluate(values); complete && std::isfinite(value)) {
        measurements_.push_back({metric.name, keys, value, metric.unit, {}, {}, std::move(facts)});
      }
    }
    if (measurements_.size() > size_before) return {};
    return lacking.empty() ? fmt::format("'{}' has no finite value", metric.formula)
                           : fmt::format("the run has no number called '{}'", lacking);
  }

  const Metrics& metrics_;
  const Keys& cell_;
  std::vector<Measurement>& measurements_;
  Strings begun_;
};

}  // namespace

std::string derive_metrics(const Metrics& metrics, const Keys& cell, std::vector<Measurement>& measurements) {
  for (const Metric& metric : metrics.declared()) add_omitted_zeros(metric, measurements);
  Deriver deriver(metrics, cell, measurements);
  for (const Metric& metric : metrics.declared()) deriver.derive(metric);
  return deriver.problem;
}

void check_formula(const Metric& metric) {
  if (!metric.formula.empty() && contains(formula_inputs(metric), metric.name)) {
    fail(metric.place, "the formula of '{}' uses its own name; give the result another name", metric.name);
  }
}

std::string rename_in_formula(const std::string& formula, const Keys& rename) {
  std::string result = formula;
  for (const auto& [from, to] : rename) result = Pattern("\\b" + Pattern::quote(from) + "\\b").replace_all(result, to);
  return result;
}

}  // namespace furlong
