#include "cli/results_flags.hpp"

#include "runner/slurm/cluster.hpp"

namespace furlong {

Path results_beside(Path campaign) { return campaign.replace_extension(".results"); }

Options selection_options() {
  return {
      {"only", "KEY=GLOB",
       "Select by an axis, an output key, benchmark, metric, status or mark. Terms with the same key are alternatives. "
       "Terms with different keys must all hold"},
      {"except", "KEY=GLOB", "Leave out what --only would select with the same terms"}};
}

Options results_options() {
  return selection_options() + Options{{"results", "DIR", "The results folder, in place of DIR", 'o'}};
}

Path results_folder(const Arguments& arguments) {
  const Path given =
      arguments.operands.empty() ? arguments.text("results", "furlong.results") : arguments.operands.front();
  const bool is_campaign = (given.extension() == ".yaml" || given.extension() == ".yml") && !is_folder(given);
  return is_campaign ? results_beside(given) : given;
}

Path collected_results(const Arguments& arguments) {
  Path folder = results_folder(arguments);
  collect_if_possible(folder);
  return folder;
}

Selection selection_of(const Arguments& arguments) { return {arguments.all("only"), arguments.all("except")}; }

Selection selection_of(const Arguments& arguments, const Store& store) {
  Selection selection = with_statuses(selection_of(arguments), &store);
  if (!selection.empty()) selection.resolve(store.axes(), store.output_keys());
  return selection;
}

std::optional<double> threshold_of(const Arguments& arguments) {
  return arguments.has("threshold") ? std::optional(arguments.node("threshold").percentage()) : std::nullopt;
}

}  // namespace furlong
