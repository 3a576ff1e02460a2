#pragma once

#include "gate/gate.hpp"
#include "report/document.hpp"

namespace furlong {

/// One sentence: the outcome and its reason.
Paragraph gate_headline(const Gate& gate);
/// Those that were not paired get a verdict only if the gate went by it. It refers to the comparisons.
Grid comparison_grid(std::span<const Comparison* const> comparisons, bool gated = true);
Bullet gate_failure_bullet(const GateFailure& failure);
std::string failures_title(const Gate& gate);

Document gate_document(const Gate& gate);
std::string gate_json(const Gate& gate);
std::string gate_junit(const Gate& gate);

}  // namespace furlong
