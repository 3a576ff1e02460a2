#pragma once

#include "executor/group_plan.hpp"
#include "model/normaliser.hpp"
#include "model/results.hpp"
#include "stats/comparison_count.hpp"

namespace furlong {

/// Groups for one compute node to play in turn. It travels as JSON, between two copies of one program.
struct NodeTask {
  struct Rules {
    std::string benchmark;
    Keys baseline;
    RoundSettings policy;
    std::shared_ptr<const ReaderConfig> reader_config;
    Normaliser::Agreement agreement;
  };
  struct Share {
    GroupPlan plan;
    std::vector<size_t> selected;
    std::vector<std::vector<Run>> runs;  ///< Those that each variant has already.
  };

  std::vector<Rules> benchmarks;
  std::vector<Share> groups;
  ComparisonCount others;  ///< In the results, or in other tasks.
  Invocation invocation;
  std::optional<double> budget;
  ProjectFolders project{};
  /// The digests of the campaign's own programs and scripts, by path. The fingerprints only hold while these do.
  Keys programs{};
  Keys variables{};  ///< As they were at its submission, hashed.
  bool only_fill = false;
};

std::string task_to_text(const NodeTask& task);
NodeTask task_from_text(std::string_view text);

}  // namespace furlong
