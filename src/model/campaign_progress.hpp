#pragma once

#include <map>

#include "model/run.hpp"

namespace furlong {

/// How long the runs that are still to be made will take, one after the other.
struct TimeLeft {
  std::optional<double> seconds;  ///< Absent if nothing is left, or no run gives a hint.
  size_t estimated_cells = 0;     ///< They never ran, so their time is that of similar cells.
  size_t unknown_cells = 0;       ///< No cell of their benchmark has run, so their time is not counted.
  bool is_least = false;          ///< Under `rounds: auto`, more rounds may follow.
};

/// How far the selected cells of a campaign have come.
struct CampaignProgress {
  size_t cells = 0;
  size_t done = 0;
  size_t failed = 0;
  std::map<std::string, size_t> statuses;  ///< How many runs have each.
  std::vector<Run> failures;
  TimeLeft left;
};

}  // namespace furlong
