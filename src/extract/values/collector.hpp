#pragma once

#include <span>

#include "extract/reader_config.hpp"
#include "model/metric_units.hpp"

namespace furlong {

/// Gathers the numbers of one run, in each metric's unit, and makes one value of the repeats.
class Collector {
 public:
  static constexpr size_t max_measurements = 1'000'000;

  /// Thrown past that limit, since reading on would only take time.
  struct TooMany : std::exception {};

  explicit Collector(const ReaderConfig& config) : config_(config) {}

  /// Returns why the number cannot be taken, or nothing.
  std::string add(Measurement number, std::span<const double> samples = {});

  /// Facts in which rows with the same keys differ become keys, and are listed in `promoted`. A fault is put in
  /// `problem` unless that holds one already.
  std::vector<Measurement> finish(Strings& promoted, std::string& problem);

 private:
  struct Series {
    Measurement first;
    std::vector<double> values;
    std::vector<double> samples{};  ///< Of all its rows, in order.
  };

  /// Starts one if there is none for its metric, keys and facts.
  Series& series_of(const Measurement& number);
  /// Gives a number that was printed without a full unit the one that it stands for.
  void complete_unit(Measurement& number) const;

  const ReaderConfig& config_;
  std::vector<Series> series_;
  std::unordered_map<std::string, size_t> index_;
  MetricUnits units_;
};

/// One value from several, which are in order, by the metric's `take`. `area` is not for this.
double take_one(std::vector<double> values, const Metric& metric);

}  // namespace furlong
