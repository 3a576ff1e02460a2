#pragma once

// The flags that name a results folder, and select from it.

#include "analysis/analysis.hpp"
#include "cli/arguments.hpp"
#include "runner/carry_out.hpp"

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
/// Checked against the keys that the store has.
Selection selection_of(const Arguments& arguments, const Store& store);
std::optional<double> threshold_of(const Arguments& arguments);

}  // namespace furlong
