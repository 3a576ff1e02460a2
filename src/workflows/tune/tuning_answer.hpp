#pragma once

#include "report/document.hpp"
#include "workflows/tune/tuning.hpp"

namespace furlong {

Document tuning_document(const std::vector<Tuning>& results, bool of_largest);
std::string tuning_json(const std::vector<Tuning>& results);
/// The best cell of each group, as YAML for an axis's `entries`.
std::string tuning_entries(const std::vector<Tuning>& results);

}  // namespace furlong
