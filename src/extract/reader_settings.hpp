#pragma once

#include "extract/reader_config.hpp"

namespace furlong {

/// One entry of `read`, without its `parts`.
Reader parse_reader(const Node& node);

/// One entry of `failures`.
FailureRule parse_failure_rule(const Node& node);

/// The setting that makes a reader one of this kind.
const std::string& kind_name(Reader::Kind kind);

/// The fields of a regex reader's rows, after renaming.
Strings regex_fields(const Reader& reader);

}  // namespace furlong
