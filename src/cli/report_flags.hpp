#pragma once

#include "cli/results_flags.hpp"
#include "report/presentation.hpp"

namespace furlong {

/// The flags of `report`. A campaign's setting `report` gives their defaults.
Options report_options();
Options against_option();

/// Stored results as the flags of `report` or `summary` ask for them.
class ReportRequest {
 public:
  /// Without terms in `given`, the selection is that of the campaign's defaults.
  ReportRequest(const Store& store, const Arguments& arguments, const Selection& given, bool shows_older_values);

  Arguments settings;  ///< With the campaign's defaults.
  Results results;
  Selection selection;
  Layout layout;
  Presentation presentation;
  Keys baseline;
  std::optional<std::string> by;

  [[nodiscard]] bool makes_page() const { return settings.has("outdir") || settings.text("format") == "html"; }

 private:
  void load(const Store& store, const Arguments& arguments);
  void check_names() const;
};

/// A ranking or a heatmap needs rivals, so where none are named it takes the likeliest.
Report report_with_rivals(const Analysis& analysis, const Selection& selection, Layout layout);

}  // namespace furlong
