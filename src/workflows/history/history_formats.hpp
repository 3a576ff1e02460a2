#pragma once

#include "report/export.hpp"
#include "workflows/history/history_view.hpp"

namespace furlong {

std::string_view state_name(Finding::State state);
/// "proven, worse"
std::string state_text(const Trend& trend, const Finding& finding);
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
