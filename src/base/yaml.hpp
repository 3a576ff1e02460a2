#pragma once

#include "base/files.hpp"
#include "base/node.hpp"

namespace furlong {

/// Parses one YAML document, with aliases and merges resolved. `name` is the file's name in messages.
Node parse_yaml(std::string_view bytes, const std::string& name);
Node load_yaml(const Path& path);

}  // namespace furlong
