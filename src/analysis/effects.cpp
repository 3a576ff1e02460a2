#include "analysis/effects.hpp"

#include "base/averages.hpp"
#include "stats/fair_trials.hpp"

namespace furlong {
namespace {

constexpr size_t most_option_values = 24;

struct OptionKey {
  std::string name;
  std::string axis;  ///< That it is a field of; or else its own name.
  Strings values{};  ///< The one that the others are set against comes first.
};

/// A field that tells each of many values apart, such as a path, is only another name for them.
Strings setting_fields(const std::map<std::string, Keys>& values) {
  std::map<std::string, std::set<std::string>> texts;
  for (const auto& [name, fields] : values) {
    for (const auto& [field, text] : fields) texts.try_emplace(field);
  }
  Strings settings;
  for (auto& [field, distinct] : texts) {
    for (const auto& [name, fields] : values) distinct.insert(fields.get(field));
    if (distinct.size() > 1 && (distinct.size() < values.size() || values.size() == 2)) settings.push_back(field);
  }
  return settings;
}

class EffectFinder {
 public:
  explicit EffectFinder(const Report& report) : report_(report) {
    for (const Table& table : report.tables) {
      for (const TableRow& row : table.rows) {
        for (const Entry& entry : row.entries) {
          const Sample* sample = entry.value() ? entry.sample : nullptr;
          if (sample != nullptr && sample->typical() > 0 && sample->metric->judged &&
              sample->metric->better != Better::neither)
            samples_.push_back(sample);
        }
      }
    }
    for (const BenchmarkInfo& benchmark : report.analysis->results().benchmarks) {
      for (const auto& [axis, values] : benchmark.fields) {
        for (const std::string& field : setting_fields(values)) add_once(fields_[axis], axis + '.' + field);
      }
    }
  }

  std::vector<Effect> find() {
    for (const OptionKey& option : options()) add_effects(option);
    for (Effect& effect : effects_) {
      sum_up(effect);
      find_split(effect);
    }
    judge_all();
    return std::move(effects_);
  }

 private:
  /// Its keys, and the fields that are settings.
  [[nodiscard]] Keys coordinates(const Sample& sample) const {
    Keys keys = sample.keys();
    if (fields_.empty()) return keys;
    const Keys all = sample.cell->definition->fields_of(sample.cell->axes);
    for (const auto& [axis, fields] : fields_) keys = keys.with(all.only(fields));
    return keys;
  }

  [[nodiscard]] std::vector<OptionKey> options() const {
    std::vector<OptionKey> all;
    for (const std::string& axis : report_.analysis->axes()) {
      all.push_back({axis, axis});
      for (const std::string& field : fields_.contains(axis) ? fields_.at(axis) : Strings{})
        all.push_back({field, axis});
    }
    for (OptionKey& option : all) option.values = values_among_cells(option);
    const Strings competing =
        report_.layout.output_keys_compete ? report_.layout.columns.value_or(Strings{}) : Strings{};
    for (const std::string& key : report_.analysis->output_keys()) {
      OptionKey option{key, key};
      for (const Sample* sample : samples_) {
        if (option.values.size() <= most_option_values && sample->output_keys.has(key))
          add_once(option.values, sample->output_keys.get(key));
      }
      if (contains(competing, key) || (key != test_key && option.values.size() == 2)) all.push_back(std::move(option));
    }
    std::erase_if(all, [](const OptionKey& option) {
      return option.values.size() < 2 || option.values.size() > most_option_values;
    });
    return all;
  }

  [[nodiscard]] Strings values_among_cells(const OptionKey& option) const {
    Strings values;
    std::map<std::string, size_t> weights;
    for (const CellSummary* cell : report_.cells) {
      const Keys& keys = cell->axes;
      if (!keys.has(option.axis)) continue;
      const std::string value =
          option.name == option.axis ? keys.get(option.axis) : cell->definition->fields_of(keys).get(option.name);
      add_once(values, value);
      if (values.size() > most_option_values) break;
      const std::string* of_baseline = report_.analysis->baseline(*cell->definition).find(option.axis);
      weights[value] += of_baseline != nullptr && *of_baseline == keys.get(option.axis) ? report_.cells.size() : 1;
    }
    const auto order = report_.layout.order.find(option.name);
    if (order != report_.layout.order.end()) weights[order->second.front()] = SIZE_MAX;
    const auto first = std::ranges::max_element(values, {}, [&](const std::string& value) { return weights[value]; });
    if (first != values.end()) std::rotate(values.begin(), first, first + 1);
    return values;
  }

  void add_effects(const OptionKey& option) {
    Strings varying{option.name, option.axis};
    if (option.name == option.axis && fields_.contains(option.axis))
      std::ranges::copy(fields_.at(option.axis), std::back_inserter(varying));
    // A field can leave several samples in one place, and then none of them has a certain partner.
    std::map<std::string, std::vector<std::pair<std::string, const Sample*>>> alike;
    for (const Sample* sample : samples_) {
      const Keys keys = coordinates(*sample);
      if (keys.has(option.axis)) alike[keys.without(varying).identity()].emplace_back(keys.get(option.name), sample);
    }
    for (const std::string& value : std::span(option.values).subspan(1)) {
      std::map<std::pair<std::string, Better>, Effect> by_metric;
      for (const auto& [identity, members] : alike) {
        const Sample* from = only_one(members, option.values.front());
        const Sample* to = only_one(members, value);
        if (from == nullptr || to == nullptr || !from->metric->is_like(*to->metric)) continue;
        const Effect first{to->metric, option.name, option.values.front(), value, option.values.size()};
        by_metric.try_emplace({to->metric->name, to->metric->better}, first).first->second.pairs.push_back({from, to});
      }
      for (auto& [metric, effect] : by_metric) effects_.push_back(std::move(effect));
    }
  }

  static const Sample* only_one(const std::vector<std::pair<std::string, const Sample*>>& members,
                                const std::string& value) {
    const Sample* found = nullptr;
    for (const auto& [own, sample] : members) {
      if (own == value && std::exchange(found, sample) != nullptr) return nullptr;
    }
    return found;
  }

  static void sum_up(Effect& effect) {
    double total = 0;
    for (const Effect::Contrast& pair : effect.pairs) {
      total += pair.log_ratio();
      effect.helps += pair.direction() > 0 ? 1 : 0;
      effect.hurts += pair.direction() < 0 ? 1 : 0;
    }
    effect.ratio = std::exp(total / static_cast<double>(effect.pairs.size()));
  }

  /// By the variance between a key's values against that within them, so a key gains nothing by having many values.
  void find_split(Effect& effect) const {
    constexpr double least_f = 4;
    std::vector<Keys> shared;
    Strings keys;
    for (const Effect::Contrast& pair : effect.pairs) {
      for (const auto& [key, value] : shared.emplace_back(coordinates(*pair.from).shared_with(coordinates(*pair.to))))
        add_once(keys, key);
    }
    double best = least_f;
    for (const std::string& key : keys) {
      std::map<std::string, std::vector<double>> by_value;
      for (size_t i = 0; i < shared.size(); ++i) by_value[shared[i].get(key)].push_back(effect.pairs[i].log_ratio());
      if (by_value.size() < 2 || by_value.size() == shared.size()) continue;
      double between = 0;
      double within = 1e-12;
      std::vector<Effect::Part> parts;
      for (const auto& [value, logs] : by_value) {
        const double centre = mean(logs);
        between += static_cast<double>(logs.size()) * std::pow(centre - std::log(effect.ratio), 2);
        for (const double each : logs) within += std::pow(each - centre, 2);
        parts.push_back({value, std::exp(centre), logs.size()});
      }
      std::ranges::sort(parts, {}, &Effect::Part::ratio);
      const double f = between / static_cast<double>(parts.size() - 1) /
                       (within / static_cast<double>(shared.size() - parts.size()));
      if (f <= best || parts.back().ratio / parts.front().ratio <= 1 + effect.metric->threshold) continue;
      best = f;
      effect.split_key = key;
      effect.parts = std::move(parts);
    }
  }

  /// One for each group in which the two sides were shuffled, however many rows it prints.
  static std::vector<double> fair_trials(const Effect& effect) {
    std::map<const GroupSummary*, std::vector<double>> groups;
    for (const Effect::Contrast& pair : effect.pairs) {
      const CellSummary& from = *pair.from->cell;
      const CellSummary& to = *pair.to->cell;
      if (&from != &to && from.group == to.group && from.draw != 0 && from.draw == to.draw)
        groups[from.group].push_back(pair.log_ratio());
    }
    std::vector<double> trials;
    trials.reserve(groups.size());
    for (const auto& [group, logs] : groups) trials.push_back(mean(logs));
    return trials;
  }

  void judge_all() {
    const std::vector<std::vector<double>> trials = mapped(effects_, fair_trials);
    const size_t judged = std::ranges::count_if(trials, [](const std::vector<double>& each) { return !each.empty(); });
    for (size_t i = 0; i < effects_.size(); ++i) {
      if (trials[i].empty()) continue;
      Effect& effect = effects_[i];
      Judgement judgement = judge_trials(trials[i], effect.metric->better, effect.metric->threshold, judged);
      // The verdict is of the typical group, and a few extreme ones can pull the mean elsewhere.
      const bool disagrees = judgement.verdict == Verdict::same
                                 ? relative_gap(effect.ratio, 1) > effect.metric->threshold
                                 : (judgement.ratio > 1) != (effect.ratio > 1);
      if (disagrees) std::tie(judgement.verdict, judgement.basis) = std::pair(Verdict::inconclusive, Basis::none);
      effect.judgement = judgement;
    }
  }

  const Report& report_;
  std::vector<const Sample*> samples_;
  std::map<std::string, Strings> fields_;  ///< By axis, those that are settings.
  std::vector<Effect> effects_;
};

}  // namespace

double Effect::Contrast::log_ratio() const { return std::log(to->typical() / from->typical()); }

int Effect::Contrast::direction() const {
  if (!differ_clearly(*from, *to)) return 0;
  return (log_ratio() > 0) == (to->metric->better == Better::higher) ? 1 : -1;
}

std::vector<Effect> find_effects(const Report& report) { return EffectFinder(report).find(); }

}  // namespace furlong
