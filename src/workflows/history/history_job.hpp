#pragma once

#include "workflows/bisect/bisector.hpp"
#include "workflows/history/commit_line.hpp"
#include "workflows/history/files/history_store.hpp"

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

}  // namespace furlong
