#pragma once

#include "pictures/drawing.hpp"
#include "report/chart.hpp"
#include "report/header.hpp"
#include "report/heatmap.hpp"

namespace furlong {

/// One drawing for each page.
std::vector<Drawing> draw_heatmap(const Heatmap& heatmap);

Drawing draw_chart(const Chart& chart);

/// One file that needs nothing else.
std::string html_page(const Report& report, const ReportHeader& header, const Selection& selection);

/// Writes the heatmap, the charts and the page, and removes what is left of an older set. Returns warnings.
Strings write_picture_set(const Report& report, const ReportHeader& header, const Selection& selection,
                          const Path& folder);

}  // namespace furlong
