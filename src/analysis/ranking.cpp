#include "analysis/ranking.hpp"

#include "stats/additive_fit.hpp"
#include "stats/fair_trials.hpp"

namespace furlong {
namespace {

const Sample* first_sample(const TableRow& row) {
  const auto found = std::ranges::find_if(row.entries, &Entry::for_summary);
  return found == row.entries.end() ? nullptr : found->for_summary();
}

/// Ranks the rows of one metric.
class Ranker {
 public:
  explicit Ranker(const Metric& metric) : metric_(&metric) {}

  void add(const RowOfTable& place) {
    std::optional<size_t> first;
    for (size_t column = 0; column < place.row->entries.size(); ++column) {
      const Entry& entry = place.row->entries[column];
      if (entry.cell == nullptr) continue;
      const size_t variant = index_of(place.table->columns[column].keys);
      if (!entry.cell->failures().empty()) variants_[variant].failed.insert(entry.cell);
      const Sample* sample = entry.for_summary();
      if (sample == nullptr || !sample->metric->is_like(*first_sample(*place.row)->metric)) continue;
      const double value = sample->typical();
      if (value <= 0) {
        ++not_positive_;
        continue;
      }
      values_.push_back({{rows_, variant}, metric_->better == Better::higher ? std::log(value) : -std::log(value)});
      samples_.push_back(sample);
      first = first.value_or(variant);
      variants_[root_of(variant)].root = root_of(*first);
    }
    rows_ += first ? 1 : 0;
  }

  void add_rankings(std::vector<Ranking>& all) {
    if (values_.empty()) return;
    fit_ = fit_additive(values_);
    std::map<size_t, std::vector<size_t>> circles;
    for (size_t variant = 0; variant < variants_.size(); ++variant) circles[root_of(variant)].push_back(variant);
    for (size_t i = 0; i < values_.size(); ++i) variants_[values_[i].levels[1]].values.push_back(i);
    const size_t first = all.size();
    for (const auto& [root, members] : circles) {
      if (members.size() > 1) all.push_back(ranking_of(members));
    }
    if (all.size() == first) return;
    all[first].not_positive = not_positive_;
    for (const auto& [root, members] : circles) {
      if (members.size() == 1) all[first].ranks.push_back(unscored(variants_[members.front()]));
    }
  }

 private:
  struct Rival {
    Keys keys;
    size_t root;  ///< Leads to one variant that stands for all which shared rows connect it with.
    std::set<const CellSummary*> failed{};
    std::vector<size_t> values{};
  };

  size_t index_of(const Keys& keys) {
    const auto [entry, is_new] = indexes_.try_emplace(keys.identity(), variants_.size());
    if (is_new) variants_.push_back({keys, entry->second});
    return entry->second;
  }

  size_t root_of(size_t variant) {
    while (variants_[variant].root != variant)
      variant = variants_[variant].root = variants_[variants_[variant].root].root;
    return variant;
  }

  static Ranking::Rank unscored(const Rival& variant) {
    return {.variant = variant.keys, .rows = variant.values.size(), .failures = variant.failed.size()};
  }

  [[nodiscard]] Ranking ranking_of(std::vector<size_t> members) const {
    const std::vector<double>& effects = fit_.effects[1];
    std::ranges::stable_sort(members, std::greater(), [&](size_t variant) { return effects[variant]; });
    std::unordered_map<size_t, double> of_best;  // by row
    for (const size_t i : variants_[members.front()].values) of_best[values_[i].levels[0]] = values_[i].value;
    Ranking ranking{metric_};
    std::set<size_t> rows;
    for (const size_t variant : members) {
      std::vector<double> gaps;
      for (const size_t i : variants_[variant].values) {
        const size_t row = values_[i].levels[0];
        rows.insert(row);
        add_once(ranking.benchmarks, samples_[i]->cell->benchmark());
        ranking.merits[samples_[i]] = values_[i].value - fit_.mean - fit_.effects[0][row];
        if (of_best.contains(row)) gaps.push_back(values_[i].value - of_best[row]);
      }
      Ranking::Rank& rank = ranking.ranks.emplace_back(unscored(variants_[variant]));
      const double gap = effects[variant] - effects[members.front()];
      rank.score = std::exp(gap);
      const std::optional<double> margin =
          variant == members.front() || gaps.empty() ? std::nullopt : margin_of_mean(gaps);
      if (margin) std::tie(rank.low, rank.high) = std::pair(std::exp(gap - *margin), std::exp(gap + *margin));
    }
    ranking.rows = rows.size();
    return ranking;
  }

  const Metric* metric_;
  std::vector<Rival> variants_;
  std::unordered_map<std::string, size_t> indexes_;
  std::vector<FactorValue> values_;  ///< By row and variant; higher is better.
  std::vector<const Sample*> samples_;
  size_t rows_ = 0;
  size_t not_positive_ = 0;
  AdditiveFit fit_;
};

}  // namespace

size_t Ranking::level_with_best() const {
  return std::ranges::count_if(ranks, [&](const Rank& rank) { return rank.score >= 1 / (1 + metric->threshold); });
}

std::vector<RowOfTable> contested_rows(const Report& report) {
  std::vector<RowOfTable> rows;
  for (const Table& table : report.tables) {
    for (const TableRow& row : table.rows) {
      const Sample* sample = first_sample(row);
      const Metric* metric = sample != nullptr ? sample->metric : table.metric;
      if (table.has_rivals && metric != nullptr && metric->judged && metric->better != Better::neither)
        rows.push_back({&table, &row});
    }
  }
  return rows;
}

std::vector<Ranking> rank_columns(std::span<const RowOfTable> rows) {
  std::vector<Ranker> rankers;
  std::map<std::pair<std::string, Better>, size_t> places;
  for (const RowOfTable& place : rows) {
    const Sample* sample = first_sample(*place.row);
    const Metric& metric = sample != nullptr ? *sample->metric : *place.table->metric;
    const auto [entry, is_new] = places.try_emplace({metric.name, metric.better}, rankers.size());
    if (is_new) rankers.emplace_back(metric);
    rankers[entry->second].add(place);
  }
  std::vector<Ranking> rankings;
  for (Ranker& ranker : rankers) ranker.add_rankings(rankings);
  return rankings;
}

std::vector<BestFor> best_for_each(std::span<const RowOfTable> rows, const std::string& key) {
  const auto value_of = [&](const RowOfTable& place) {
    const Sample* sample = first_sample(*place.row);
    const Keys keys = place.table->keys.with(place.row->keys);
    return keys.has(key) || sample == nullptr ? keys.get(key) : sample->description().get(key);
  };
  Sets<RowOfTable> parts;
  for (const RowOfTable& place : rows) parts.add(value_of(place), place);
  return mapped(parts.all, [&](const auto& part) { return BestFor{value_of(part.front()), rank_columns(part)}; });
}

}  // namespace furlong
