#pragma once

#include "extract/reader_pass.hpp"

namespace furlong {

/// Reads a log in a known format again without what other writers may have put into it. If that gives other results,
/// the first ones cannot be trusted, and this returns why.
std::string doubt_after_second_look(const ReaderConfig& config, const Output& output, const Extracted& first);

}  // namespace furlong
