#pragma once

#include "gate/gate.hpp"
#include "report/summary.hpp"

namespace furlong {

/// What matters most in a report, for the top of a page or a comment.
struct ReportHeader {
  Paragraph headline;
  bool headline_has_ranking = false;
  Presentation presentation{};
  Summary summary{};                              ///< Empty for a gate between two sides, which says it all.
  const Gate* gate = nullptr;                     ///< If the results can be judged.
  std::vector<const Comparison*> regressions{};   ///< The worst first. Without a gate they are only as logged.
  std::vector<const Comparison*> improvements{};  ///< The best first.
  std::vector<const Comparison*> others{};
};

/// It refers to the gate, which has the same selection.
ReportHeader header_of(const Report& report, const Selection& selection, const Gate& gate,
                       const Presentation& presentation = {}, const std::optional<std::string>& by = std::nullopt);

/// GitHub takes 65,536 characters. The rest is room for the last lines, and for what a workflow adds.
constexpr size_t comment_bytes = 58'000;
std::string comment_heading(const Paragraph& headline);
/// A pull-request comment or job summary. It stays below GitHub's limit, and says what it left out.
/// `after_verdict` gets its start, before the gate's explanations are needed.
std::string github_comment(const Report& report, const ReportHeader& header,
                           const std::function<void(const std::string&)>& after_verdict = nullptr);

}  // namespace furlong
