#pragma once

#include "workflows/history/history_job.hpp"

namespace furlong {

/// Measures commits beside the anchor, and adds their points to the store.
class PointRecorder {
 public:
  /// A point needs an estimate and no verdict, so it takes a fixed number of rounds.
  PointRecorder(HistoryJob& job, const History& history, int rounds);

  /// The anchor moves if it cannot be measured any more, or lacks a result that the commit has. Returns false if a
  /// benchmark fails at the commit, or lacks a result that the anchor has.
  bool record(const Commit& commit);
  /// For commits of the past, which leave the anchor where it is. Returns false if all that it tried gave nothing.
  bool backfill(const std::vector<Commit>& commits);
  void move_anchor(const Commit& commit);

 private:
  struct Measured {
    HistoryPoint point;
    Strings failures{};  ///< Of the commit's own runs.
    Strings vanished{};  ///< The results that only the anchor gave.
    bool anchor_works = false;
    bool anchor_lacks_some = false;

    [[nodiscard]] bool is_whole() const { return failures.empty() && vanished.empty(); }
  };

  Measured measure(const Commit& commit, const Commit& anchor, int rounds);
  Measured measure_beside_any_anchor(const Commit& commit, int rounds);
  void add(const HistoryPoint& point);

  HistoryJob& job_;
  int rounds_;
  std::string scope_;
  std::vector<SeriesName> series_;
  std::optional<Commit> anchor_;
  std::vector<Commit> recorded_;           ///< In the order in which they were measured.
  std::set<std::string> recorded_hashes_;  ///< As they are on the branch now.
};

}  // namespace furlong
