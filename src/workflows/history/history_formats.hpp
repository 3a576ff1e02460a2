#pragma once

#include "gate/exit_status.hpp"
#include "report/document.hpp"
#include "report/export.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {

/// The findings of all series that came with one commit or range, and have one state.
struct HistoryItem {
  std::string title;  ///< The commit with its subject, or the range.
  Finding::State state;
  bool is_open = false;
  std::vector<std::pair<const Trend*, const Finding*>> findings{};
};

/// A history as it stands. It refers to the history and the line.
struct HistoryView {
  std::string title;
  std::vector<Trend> trends;
  const CommitLine* line = nullptr;
  Remarks remarks{};

  /// Open regressions first, then suspects, then the rest; within each, the latest first.
  [[nodiscard]] std::vector<HistoryItem> items() const;
  [[nodiscard]] Paragraph headline() const;
  [[nodiscard]] ExitStatus status() const;
  /// A tag, a short hash, a date or an index.
  [[nodiscard]] std::string name_of(const HistoryPoint& point) const;
};

std::string_view state_name(Finding::State state);
/// "+8.0% [+6.1%, +9.9%] in 12 paired rounds", with the reason or remark.
std::string evidence_text(const Finding& finding);

/// The items, and with `all` also the dismissed ones and a line for each series.
Document history_document(const HistoryView& view, bool all);
/// Without the headline, and with at most so many items and series.
Document shortened_document(const HistoryView& view, bool all, size_t most);
/// Markdown that stays below GitHub's limit.
std::string history_comment(const HistoryView& view, bool all);
/// One file that needs nothing else.
std::string html_page(const HistoryView& view);
void history_json(const HistoryView& view, bool with_points, const Sink& sink);
void history_csv(const HistoryView& view, const Sink& sink);

}  // namespace furlong
