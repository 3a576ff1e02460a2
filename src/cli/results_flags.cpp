#include "cli/results_flags.hpp"

#include <set>

namespace furlong {

Path results_beside(Path campaign) { return campaign.replace_extension(".results"); }

Options selection_options() {
  return {{"only", "KEY=GLOB",
           "Select by an axis, an output key, benchmark, metric or status. Terms with the same key are alternatives. "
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

Selection with_statuses(Selection selection, const Store* store) {
  Selection::Statuses statuses;
  if (store != nullptr && selection.mentions(status_key)) {
    store->for_each_status([&](const StoredCell& cell, const std::string& status) {
      statuses[cell.keys.with({{benchmark_key, cell.benchmark}}).identity()].push_back(status);
    });
  }
  selection.know_statuses(std::move(statuses));
  return selection;
}

Selection selection_of(const Arguments& arguments, const Store& store) {
  Selection selection = with_statuses(selection_of(arguments), &store);
  if (!selection.empty()) selection.resolve(store.axes(), store.output_keys());
  return selection;
}

Results load_results(const Store& store, const Arguments& arguments, Facts facts) {
  Results results = store.load(facts);
  for (BenchmarkInfo& definition : results.benchmarks) {
    if (arguments.has("threshold")) {
      definition.metrics = definition.metrics.with_threshold(arguments.node("threshold").percentage());
    }
  }
  return results;
}

Keys baseline_of(const Arguments& arguments, const Results& results) {
  Keys baseline = arguments.assignments("baseline");
  for (const auto& [key, name] : baseline) {
    std::set<std::string> values;
    for (const StoredCell& cell : results.cells) {
      if (key == benchmark_key || cell.keys.has(key)) values.insert(cell.keys.get(key, cell.benchmark));
    }
    for (const Run& run : results.runs) {
      for (const Measurement& measurement : run.measurements) {
        if (const std::string* value = measurement.keys.find(key)) values.insert(*value);
      }
    }
    if (values.empty()) fail("--baseline: there is no key '{}'; {}", key, suggest(key, results.axes()));
    if (!values.contains(name)) {
      fail("--baseline: the key '{}' has no value '{}'; {}", key, name, suggest(name, {values.begin(), values.end()}));
    }
  }
  return baseline;
}

bool any_selected_run_failed(const Store& store, const Plan& plan) {
  // The folder may hold another campaign's benchmarks too.
  return std::ranges::any_of(store.failed_cells(), [&](const StoredCell& cell) {
    return std::ranges::count(plan.definitions(), cell.benchmark, &BenchmarkInfo::name) > 0 &&
           plan.selection().keeps_cell(cell.benchmark, cell.keys);
  });
}

}  // namespace furlong
