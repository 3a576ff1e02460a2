#pragma once

#include "planner/durations.hpp"
#include "report/document.hpp"

namespace furlong {

/// How far the selected cells of a campaign have come.
struct CampaignProgress {
  size_t cells = 0;
  size_t done = 0;
  size_t failed = 0;
  std::map<std::string, size_t> statuses;  ///< How many runs have each.
  std::vector<Run> failures;
  TimeLeft left;
};

/// What `furlong status` tells.
struct Status {
  struct RunningRun {
    Run run;
    Path output;  ///< The file that its standard output goes to.
  };
  struct JobCounts {
    size_t running = 0;
    size_t queued = 0;
  };

  CampaignProgress progress;
  std::map<std::string, Keys> machines{};
  std::string writer{};
  std::vector<RunningRun> running{};
  std::string slurm{};  ///< How its jobs stand, if it has any.
  std::optional<JobCounts> jobs{};
};

/// "about 2h 10m"
std::string duration_text(const TimeLeft& left);
/// `writer` is who holds the folder.
Status status_of(const Store& store, const Selection& selection, const std::string& writer);
Document status_document(const Status& state);
std::string status_json(const Status& state);

}  // namespace furlong
