#pragma once

#include "model/selection.hpp"
#include "planner/durations.hpp"
#include "stats/comparison_count.hpp"
#include "store/store.hpp"

namespace furlong {

// How stored results stand, worked out one group at a time and without the campaign's file.

/// How far the selected cells of a campaign have come.
struct CampaignProgress {
  size_t cells = 0;
  size_t done = 0;
  size_t failed = 0;
  std::map<std::string, size_t> statuses;  ///< How many runs have each.
  std::vector<Run> failures;
  TimeLeft left;
};

CampaignProgress progress_of(const Store& store, const Selection& selection);

}  // namespace furlong
