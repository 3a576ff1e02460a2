#pragma once

#include "cli/arguments.hpp"
#include "workflows/report/stored_report.hpp"
namespace furlong {

/// The flags of `report`. A campaign's setting `report` gives their defaults.
Options report_options();
Options against_option();

/// With the stored defaults of the campaign. Without terms in `given`, the selection is one of those.
ReportRequest report_request(const Store& store, const Arguments& arguments, const Selection& given);
void warn_of_unknown_labels(const StoredReport& stored);

}  // namespace furlong
