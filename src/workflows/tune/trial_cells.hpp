#pragma once

#include "runner/session.hpp"
#include "workflows/tune/objective.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {

/// The selected cells that differ only in the searched axes, and what their runs have shown.
class TrialCells {
 public:
  /// Where a cell is among a session's groups.
  struct Position {
    size_t group = 0;
    size_t variant = 0;
  };

  TrialCells(Session& session, Objective& objective, Strings axes, std::vector<Position> positions);

  [[nodiscard]] size_t size() const { return positions_.size(); }
  [[nodiscard]] const Cell& cell(size_t index) const;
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
  void try_out(size_t index);

  /// For each final round that all of these took part in, their values; absent where one failed.
  [[nodiscard]] std::vector<std::vector<std::optional<double>>> final_rounds(
      const std::vector<size_t>& finalists) const;
  void play_final_round(const std::vector<size_t>& finalists, uint64_t seed);

  /// Of their runs so far; 0 if there are none.
  [[nodiscard]] double seconds_of(const std::vector<size_t>& indexes) const;

 private:
  struct Scores {
    std::vector<Score> of_trials;
    std::map<std::string, Score> of_finals;  ///< By the id of their round.
    std::vector<double> seconds;
  };

  [[nodiscard]] const std::vector<Run>& runs_of(size_t index) const;
  void take(size_t index, const Run& run);
  void run(size_t index, const SingleRound& round);
  /// A run that lacks rows has an unfair mean.
  [[nodiscard]] bool is_whole(const Score& score) const { return score.works && score.rows == most_rows_; }

  Session& session_;
  Objective& objective_;
  Strings axes_;
  std::vector<Position> positions_;
  std::vector<size_t> tried_;
  std::unordered_map<size_t, Scores> scores_;
  size_t most_rows_ = 0;
  int last_round_ = 1;
};

}  // namespace furlong
