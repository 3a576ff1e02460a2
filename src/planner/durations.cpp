#include "planner/durations.hpp"

namespace furlong {

Durations::Model Durations::model_of(const std::vector<const CellDuration*>& cells) {
  Model model;
  for (const CellDuration* cell : cells) {
    for (const auto& [axis, value] : cell->cell) add_once(model.axes, axis);
  }
  model.levels.resize(model.axes.size());
  std::vector<FactorValue> values;
  for (const CellDuration* cell : cells) {
    FactorValue& value = values.emplace_back(FactorValue{{}, std::log(cell->seconds)});
    for (size_t axis = 0; axis < model.axes.size(); ++axis) {
      auto& levels = model.levels[axis];
      value.levels.push_back(levels.try_emplace(cell->cell.get(model.axes[axis]), levels.size()).first->second);
    }
  }
  model.fit = fit_additive(values);
  return model;
}

void Durations::load() {
  constexpr size_t most_in_a_model = 5000;
  if (store_ == nullptr) return;
  std::map<std::string, std::vector<const CellDuration*>> worked;
  for (const CellDuration& each : std::exchange(store_, nullptr)->durations()) {
    const CellDuration& kept = stored_[cell_identity(each.benchmark, each.cell)] = each;
    if (kept.is_of_failures || kept.seconds <= 0 || worked[kept.benchmark].size() == most_in_a_model) continue;
    worked[kept.benchmark].push_back(&kept);
  }
  for (const auto& [benchmark, cells] : worked) models_[benchmark] = model_of(cells);
}

std::optional<double> Durations::of_similar_cells(const std::string& benchmark, const Keys& cell) const {
  const auto found = models_.find(benchmark);
  if (found == models_.end()) return std::nullopt;
  const Model& model = found->second;
  double logarithm = model.fit.mean;
  for (size_t axis = 0; axis < model.axes.size(); ++axis) {
    const auto level = model.levels[axis].find(cell.get(model.axes[axis]));
    if (level != model.levels[axis].end()) logarithm += model.fit.effects[axis][level->second];
  }
  return std::exp(logarithm);
}

void Durations::add(const GroupScheduler& group, size_t comparisons) {
  const size_t rounds = group.rounds_left(comparisons);
  if (rounds == 0) return;
  load();
  total_.is_least |= group.policy().is_auto();
  const std::vector<bool> active = group.active();
  for (size_t variant = 0; variant < active.size(); ++variant) {
    if (!active[variant]) continue;
    const Keys& cell = group.cells()[variant];
    const auto own = stored_.find(cell_identity(group.benchmark(), cell));
    std::optional<double> seconds = own != stored_.end() ? std::optional(own->second.seconds) : std::nullopt;
    // A cell that failed at once may work next time, and one that hung may hang again.
    if (own == stored_.end() || own->second.is_of_failures) {
      seconds = std::max(seconds, of_similar_cells(group.benchmark(), cell));
    }
    if (!seconds) {
      ++total_.unknown_cells;
      continue;
    }
    total_.estimated_cells += own == stored_.end() ? 1 : 0;
    total_.seconds = total_.seconds.value_or(0) + *seconds * static_cast<double>(rounds);
  }
}

}  // namespace furlong
