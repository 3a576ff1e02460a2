#pragma once

#include "extract/extract.hpp"

namespace furlong {

/// Reads a stored run's logs with new settings. Returns false, and changes nothing, if some of
/// its logs have been deleted.
bool reread(const Path& results, Run& run, const ReaderConfig& reader_config, Keys placeholders, const Path& base);

}  // namespace furlong
