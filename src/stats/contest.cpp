#include "stats/contest.hpp"

#include <stdexcept>

namespace furlong {

std::optional<size_t> baseline_of(std::span<const Keys> variants, size_t index, const Keys& baseline) {
  if (variants[index].includes(baseline)) return std::nullopt;
  const Keys wanted = variants[index].with(baseline);
  std::vector<size_t> candidates;
  for (size_t i = 0; i < variants.size(); ++i) {
    if (variants[i].includes(baseline)) candidates.push_back(i);
  }
  for (const size_t candidate : candidates) {
    if (wanted.includes(variants[candidate])) return candidate;
  }
  return candidates.empty() ? std::nullopt : std::optional(candidates.front());
}

Contest::Contest(const Metrics& metrics, std::vector<Keys> variants, const Keys& baseline)
    : metrics_(&metrics),
      variants_(std::move(variants)),
      has_baseline_(!baseline.empty()),
      timed_out_(variants_.size()) {
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    if (!has_baseline_) {
      for (size_t earlier = 0; earlier < variant; ++earlier) matchups_.push_back({earlier, variant});
    } else if (const std::optional<size_t> base = baseline_of(variants_, variant, baseline)) {
      matchups_.push_back({*base, variant});
    }
  }
  meetings_.resize(matchups_.size());
}

Contest::Series* Contest::series_for(const Measurement& measurement) {
  const auto [entry, is_new] = index_.try_emplace(measurement.metric + '\0' + measurement.keys.identity());
  std::optional<size_t>& position = entry->second;
  if (is_new) {
    const Metric metric = metrics_->describe(measurement.metric, measurement.unit);
    if (!metric.judged) return nullptr;
    position = series_.size();
    series_.push_back({metric, measurement.keys,
                       std::vector(matchups_.size(), Pair(metric.better, metric.threshold, metric.exact)),
                       std::vector<std::vector<double>>(variants_.size())});
  }
  return position ? &series_[*position] : nullptr;
}

void Contest::add_round(std::span<const Run* const> runs, bool paired) {
  std::vector<std::vector<std::optional<double>>> table;  // by series and variant
  for (size_t variant = 0; variant < runs.size(); ++variant) {
    const Run* run = runs[variant];
    if (run == nullptr) continue;
    if (!run->state.harmonised) throw std::logic_error("a contest was given a run that is not harmonised");
    if (run->status == status::timeout) timed_out_[variant] = true;
    if (!run->usable()) continue;
    for (const Measurement& measurement : run->measurements) {
      const Metric* declared = metrics_->find(measurement.metric);
      if (!measurement.value || (!paired && (declared == nullptr || !declared->exact))) continue;
      Series* series = series_for(measurement);
      if (series == nullptr) continue;
      table.resize(series_.size(), std::vector<std::optional<double>>(runs.size()));
      table[static_cast<size_t>(series - series_.data())][variant] = measurement.value;
      series->values[variant].push_back(*measurement.value);
    }
  }
  for (size_t at = 0; at < matchups_.size(); ++at) {
    const auto [baseline, variant] = matchups_[at];
    if (runs[baseline] != nullptr && runs[variant] != nullptr) ++meetings_[at];
    for (size_t series = 0; series < table.size(); ++series) {
      const std::optional<double>& a = table[series][baseline];
      const std::optional<double>& b = table[series][variant];
      if (a && b) series_[series].pairs[at].add(*a, *b);
    }
  }
}

/// A run that timed out was slow and has no number, so the numbers that its variant does have flatter it.
Verdict Contest::allowed(Verdict verdict, const Matchup& matchup) const {
  const bool flatters_variant = timed_out_[matchup.variant] && verdict != Verdict::worse;
  const bool flatters_baseline =
      timed_out_[matchup.baseline] && (verdict == Verdict::same || (verdict == Verdict::worse && !has_baseline_));
  return flatters_variant || flatters_baseline ? Verdict::inconclusive : verdict;
}

Judgement Contest::judge(const Series& series, size_t matchup, size_t comparisons) const {
  Judgement judgement = series.pairs[matchup].judge(comparisons);
  judgement.verdict = allowed(judgement.verdict, matchups_[matchup]);
  judgement.likely = allowed(judgement.likely, matchups_[matchup]);
  judgement.timed_out = timed_out_[matchups_[matchup].variant] || timed_out_[matchups_[matchup].baseline];
  if (timed_out_[matchups_[matchup].variant]) judgement.regression_ruled_out = false;
  if (judgement.verdict == Verdict::inconclusive) judgement.mean_ratio.reset();
  return judgement;
}

bool Contest::is_open(const Series& series, size_t matchup, size_t comparisons, bool quick) const {
  const Pair& pair = series.pairs[matchup];
  const bool never_both = pair.rounds() == 0 && meetings_[matchup] >= 3;  // one side does not print this row
  return !never_both && !(quick && pair.looks_unchanged()) && pair.verdict(comparisons) == Verdict::inconclusive;
}

Standing Contest::standing(const Series& series, const std::vector<bool>& present, size_t comparisons,
                           bool quick) const {
  const auto competes = [&](size_t variant) { return present[variant] && !series.values[variant].empty(); };
  std::vector<bool> beaten(variants_.size());
  std::vector<size_t> wins(variants_.size());
  for (size_t at = 0; at < matchups_.size(); ++at) {
    const auto [a, b] = matchups_[at];
    if (!competes(a) || !competes(b)) continue;
    const Verdict verdict = allowed(series.pairs[at].verdict(comparisons), matchups_[at]);
    if (verdict != Verdict::better && verdict != Verdict::worse) continue;
    beaten[verdict == Verdict::better ? a : b] = true;
    ++wins[verdict == Verdict::better ? b : a];
  }
  Standing standing;
  size_t rivals = 0;
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    rivals += competes(variant) ? 1 : 0;
    if (competes(variant) && !beaten[variant]) standing.unbeaten.push_back(variant);
  }
  const bool alone = standing.unbeaten.size() == 1;
  standing.has_winner = alone && rivals > 1 && wins[standing.unbeaten.front()] == rivals - 1;
  for (size_t at = 0; at < matchups_.size() && standing.settled; ++at) {
    const auto [a, b] = matchups_[at];
    const bool decides = alone ? !beaten[a] || !beaten[b] : !beaten[a] && !beaten[b];
    standing.settled = !(present[a] && present[b] && decides && is_open(series, at, comparisons, quick));
  }
  return standing;
}

bool Contest::settled(const std::vector<bool>& present, size_t comparisons, bool quick) const {
  return std::ranges::all_of(series_, [&](const Series& series) {
    if (variants_.size() == 1) return series.metric.exact || median_is_known(series.values[0], series.metric.threshold);
    if (!has_baseline_) return standing(series, present, comparisons, quick).settled;
    for (size_t at = 0; at < matchups_.size(); ++at) {
      if (present[matchups_[at].baseline] && present[matchups_[at].variant] &&
          is_open(series, at, comparisons, quick)) {
        return false;
      }
    }
    return true;
  });
}

}  // namespace furlong
