#pragma once

#include "planner/plan.hpp"
#include "store/writer.hpp"

namespace furlong {

// Commands that only read a results folder have no plan. These let them tell that the results are out of date.

/// Stores the digests of the campaign's file, and of the files that its fingerprints were made of.
void save_inputs(StoreWriter& store, const Plan& plan);

/// The files that have changed since the current runs were made. It finds none once the results have left their
/// campaign's file behind.
Strings changed_inputs(const Store& store, const Results& results);

/// The refs that name other commits by now, and the edited files of a working tree that was measured.
Strings moved_revisions(const Store& store);

// Of the last plan.
Path campaign_folder(const Store& store);
/// The files that its axes were read from.
Strings list_file_names(const Store& store);
/// The last parts of the paths in which its revisions differ.
Strings differing_file_names(const Store& store);

}  // namespace furlong
