#pragma once

#include "gate/exit_status.hpp"
#include "report/document.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {

/// Names series without what they all have in common, which stands once above them.
class SeriesNames {
 public:
  explicit SeriesNames(const std::vector<Trend>& trends);

  [[nodiscard]] std::string caption() const { return shared_.text(); }
  [[nodiscard]] std::string of(const Trend& trend) const;

 private:
  Keys shared_;
  bool has_one_benchmark_ = true;
};

/// The findings of all series that came with one commit or range, and have one state.
struct HistoryItem {
  std::string title;  ///< The commit with its subject, or the range.
  Finding::State state;
  bool is_open = false;
  bool blocks = false;
  std::vector<std::pair<const Trend*, const Finding*>> findings{};
};

/// A history as it stands. It refers to the history and the line.
struct HistoryView {
  std::string title;
  std::vector<Trend> trends;
  const CommitLine* line = nullptr;
  Remarks remarks{};
  std::string store_flags{};  ///< For the commands that it suggests.

  /// Open regressions, then the suspects that block by their size, then the rest; otherwise the latest first.
  [[nodiscard]] std::vector<HistoryItem> items() const;
  [[nodiscard]] Paragraph headline() const;
  [[nodiscard]] ExitStatus status() const;
  /// What to do about the first item that keeps the check from passing, with a command.
  [[nodiscard]] std::optional<Bullet> mend() const;
  /// A tag, a short hash, a date or an index.
  [[nodiscard]] std::string name_of(const HistoryPoint& point) const;
  /// Of the two ends of a finding's place.
  [[nodiscard]] std::pair<std::string, std::string> names_of_place(const Trend& trend, const Finding& finding) const;
  /// As `history accept` takes it.
  [[nodiscard]] std::string range_of(const Trend& trend, const Finding& finding) const;
};

}  // namespace furlong
