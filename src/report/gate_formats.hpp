#pragma once

#include "gate/gate.hpp"
#include "report/change_lines.hpp"

namespace furlong {

/// One sentence: the outcome and its reason.
Paragraph gate_headline(const Gate& gate);
Bullet gate_failure_bullet(const GateFailure& failure);
std::string failures_title(const Gate& gate);

/// `width` is a terminal's, or 0 for no limit.
Document gate_document(const Gate& gate, size_t width);
std::string gate_json(const Gate& gate);
std::string gate_junit(const Gate& gate);

/// Three lines: the kind of change, its cause, and how that was found.
Strings explanation_lines(const Explanation& explanation);
/// For each explained comparison, the worst first.
Document explanations_document(const Gate& gate);
Document explanation_document(const std::string& label, const Explanation& explanation);
/// As members of the object in hand.
void write_explanation(JsonWriter& json, const Explanation& explanation);
/// The comment for an error or a refusal.
std::string comment_without_verdict(const std::string& cause);

}  // namespace furlong
