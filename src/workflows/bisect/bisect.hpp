#pragma once

#include "workflows/bisect/bisect_answer.hpp"
#include "workflows/bisect/commit_comparison.hpp"

namespace furlong {

struct BisectRequest {
  const CampaignText& text;
  Overrides overrides;
  FileNames file_names;
  std::optional<double> budget;
  const Repository& repository;
  Strings line;  ///< From the good commit to the bad one.
  std::string build_args;
  Selection selection;
  RunOptions options;
  bool follows_merges = false;
  bool explains = false;
  std::function<void(const BisectAnswer&)> found;  ///< Gets the answer before it is explained.
};

BisectAnswer bisect_commits(const BisectRequest& request, StoreWriter& store, Progress& progress);

}  // namespace furlong
