#pragma once

#include "extract/extract.hpp"
#include "store/writer.hpp"

namespace furlong {

/// An adopted run has one log, which every reader reads.
Output adopted_output(const Run& run, const Path& results);

/// Reads a stored run's logs with new settings, and stores the result. Returns false, and changes nothing, if some of
/// its logs have been deleted.
bool reread(StoreWriter& store, Run& run, const ReaderConfig& reader_config, Keys placeholders, const Path& base);

}  // namespace furlong
