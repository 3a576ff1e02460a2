#pragma once

// Histories that other programs kept. Nothing of their authors is read.

#include "base/files.hpp"
#include "history/records.hpp"

namespace furlong {

/// Each adds points to the history, and warnings for what it passes over.
void import_asv(const Path& folder, History& history, SeriesList& list);
void import_benchmark_action(const Path& file, History& history, SeriesList& list);
void import_history_csv(const Path& file, History& history, SeriesList& list);

/// Chooses among those by what the path holds.
History import_history(const Path& path);

}  // namespace furlong
