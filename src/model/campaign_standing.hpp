#pragma once

#include <map>

#include "model/run.hpp"

namespace furlong {

/// How far the selected cells of a campaign have come.
struct CampaignStanding {
  size_t cells = 0;
  size_t done = 0;
  size_t failed = 0;
  std::map<std::string, size_t> statuses;  ///< How many runs have each.
  std::vector<Run> failures;
  std::optional<double> seconds_left;  ///< Under `rounds: auto`, at least.
};

}  // namespace furlong
