#pragma once

#include "base/files.hpp"
#include "pictures/drawing.hpp"
#include "report/chart.hpp"
#include "report/heatmap.hpp"
#include "report/history_formats.hpp"
#include "report/summary.hpp"

namespace furlong {

/// One drawing for each page.
std::vector<Drawing> draw_heatmap(const Heatmap& heatmap);

Drawing draw_chart(const Chart& chart);

/// One file that needs nothing else.
std::string html_page(const Report& report, const Summary& summary, const Selection& selection);

std::string html_page(const HistoryView& view);

/// Writes the heatmap, the charts and the page, and removes what is left of an older set. Returns warnings.
Strings write_picture_set(const Report& report, const Summary& summary, const Selection& selection, const Path& folder);

}  // namespace furlong
