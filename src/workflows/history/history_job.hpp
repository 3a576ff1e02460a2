#pragma once

#include "workflows/bisect/bisector.hpp"
#include "workflows/history/files/history_store.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {

/// What is needed to measure the commits of a history.
struct HistoryJob {
  const CampaignText& text;
  Overrides overrides;
  const Repository& repository;
  const CommitLine& line;
  HistoryStore& store;
  Progress& progress;
  Selection selection{};
  RunOptions options{};
  std::string build_args{};
  std::string testbed{};
  std::optional<Path> results{};  ///< Where the runs stay. Otherwise those of a point are not kept.
  Budget budget{};
};

/// Measures each suspect again between two commits, bisects those that hold, and stores each proof as it is made. A
/// proof can bring another suspect to light, so it goes on until there is none or the budget is spent.
/// Returns what there is to say of the suspects that are left.
Remarks prove_suspects(HistoryJob& job, History& history);

}  // namespace furlong
