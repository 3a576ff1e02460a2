#include "workflows/tune/trial_cells.hpp"

#include <random>

#include "base/averages.hpp"
#include "base/numbers.hpp"

namespace furlong {

TrialCells::TrialCells(Session& session, Objective& objective, Strings axes, std::vector<Position> positions)
    : session_(session), objective_(objective), axes_(std::move(axes)), positions_(std::move(positions)) {
  std::map<std::string, std::pair<size_t, const Run*>> stored;  // ids sort by time
  for (size_t index = 0; index < size(); ++index) {
    for (const Run& run : runs_of(index)) {
      if (run.status != status::lost && !run.state.to_repeat) stored[run.id] = {index, &run};
    }
  }
  for (const auto& [id, of_cell] : stored) take(of_cell.first, *of_cell.second);
}

const Cell& TrialCells::cell(size_t index) const {
  return (*session_.groups()[positions_[index].group].group)[positions_[index].variant];
}

const std::vector<Run>& TrialCells::runs_of(size_t index) const {
  return session_.groups()[positions_[index].group].runs[positions_[index].variant];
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
  last_round_ = std::max(last_round_, run.round);
  Scores& scores = scores_[index];
  if (run.seconds_spent) scores.seconds.push_back(*run.seconds_spent);
  // The single round of `run` is always the first.
  if (run.round > 1 && !run.shuffle_id.empty()) {
    scores.of_finals[run.shuffle_id] = score;
    return;
  }
  if (scores.of_trials.empty()) tried_.push_back(index);
  scores.of_trials.push_back(score);
}

void TrialCells::run(size_t index, const SingleRound& round) {
  session_.run_one(positions_[index].group, positions_[index].variant, round);
  Run made = runs_of(index).back();
  made.round = round.number;  // which a run that never started does not know
  made.shuffle_id = round.shuffle_id;
  take(index, made);
}

void TrialCells::try_out(size_t index) { run(index, {}); }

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

std::vector<std::vector<std::optional<double>>> TrialCells::final_rounds(const std::vector<size_t>& finalists) const {
  std::vector<std::vector<std::optional<double>>> rounds;
  for (const auto& [id, of_first] : scores_.at(finalists.front()).of_finals) {
    std::vector<std::optional<double>> values;
    for (const size_t finalist : finalists) {
      const std::map<std::string, Score>& finals = scores_.at(finalist).of_finals;
      const auto found = finals.find(id);
      if (found != finals.end()) values.push_back(is_whole(found->second) ? found->second.value : std::nullopt);
    }
    if (values.size() == finalists.size()) rounds.push_back(std::move(values));
  }
  return rounds;
}

void TrialCells::play_final_round(const std::vector<size_t>& finalists, uint64_t seed) {
  const SingleRound round{last_round_ + 1, new_id()};
  std::vector<size_t> order = finalists;
  std::ranges::shuffle(order, std::mt19937_64(seed * 1000 + round.number));
  for (const size_t finalist : order) run(finalist, round);
}

double TrialCells::seconds_of(const std::vector<size_t>& indexes) const {
  double total = 0;
  for (const size_t index : indexes) {
    if (const std::vector<double>& seconds = scores_.at(index).seconds; !seconds.empty()) total += mean(seconds);
  }
  return total;
}

}  // namespace furlong
