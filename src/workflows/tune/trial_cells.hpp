#pragma once

#include "workflows/tune/objective.hpp"
#include "workflows/tune/tune_player.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {

/// By round and finalist. A value is absent where one failed.
using FinalRounds = std::vector<std::vector<std::optional<double>>>;

/// The selected cells that differ only in the searched axes, and what their runs have shown.
class TrialCells {
 public:
  using Position = TunePlayer::Position;

  TrialCells(TunePlayer& player, Objective& objective, Strings axes, std::vector<Position> positions);

  [[nodiscard]] size_t size() const { return positions_.size(); }
  [[nodiscard]] const Cell& cell(size_t index) const { return player_.cell(positions_[index]); }
  [[nodiscard]] const Objective& objective() const { return objective_; }
  /// The searched axes, each by its value's fields if it has any.
  [[nodiscard]] Keys coordinates(size_t index) const;
  [[nodiscard]] Tuning::Setting setting(size_t index) const;

  /// Those that have run, in the order in which they did.
  [[nodiscard]] const std::vector<size_t>& tried() const { return tried_; }
  /// Whether it has run, and never failed outside the final rounds.
  [[nodiscard]] bool works(size_t index) const;
  /// The median of those runs. Absent unless it works.
  [[nodiscard]] std::optional<double> value(size_t index) const;
  /// Why it does not work. It must have run.
  [[nodiscard]] std::string fault(size_t index) const;
  /// The medians of its final runs, or without any of its trials.
  [[nodiscard]] std::vector<TunedValue> values(size_t index) const;
  void try_out(size_t index);

  /// Returns the values of the finalists in each round that they had together.
  FinalRounds play_finals(const std::vector<size_t>& finalists, int rounds, const CampaignLimits& limits);

  [[nodiscard]] std::vector<Run> final_runs(size_t index) const;
  /// Whether a run of it sagged or was throttled.
  [[nodiscard]] bool is_marked(size_t index) const;

  /// Of their runs so far; 0 if there are none.
  [[nodiscard]] double seconds_of(const std::vector<size_t>& indexes) const;

 private:
  struct Scores {
    std::vector<Score> of_trials;
    std::vector<double> seconds;
  };

  void take(size_t index, const Run& run);
  /// A run that lacks rows has an unfair mean.
  [[nodiscard]] bool is_whole(const Score& score) const { return score.works && score.rows == most_rows_; }

  TunePlayer& player_;
  Objective& objective_;
  Strings axes_;
  std::vector<Position> positions_;
  std::vector<size_t> tried_;
  std::unordered_map<size_t, Scores> scores_;
  size_t most_rows_ = 0;
};

// The best trial is partly the luckiest, so what a search reports comes from runs that had no part in choosing it.

/// The best three trials, without those that are far behind the first, and the baseline if that works.
std::vector<size_t> choose_finalists(const TrialCells& cells, std::optional<size_t> baseline);
/// Where the final rounds show that the first was lucky or fails, those that are no longer far behind join them.
std::vector<size_t> with_those_in_reach(const TrialCells& cells, std::vector<size_t> finalists,
                                        const FinalRounds& rounds);

/// Names the best, by the final rounds that there are, and compares it with the baseline and the runner-up. The
/// baseline stays the best unless another is proven better. Returns the best.
std::optional<size_t> judge_finals(const TrialCells& cells, const std::vector<size_t>& finalists,
                                   const FinalRounds& rounds, std::optional<size_t> baseline, Tuning& result);

}  // namespace furlong
