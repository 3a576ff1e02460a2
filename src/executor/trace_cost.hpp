#pragma once

#include "extract/reader_config.hpp"
#include "process/launcher.hpp"

namespace furlong {

/// Whether tracing that cost so much can have moved a result by a tenth of its threshold.
bool slows_too_much(double cost_seconds, const Outcome& outcome, const Metrics& metrics);

/// Whether the numbers come from the output of a command that did little but start. Its own clock then missed nearly
/// all of the tracing.
bool only_slowed_its_start(const FileTrace& trace, const ReaderConfig& reader_config);

}  // namespace furlong
