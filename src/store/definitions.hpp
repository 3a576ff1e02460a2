#pragma once

#include "model/results.hpp"

namespace furlong {

// A benchmark's definition as it is stored.
std::string definition_to_text(const BenchmarkInfo& definition);
BenchmarkInfo definition_from_text(const std::string& name, std::string_view text);

}  // namespace furlong
