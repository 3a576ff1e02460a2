#pragma once

// How numbers, changes and verdicts are put, the same in every format.

#include "analysis/table.hpp"
#include "report/document.hpp"

namespace furlong {

/// One unit and one number of decimals for values that are read side by side.
class Scale {
 public:
  /// Seconds, nanoseconds and bytes get the prefix that suits the values, and carry it; other units stay in the
  /// heading.
  Scale(const std::string& unit, const std::vector<double>& values);
  /// Always this unit, and plain digits.
  static Scale fixed(const std::string& unit, const std::string& shown_unit, int decimals);

  static bool carries_unit(const std::string& unit) { return unit == "s" || unit == "ns" || unit == "B"; }

  [[nodiscard]] std::string number(double value) const;
  [[nodiscard]] std::string text(double value, std::optional<double> spread = std::nullopt) const;
  [[nodiscard]] const std::string& suffix() const { return suffix_; }

 private:
  Scale() = default;

  double factor_ = 1;
  std::string suffix_;
  int decimals_ = 2;
  bool groups_digits_ = true;  ///< From six digits on.
};

/// "212 ms"
std::string with_unit(double value, const std::string& unit);
/// "+8.0%" for 1.08.
std::string percent_change(double ratio);
/// "+8.0% [+2.9%, +13.3%]", or the difference where there is no ratio.
std::string change_text(const Judgement& judgement, const Metric& metric);
/// With a question mark if it was not paired, and may be noise.
std::string marked_change_text(const Comparison& change);
/// "worse", or "inconclusive: no worse than +3.1%".
std::string verdict_text(const Judgement& judgement, const Metric& metric);
Tone verdict_tone(Verdict verdict);
/// With the reason as its aside.
Phrase verdict_phrase(const Judgement& judgement, const Metric& metric);
/// The text of a change, with its interval or range as the aside.
Phrase split_off_aside(const std::string& change, Tone tone);

/// "GPU Hang" for gpu_hang.
std::string status_label(const std::string& status);
/// The values, with their key where they would say nothing alone: "rocm7 fa=1".
std::string keys_label(const Keys& keys);
/// "throughput (t/s)"
std::string metric_label(const Metric& metric);
/// "lower", "higher", or nothing.
std::string direction_name(Better better);
/// "throughput (t/s), higher is better"
std::string metric_title(const Metric& metric);
std::string table_title(const Table& table);
/// What a row is of, where no key varies between rows.
Keys keys_of_lone_row(const Table& table, const TableRow& row);
std::string column_label(const Table& table, size_t column);
/// As CSV and JSON have it; empty for none.
std::string_view lead_name(Lead::Kind kind);
GridCell lead_text(const Table& table, const TableRow& row);

/// What the columns of a mean row have in common is said once, in its label.
struct MeanRowLabel {
  std::string text{};  ///< "geometric mean (9 of 11 rows)"
  bool names_kind = false;
  bool counts_rows = false;

  /// For a terminal, where it must not widen a column of short names.
  [[nodiscard]] GridCell brief() const;
};
MeanRowLabel mean_row_label(const Table& table);

/// "12 runs, none failed"
std::string runs_text(const Report& report);

/// Failed runs of one cell with one status, told once.
struct FailureGroup {
  const Run* last = nullptr;
  size_t runs = 0;
  size_t cells = 1;  ///< More where one wrapper or hook kept many from starting.
};
std::vector<FailureGroup> group_failures(const std::vector<const Run*>& failures);
Bullet failure_bullet(const FailureGroup& group, bool names_benchmark);

}  // namespace furlong
