#include "workflows/tune/trial_cells.hpp"

#include "base/averages.hpp"

namespace furlong {

TrialCells::TrialCells(TunePlayer& player, Objective& objective, Strings axes, std::vector<Position> positions)
    : player_(player), objective_(objective), axes_(std::move(axes)), positions_(std::move(positions)) {
  std::map<std::string, std::pair<size_t, const Run*>> stored;  // ids sort by time
  for (size_t index = 0; index < size(); ++index) {
    for (const Run& run : player_.runs(positions_[index])) {
      if (run.status != status::lost && !run.state.to_repeat && !run.is_final) stored[run.id] = {index, &run};
    }
  }
  for (const auto& [id, of_cell] : stored) take(of_cell.first, *of_cell.second);
}

Keys TrialCells::coordinates(size_t index) const {
  Keys keys;
  const Cell& own = cell(index);
  for (size_t axis = 0; axis < own.values().size(); ++axis) {
    const AxisValue* value = own.values()[axis];
    const std::string& name = own.benchmark().axes[axis].name;
    if (value == nullptr || !contains(axes_, name)) continue;
    const Keys fields = value->files.empty() ? value->fields.without({"name"}) : Keys{};
    if (fields.empty()) keys.set(name, key_number(value->text) ? value->text : value->name);
    for (const auto& [field, text] : fields) keys.set(name + '.' + field, text);
  }
  return keys;
}

Tuning::Setting TrialCells::setting(size_t index) const {
  const Cell& own = cell(index);
  Tuning::Setting result{own.keys().only(axes_), {}, value(index)};
  const Strings axes = own.benchmark().axis_names();
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    if (const AxisValue* value = own.values()[axis]) result.fields.set(axes[axis], value->text);
  }
  for (size_t axis = 0; axis < axes.size(); ++axis) {
    const AxisValue* value = own.values()[axis];
    if (value != nullptr && value->name != value->text && !result.fields.has(axes[axis] + "_name"))
      result.fields.set(axes[axis] + "_name", value->name);
    if (value == nullptr || !value->files.empty()) continue;
    for (const auto& [field, text] : value->fields.without({"name", "value"})) {
      result.fields.set(result.fields.has(field) ? axes[axis] + '_' + field : field, text);
    }
  }
  return result;
}

void TrialCells::take(size_t index, const Run& run) {
  const Score score = objective_.score(run);
  most_rows_ = std::max(most_rows_, score.rows);
  Scores& scores = scores_[index];
  if (run.seconds_spent) scores.seconds.push_back(*run.seconds_spent);
  if (scores.of_trials.empty()) tried_.push_back(index);
  scores.of_trials.push_back(score);
}

void TrialCells::try_out(size_t index) {
  player_.play_trial(positions_[index]);
  take(index, player_.runs(positions_[index]).back());
}

bool TrialCells::works(size_t index) const {
  const auto found = scores_.find(index);
  return found != scores_.end() && !found->second.of_trials.empty() &&
         std::ranges::all_of(found->second.of_trials, [&](const Score& score) { return is_whole(score); });
}

std::optional<double> TrialCells::value(size_t index) const {
  if (!works(index)) return std::nullopt;
  std::vector<double> values;
  for (const Score& score : scores_.at(index).of_trials) {
    if (score.value) values.push_back(*score.value);
  }
  return values.empty() ? std::nullopt : std::optional(median(values));
}

std::string TrialCells::fault(size_t index) const {
  for (const Score& score : scores_.at(index).of_trials) {
    if (!score.fault.empty()) return score.fault;
  }
  return "it gave fewer rows than another cell";
}

std::vector<TunedValue> TrialCells::values(size_t index) const {
  const bool has_finals = std::ranges::any_of(final_runs(index), &Run::usable);
  Sets<TunedValue> rows;
  for (const Run& run : player_.runs(positions_[index])) {
    if (!run.usable() || run.is_final != has_finals) continue;
    for (const TunedValue& each : objective_.values_of(run)) rows.add(series_identity(each.metric, each.keys), each);
  }
  return mapped(rows.all, [](const std::vector<TunedValue>& row) {
    return TunedValue{row.front().metric, row.front().keys, median(mapped(row, &TunedValue::value)), row.front().unit};
  });
}

std::vector<Run> TrialCells::final_runs(size_t index) const {
  return filtered(player_.runs(positions_[index]),
                  [](const Run& run) { return run.is_final && run.status != status::lost; });
}

bool TrialCells::is_marked(size_t index) const {
  return std::ranges::any_of(player_.runs(positions_[index]), [](const Run& run) {
    return !run.throttled.empty() ||
           std::ranges::any_of(run.measurements, [](const Measurement& each) { return each.sag.has_value(); });
  });
}

FinalRounds TrialCells::play_finals(const std::vector<size_t>& finalists, int rounds, const CampaignLimits& limits) {
  const std::vector<Position> positions =
      mapped(finalists, [&](const size_t finalist) { return positions_[finalist]; });
  if (rounds > 0) player_.play_finals(positions, rounds, limits);

  std::map<std::string, std::map<size_t, Score>> scores;  // by round and place
  std::vector<bool> was_given_up;
  for (size_t place = 0; place < positions.size(); ++place) {
    const std::vector<Run> runs = final_runs(finalists[place]);
    was_given_up.push_back(!runs.empty() && std::ranges::none_of(runs, &Run::usable));
    for (const Run& run : runs)
      scores[run.round_id.empty() ? run.shuffle_id : run.round_id][place] = objective_.score(run);
  }
  FinalRounds whole;
  for (const auto& [id, of_round] : scores) {
    std::vector<std::optional<double>> values;
    for (size_t place = 0; place < positions.size() && (of_round.contains(place) || was_given_up[place]); ++place)
      values.push_back(of_round.contains(place) && is_whole(of_round.at(place)) ? of_round.at(place).value
                                                                                : std::nullopt);
    if (values.size() == positions.size() && (!id.empty() || scores.size() == 1)) whole.push_back(std::move(values));
  }
  return whole;
}

double TrialCells::seconds_of(const std::vector<size_t>& indexes) const {
  double total = 0;
  for (const size_t index : indexes) {
    if (const std::vector<double>& seconds = scores_.at(index).seconds; !seconds.empty()) total += mean(seconds);
  }
  return total;
}

}  // namespace furlong
