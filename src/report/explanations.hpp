#pragma once

#include "base/json.hpp"
#include "gate/gate.hpp"
#include "report/document.hpp"

namespace furlong {

/// Three lines: the kind of change, its cause, and how that was found.
Strings explanation_lines(const Explanation& explanation);
/// For each explained comparison, the worst first.
Document explanations_document(const Gate& gate);
Document explanation_document(const std::string& label, const Explanation& explanation);
/// As members of the object in hand.
void write_explanation(JsonWriter& json, const Explanation& explanation);

}  // namespace furlong
