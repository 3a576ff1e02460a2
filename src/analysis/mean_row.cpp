// The last row of a table.

#include <cmath>

#include "analysis/table.hpp"

namespace furlong {
namespace {

/// The weight metric in the same row of the same log, or one that holds for the whole run.
std::optional<double> weight_of(const Sample& sample) {
  std::optional<double> weight;
  for (const Sample& other : sample.cell->samples) {
    if (other.metric->name != sample.metric->weight || !sample.output_keys.includes(other.output_keys)) continue;
    weight = other.value;
    if (other.output_keys == sample.output_keys) break;
  }
  return weight;
}

bool can_enter_mean(const Entry& entry) {
  if (!entry.value()) return false;
  return entry.sample->metric->weight.empty() ? entry.value() > 0 : weight_of(*entry.sample).value_or(-1) >= 0;
}

MeanRow::Mean column_mean(const std::vector<const Sample*>& samples) {
  MeanRow::Mean result{{}, {}, samples.size(), !samples.empty() && !samples.front()->metric->weight.empty()};
  double total = 0;
  double weights = 0;
  for (const Sample* sample : samples) {
    const double weight = result.weighted ? weight_of(*sample).value_or(0) : 1;
    const double value = sample->value.value_or(0);
    total += weight * (result.weighted ? value : std::log(value));
    weights += weight;
  }
  if (weights > 0) result.value = result.weighted ? total / weights : std::exp(total / weights);
  return result;
}

}  // namespace

void add_mean_row(Table& table) {
  const size_t width = table.columns.size();
  std::vector<bool> has_values(width);
  for (const TableRow& row : table.rows) {
    for (size_t i = 0; i < width; ++i) {
      has_values[i] = has_values[i] || (table.columns[i].metric != nullptr && can_enter_mean(row.entries[i]));
    }
  }
  // Means of one metric are compared, so they must cover the same rows: leaving out a slow row would be a win.
  std::map<std::string, std::set<const TableRow*>> incomplete_rows;
  for (const TableRow& row : table.rows) {
    for (size_t i = 0; i < width; ++i) {
      if (has_values[i] && !can_enter_mean(row.entries[i])) incomplete_rows[table.columns[i].metric->name].insert(&row);
    }
  }
  MeanRow mean_row;
  std::vector<const Sample*> firsts(width);
  for (size_t i = 0; i < width; ++i) {
    std::vector<const Sample*> samples;
    for (const TableRow& row : table.rows) {
      if (!has_values[i] || incomplete_rows[table.columns[i].metric->name].contains(&row)) continue;
      samples.push_back(row.entries[i].sample);
    }
    mean_row.means.push_back(column_mean(samples));
    if (!samples.empty()) firsts[i] = samples.front();
  }
  for (size_t i = 0; i < width; ++i) {
    if (firsts[i] == nullptr || firsts[i]->change == nullptr) continue;
    const auto base = std::ranges::find(firsts, firsts[i]->change->baseline);
    if (base == firsts.end()) continue;
    const std::optional<double> from = mean_row.means[static_cast<size_t>(base - firsts.begin())].value;
    MeanRow::Mean& mean = mean_row.means[i];
    if (from && *from > 0 && mean.value) mean.ratio = *mean.value / *from;
  }
  const bool any_weighted = std::ranges::any_of(mean_row.means, &MeanRow::Mean::weighted);
  if (contains(has_values, true) && (table.rows.size() > 1 || any_weighted)) table.mean_row = std::move(mean_row);
}

}  // namespace furlong
