#pragma once

#include <cstdint>

#include "base/units.hpp"
#include "model/key_pattern.hpp"
#include "model/limit.hpp"
#include "model/measure.hpp"
#include "model/own_metrics.hpp"
#include "model/run.hpp"

namespace furlong {

/// How repeats, or the points of a curve, become one value.
enum class Take : std::uint8_t { mean, median, min, max, first, last, sum, area, percentile };

struct Metric {
  std::string name;
  std::string unit{};
  Better better = Better::neither;
  double threshold = 0;
  Take take = Take::mean;
  double percent = 0;  ///< For `Take::percentile`.
  size_t skip = 0;
  std::string of{};
  std::string over{};
  std::string formula{};
  std::string weight{};
  std::vector<std::pair<std::string, Strings>> zero_beside{};  ///< Globs for `metric` and for keys.
  bool exact = false;
  bool may_vary = false;  ///< It is exact only for as long as its values repeat.
  bool judged = false;
  bool spoilt = false;             ///< It would be judged under a measure that leaves the clock alone.
  bool shown = false;              ///< In a report that selects no metric.
  bool named = false;              ///< By the user, and not only by a built-in reader.
  const OwnMetric* own = nullptr;  ///< Null unless its values are furlong's own.
  Place place{};
  std::vector<Limit> limits{};
  std::vector<std::pair<KeyPattern, double>> thresholds{};  ///< For some of its results. The first that matches holds.

  /// `keys` are those that the variants share, with the keys of the output.
  [[nodiscard]] double threshold_for(const Keys& keys) const;
  /// Whether the program says that this metric is zero by printing that result without it.
  [[nodiscard]] bool is_zero_beside(const std::string& other, const Keys& keys) const;
  /// Whether their values can be compared, although they may be of different benchmarks.
  [[nodiscard]] bool is_like(const Metric& other) const {
    return name == other.name && unit == other.unit && better == other.better;
  }
};

/// The `metrics` of a benchmark, and the rules for those that it does not name.
class Metrics {
 public:
  static constexpr double default_threshold = 0.02;

  Metrics() = default;
  /// `settings` maps names to their settings; `named` are those that the user wrote.
  Metrics(Node settings, Strings named, bool has_readers, double threshold = default_threshold,
          Measure measure = Measure::wall);

  static Metrics from_stored(const Node& stored);
  [[nodiscard]] Node stored() const;
  /// The same, with one threshold for all.
  [[nodiscard]] Metrics with_threshold(double threshold) const;
  /// The same, with those of furlong's own metrics judged that are among the `names`.
  [[nodiscard]] Metrics with_own_judged(const Strings& names) const;

  /// The same, with these judged whatever their settings say. Fails for one that cannot exist.
  [[nodiscard]] Metrics with_judged(const Strings& names) const;
  /// The same, with those of the kernel's counters counted that are among the `names`, and no more judged.
  [[nodiscard]] Metrics with_counters(const Strings& names) const;
  /// The same, with the measure's own metric in the place of `wall_time`.
  [[nodiscard]] Metrics measured_by(Measure measure) const;

  /// The same, for a benchmark that has a service or none. Fails for a named metric that does not go with that.
  [[nodiscard]] Metrics served(bool has_service, const Strings& printed) const;
  /// Fails for one of furlong's own that needs a service where there is none, or is ambiguous with one.
  void refuse_if_unmeasured(const std::string& name, const Place& place) const;
  /// Those of the kernel's counters that are asked for.
  [[nodiscard]] Strings counters() const;
  [[nodiscard]] bool asks_for_sensors() const;

  [[nodiscard]] Measure measure() const { return measure_; }
  [[nodiscard]] const std::vector<Metric>& declared() const { return declared_; }
  [[nodiscard]] const Metric* find(std::string_view name) const;
  /// Any metric, declared or not, with what its values came with. Without values, a name of furlong's means its own.
  [[nodiscard]] Metric describe(const std::string& name, const std::string& unit = {},
                                Source source = Source::process) const;
  [[nodiscard]] Metric describe(const Measurement& value) const {
    return describe(value.metric, value.unit, value.source);
  }
  /// Whether a described metric goes unjudged only because nobody said which way is better.
  [[nodiscard]] bool lacks_direction(const Metric& metric) const;
  /// Its place in reports: declared metrics come first.
  [[nodiscard]] size_t position(std::string_view name) const;

 private:
  [[nodiscard]] Metric parse(const Node& settings) const;
  [[nodiscard]] Metrics with_settings(Node settings) const;
  void parse_all();

  Node settings_ = Node::of_kind(Node::Kind::map);
  Strings named_;
  bool has_readers_ = false;
  bool has_service_ = false;
  double threshold_ = default_threshold;
  Measure measure_ = Measure::wall;
  std::vector<Metric> declared_;
};

}  // namespace furlong
