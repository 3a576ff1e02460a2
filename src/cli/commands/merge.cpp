#include "ingest/merge.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "runner/slurm/cluster.hpp"

namespace furlong {
namespace {

ExitStatus merge(const Arguments& arguments) {
  std::vector<MergeSource> sources;
  for (const std::string& operand : arguments.operands) {
    const size_t equals = operand.find('=');
    if (equals == std::string::npos || is_folder(operand)) {
      sources.push_back({operand, ""});
    } else {
      sources.push_back({operand.substr(equals + 1), operand.substr(0, equals)});
    }
  }
  for (const MergeSource& source : sources) collect_if_possible(source.folder);
  const std::string results = arguments.text("results", "furlong.results");
  const size_t merged = merge_results(sources, selection_of(arguments), results);
  tell_line(fmt::format("merged {} into {}", counted(merged, "new run"), results));
  Strings hosts;
  for (const MergeSource& source : sources) {
    if (std::ranges::count(hosts, source.host) == 1) {
      tell_warning(fmt::format(
          "several folders are from {}, so the runs of a cell that they share are pooled; NAME=DIR keeps them apart",
          source.host));
    }
    hosts.push_back(source.host);
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand merge_command() {
  return {
      "merge",
      "DIR...",
      "Join results folders from several machines",
      "Every cell gains the key host, which names the machine that made its runs. Write NAME=DIR to give a folder "
      "another name. Each DIR first collects its finished Slurm runs, and is otherwise left as it is. Merging again "
      "adds only the new runs. --only and --except choose whole cells, by an axis, host or benchmark.",
      selection_options() + Options{{"results", "DIR", "The folder to merge into (default furlong.results)", 'o'}},
      {"furlong merge a.results b.results -o all.results", "furlong merge old=a.results new=b.results -o all.results"},
      merge};
}

}  // namespace furlong
