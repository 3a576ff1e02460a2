#pragma once

#include "gate/remark.hpp"
#include "model/metric.hpp"
#include "report/document.hpp"
#include "stats/pair.hpp"

namespace furlong {

struct TunedValue {
  std::string metric;
  Keys keys;
  double value = 0;
  std::string unit;
};

/// What `furlong tune` found for one group of the axes that it did not search.
struct Tuning {
  struct Setting {
    Keys names;   ///< Of the searched axes.
    Keys fields;  ///< What a campaign needs to run it: the text and the fields of each of its cell's values.
    std::optional<double> value{};
  };
  struct Rival {
    Setting setting;
    Judgement judgement;  ///< Of the best against it, in the final rounds; of a challenger, against the best.
  };

  struct Fault {
    Keys names;
    std::string reason;
  };

  std::string benchmark;
  Keys group;
  size_t cells = 0;
  size_t trials = 0;
  size_t failed = 0;  ///< The trials that did not work, or broke a limit.
  size_t final_rounds = 0;
  bool lacks_finals = false;  ///< They were asked for, and were needed to choose among several cells.
  std::optional<Metric> metric{};
  std::optional<Setting> best{};  ///< Absent if nothing worked.
  bool is_baseline = false;
  std::optional<Rival> baseline{};
  std::optional<Rival> runner_up{};   ///< It is never ahead of the best.
  std::optional<Rival> challenger{};  ///< It looked better than the baseline, and was not proven so.
  std::vector<TunedValue> values{};   ///< Of the best: what is shown in reports or has a limit.
  std::optional<Fault> next{};        ///< The value after the largest that works.
  Remarks remarks{};

  void warn(std::string text) { remarks.push_back({Remark::Kind::left_out, std::move(text)}); }
};

Document tuning_document(const std::vector<Tuning>& results, bool of_largest);
std::string tuning_json(const std::vector<Tuning>& results);
/// The best cell of each group, as YAML for an axis's `entries`.
std::string tuning_entries(const std::vector<Tuning>& results);

}  // namespace furlong
