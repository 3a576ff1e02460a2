#pragma once

#include "extract/reader_config.hpp"
#include "store/writer.hpp"

namespace furlong {

/// Reads a stored run's logs with new settings, and stores the result. Returns false, and changes nothing, if some of
/// its logs have been deleted.
bool reread(StoreWriter& store, Run& run, const ReaderConfig& reading, Keys placeholders, const Path& base);

}  // namespace furlong
