#pragma once

#include "provenance/inputs.hpp"
#include "report/document.hpp"
#include "report/presentation.hpp"
#include "store/store.hpp"

namespace furlong {

/// What `report` or `summary` is asked to show.
struct ReportRequest {
  Selection selection{};
  bool is_selection_typed = false;  ///< And not one of the campaign's defaults.
  Layout layout{};
  Presentation presentation{};
  Keys baseline{};
  Strings best_of{};
  std::optional<std::string> by{};
  std::optional<double> threshold{};
  std::optional<std::string> against{};
  bool makes_page = false;
  bool shows_older_values = false;
};

/// Stored results, with as much of them as a request needs.
struct StoredReport {
  StoredReport(const Store& store, ReportRequest asked);

  /// A label or an order outlives the results that it was written for, so one that fits nothing is only pointed out.
  [[nodiscard]] Strings unknown_labels() const;
  /// The tables, below the summary if they no longer fit on a screen. A terminal, which has a `width`, gets the summary
  /// alone if they would fill many screens.
  [[nodiscard]] Document document(size_t width) const;
  /// Only the summary.
  [[nodiscard]] Document summary(const Report& report) const;

  ReportRequest request;  ///< With its selection checked.
  bool names_facts;
  std::shared_ptr<InputCheck> inputs;  ///< What it finds out of date is not among the current results.
  Analysis analysis;
};

}  // namespace furlong
