#pragma once

// The flags that name a results folder, and select from it.

#include "analysis/analysis.hpp"
#include "cli/arguments.hpp"
#include "planner/plan.hpp"
#include "runner/session.hpp"

namespace furlong {

Options selection_options();
/// With `selection_options`, for the commands that take DIR.
Options results_options();

/// NAME.results for NAME.yaml.
Path results_beside(Path campaign);
/// DIR, which may also be given as `-o DIR` or by its campaign file.
Path results_folder(const Arguments& arguments);
/// The same, with the runs that Slurm jobs or a killed furlong have finished taken in.
Path collected_results(const Arguments& arguments);
Selection selection_of(const Arguments& arguments);
/// With the statuses that the cells have now. Null for a folder without results.
Selection with_statuses(Selection selection, const Store* store);
/// Checked against the keys that the store has.
Selection selection_of(const Arguments& arguments, const Store& store);
/// The current results, under the `--threshold` of `report` or `check`.
Results load_results(const Store& store, const Arguments& arguments, Facts facts = Facts::left_out);
/// The `--baseline`, checked against the results.
Keys baseline_of(const Arguments& arguments, const Results& results);
bool any_selected_run_failed(const Store& store, const Plan& plan);

}  // namespace furlong
