#pragma once

#include "executor/group_plan.hpp"
#include "model/results.hpp"
#include "model/round_policy.hpp"
#include "model/run.hpp"

namespace furlong {

// What travels to a compute node, and what comes back. Both are JSON files; a later furlong may be the one that reads a
// record, so a field of one may be added and never renamed.

/// Groups for one node to play in turn.
struct NodeTask {
  struct Rules {
    std::string benchmark;
    Keys baseline;
    RoundPolicy policy;
    std::shared_ptr<const ReaderConfig> reading;
  };
  struct Share {
    GroupPlan plan;
    std::vector<size_t> selected;
    std::vector<std::vector<Run>> runs;  ///< Those that each variant has already.
  };

  std::vector<Rules> benchmarks;
  std::vector<Share> groups;
  size_t other_comparisons = 0;  ///< In the results, and in none of these groups.
  size_t other_unseen_groups = 0;
  std::optional<double> budget;
  /// The digests of the campaign's own programs and scripts, by path. The fingerprints only hold while these do.
  Keys programs{};
};

/// One finished run, with all that storing it takes.
struct RunRecord {
  Run run;
  std::optional<Round> round;
  Strings replaced;
  Keys machine;
};

std::string task_to_text(NodeTask task);
NodeTask task_from_text(std::string_view text);
std::string record_to_text(RunRecord record);
RunRecord record_from_text(std::string_view text);

}  // namespace furlong
