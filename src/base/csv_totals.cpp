#include <cmath>
#include <span>

#include "base/csv.hpp"
#include "base/numbers.hpp"

namespace furlong {
namespace {

enum class SummaryLabel : std::uint8_t { none, total, sum, average, statistic, other };

/// A test may well be called "sum" or "mean", and seldom "total".
SummaryLabel summary_label_of(std::string_view text) {
  static const Strings totals = split_list(
      "total,totals,grand total,subtotal,summe,gesamt,gesamtsumme,gesamtergebnis,ergebnis,total général,"
      "total general,total geral,totale,totaal,razem,Итого,Всего,合计,总计,合計,総計,합계");
  static const Strings sums = split_list("sum,somme,suma,soma,summa,Σ,∑");
  static const Strings averages = split_list("average,avg,mean,mittelwert,durchschnitt,moyenne,promedio,平均");
  static const Strings statistics = split_list("median,min,max,minimum,maximum,count,stdev,stddev,geomean");
  const std::string word = lower(trim(text.substr(0, text.find_first_of(":("))));
  if (text.empty()) return SummaryLabel::none;
  if (contains(totals, word)) return SummaryLabel::total;
  if (contains(sums, word) || word.ends_with(" total") || word.starts_with("total ")) return SummaryLabel::sum;
  if (contains(averages, word)) return SummaryLabel::average;
  return contains(statistics, word) ? SummaryLabel::statistic : SummaryLabel::other;
}

std::optional<double> number_in_cell(std::string_view cell, Decimal decimal) {
  const Quantity quantity = parse_quantity(cell, decimal);
  return quantity.kind == Quantity::Kind::number ? std::optional(quantity.value) : std::nullopt;
}

/// A row with at most one text, its label, and otherwise numbers, formulas and gaps.
struct SummaryShape {
  std::string label{};
  std::vector<size_t> numbers{};  ///< Their columns.
  bool has_formula = false;
};

std::optional<SummaryShape> summary_shape_of(const CsvRow& row) {
  SummaryShape shape;
  for (size_t i = 0; i < row.cells.size(); ++i) {
    const std::string cell = lower(row.cells[i]);
    if (cell.starts_with("=sum") || cell.starts_with("=subtotal(")) {
      shape.has_formula = true;
    } else if (number_in_cell(cell, Decimal::point) || number_in_cell(cell, Decimal::comma)) {
      shape.numbers.push_back(i);
    } else if (parse_quantity(cell).kind != Quantity::Kind::missing) {
      if (!shape.label.empty()) return std::nullopt;
      shape.label = row.cells[i];
    }
  }
  return shape;
}

/// Whether each number of the row is its column's sum over the rows, divided by `divisor`.
bool holds_sums(const CsvRow& row, const SummaryShape& shape, std::span<const CsvRow> rows, size_t divisor = 1) {
  const auto is_sum = [&](size_t column, Decimal decimal) {
    const std::optional<double> stated = number_in_cell(row.cells[column], decimal);
    double sum = 0;
    for (const CsvRow& each : rows) {
      if (column < each.cells.size()) sum += number_in_cell(each.cells[column], decimal).value_or(0);
    }
    sum /= static_cast<double>(divisor);
    // The cells may be shown rounded.
    const bool is_whole = sum == std::round(sum) && stated == std::round(sum);
    return stated && (is_whole || (sum != std::round(sum) && std::abs(*stated - sum) <= std::abs(sum) * 0.002));
  };
  const auto is_zero = [&](size_t column) { return number_in_cell(row.cells[column], Decimal::point) == 0; };
  return !rows.empty() && !std::ranges::all_of(shape.numbers, is_zero) &&
         std::ranges::all_of(shape.numbers, [&](size_t column) {
           return is_sum(column, Decimal::point) || is_sum(column, Decimal::comma);
         });
}

/// Why the last row may be a summary of the others. Empty if it does not look like one.
std::string doubt_of_last_row(const CsvRow& row, std::span<const CsvRow> above) {
  const std::optional<SummaryShape> shape = summary_shape_of(row);
  if (!shape || above.empty()) return "";
  const SummaryLabel label = summary_label_of(shape->label);
  if (label == SummaryLabel::total)
    return fmt::format("'{}' may be a row of totals, but it does not hold the sums of the rows above", shape->label);
  if (label == SummaryLabel::average && holds_sums(row, *shape, above, above.size()))
    return fmt::format("'{}' holds the averages of the rows above, so it may be a summary", shape->label);
  constexpr size_t fewest_rows = 3;  // 1, 2 and 3 are no sum
  if (above.size() >= fewest_rows && holds_sums(row, *shape, above))
    return fmt::format("'{}' holds the sums of the rows above, so it may be a row of totals",
                       shape->label.empty() ? row.cells.front() : shape->label);
  return "";
}

}  // namespace

bool is_summary_label(std::string_view text) {
  const SummaryLabel label = summary_label_of(text);
  return label != SummaryLabel::none && label != SummaryLabel::other;
}

void remove_total_rows(CsvTable& table, const Place& file, const std::function<bool(const CsvRow&)>& is_data) {
  std::vector<CsvRow> kept;
  size_t section = 0;  // where the rows since the last subtotal begin
  bool follows_total = false;
  for (size_t i = 0; i < table.rows.size(); ++i) {
    CsvRow& row = table.rows[i];
    const std::optional<SummaryShape> shape = is_data && is_data(row) ? std::nullopt : summary_shape_of(row);
    if (shape) {
      const SummaryLabel label = summary_label_of(shape->label);
      const bool is_last = i + 1 == table.rows.size();
      const bool is_unnamed = label == SummaryLabel::none && row.cells.front().empty() && is_last;
      const auto sums_up = [&](std::span<const CsvRow> rows) {
        // After one row, "sum" with the same settings is as likely a test.
        return (rows.size() > 1 || (label == SummaryLabel::total && is_last)) && holds_sums(row, *shape, rows);
      };
      const bool is_total = (label == SummaryLabel::total || label == SummaryLabel::sum || is_unnamed) &&
                            (shape->has_formula || sums_up(kept) || sums_up(std::span(kept).subspan(section)));
      const auto is_summary = [](const CsvRow& each) { return std::ranges::any_of(each.cells, is_summary_label); };
      const bool is_in_footer = follows_total && std::ranges::all_of(std::span(table.rows).subspan(i), is_summary);
      if (is_total || is_in_footer) {
        section = kept.size();
        follows_total = true;
        continue;
      }
      if (const std::string doubt = is_last ? doubt_of_last_row(row, kept) : ""; !doubt.empty())
        fail({file.file, row.line}, "{}; delete it, or if it is data, move it above another row", doubt);
    }
    follows_total = false;
    kept.push_back(std::move(row));
  }
  table.rows = std::move(kept);
}

}  // namespace furlong
