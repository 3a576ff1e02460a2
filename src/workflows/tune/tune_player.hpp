#pragma once

#include "runner/this_machine.hpp"

namespace furlong {

/// Plays the trials and finals of a search as ordinary groups, of cells from anywhere in a plan.
class TunePlayer {
 public:
  /// Where a cell is among the plan's groups.
  struct Position {
    size_t group = 0;
    size_t variant = 0;
  };

  TunePlayer(const BuiltPlan& built, std::vector<PlannedGroup> groups)
      : built_(built), groups_(std::move(groups)), normaliser_(built.store.normaliser()), machine_(built) {}

  [[nodiscard]] const std::vector<PlannedGroup>& groups() const { return groups_; }
  [[nodiscard]] const Cell& cell(Position at) const { return (*groups_[at.group].group)[at.variant]; }
  /// Its current runs, with those that were just made.
  [[nodiscard]] const std::vector<Run>& runs(Position at) const { return groups_[at.group].runs[at.variant]; }

  /// Refuses cells that cannot be in one round. Returns whether they share `setup` and `cleanup`.
  bool check_together(const std::vector<Position>& members) const;
  void play_trial(Position cell) { play({cell}, 0, {}); }
  /// Until the finalists have had so many rounds together, or the budget is spent.
  void play_finals(const std::vector<Position>& finalists, int rounds, const CampaignLimits& limits) {
    play(finalists, rounds, limits);
  }

 private:
  [[nodiscard]] GroupPlan plan_of(const std::vector<Position>& members) const;
  void play(const std::vector<Position>& members, int final_rounds, const CampaignLimits& limits);
  void resume_finals(GroupScheduler& scheduler, const std::vector<Position>& finalists) const;

  const BuiltPlan& built_;
  std::vector<PlannedGroup> groups_;
  Normaliser normaliser_;
  ThisMachine machine_;
};

}  // namespace furlong
