#include "stats/contest.hpp"

namespace furlong {

std::vector<std::optional<size_t>> baselines_of(std::span<const Keys> variants, const Keys& baseline) {
  std::vector<size_t> candidates;
  for (size_t i = 0; i < variants.size(); ++i) {
    if (variants[i].includes(baseline)) candidates.push_back(i);
  }
  std::vector<std::optional<size_t>> baselines(variants.size());
  for (size_t i = 0; i < variants.size() && !candidates.empty(); ++i) {
    if (variants[i].includes(baseline)) continue;
    const Keys wanted = variants[i].with(baseline);
    const auto agreeing =
        std::ranges::find_if(candidates, [&](size_t each) { return wanted.includes(variants[each]); });
    baselines[i] = agreeing != candidates.end() ? *agreeing : candidates.front();
  }
  return baselines;
}

Contest::Contest(const Metrics& metrics, std::vector<Keys> variants, const Keys& baseline)
    : metrics_(&metrics),
      variants_(std::move(variants)),
      has_baseline_(!baseline.empty()),
      timed_out_(variants_.size()) {
  const std::vector<std::optional<size_t>> baselines = baselines_of(variants_, baseline);
  if (!has_baseline_) matchups_.reserve(variants_.size() * (variants_.size() - 1) / 2);
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    places_.emplace(variants_[variant].identity(), variant);
    if (!has_baseline_) {
      for (size_t earlier = 0; earlier < variant; ++earlier) matchups_.push_back({earlier, variant});
    } else if (const std::optional<size_t> base = baselines[variant]) {
      matchups_.push_back({*base, variant});
    }
  }
  meetings_.resize(matchups_.size());
}

Contest::Series* Contest::series_for(const Measurement& measurement) {
  const auto [entry, is_new] = index_.try_emplace(series_identity(measurement.metric, measurement.keys));
  std::optional<size_t>& position = entry->second;
  if (is_new) {
    Metric metric = metrics_->describe(measurement);
    if (!metric.judged) return nullptr;
    if (!metric.thresholds.empty()) {
      Keys shared = variants_.front();
      for (const Keys& variant : variants_) shared = shared.shared_with(variant);
      metric.threshold = metric.threshold_for(shared.with(measurement.keys));
    }
    position = series_.size();
    series_.push_back(
        {metric, measurement.keys,
         std::vector(keeps_pairs() ? matchups_.size() : 0, Pair(metric.better, metric.threshold, metric.exact)),
         std::vector<std::vector<double>>(variants_.size())});
    if (measurement.metric == wall_time && measurement.source == Source::process && !metric.exact)
      series_.back().crowding.assign(series_.back().pairs.size(), Crowding(metric.threshold));
  }
  return position ? &series_[*position] : nullptr;
}

/// A count that is exact only if it repeats comes with the spread between its run and the warm-up.
void Contest::watch_for_noise(Series& series, size_t variant, const Measurement& measurement) {
  if (!series.metric.exact || !series.metric.may_vary) return;
  const std::vector<double>& earlier = series.values[variant];
  const double drift = earlier.empty() ? 0 : std::abs(*measurement.value - earlier.front());
  const double harmless = std::abs(*measurement.value) * series.metric.threshold / 20;
  if (std::max(drift, measurement.stddev.value_or(0)) <= harmless) return;
  series.metric.exact = false;
  for (Pair& pair : series.pairs) pair.admit_noise();
}

void Contest::add_to_pair(Series& series, size_t matchup, double from, double to, const Run& baseline,
                          const Run& variant) {
  Pair& pair = series.pairs[matchup];
  // A limit needs the values themselves.
  if (!baseline.conduct.empty() && baseline.conduct == variant.conduct && series.metric.limits.empty())
    return pair.add(from, to, Pair::Circumstance::same_bytes);
  const bool was_looked_at = !series.crowding.empty() && baseline.looks.all + variant.looks.all > 0;
  const auto shares = was_looked_at ? series.crowding[matchup].next_round(baseline, variant) : std::nullopt;
  if (!shares) return pair.add(from, to);
  pair.add(from * shares->first, to * shares->second, Pair::Circumstance::by_cpu_time);
}

void Contest::add_round(std::span<const Run* const> runs, bool paired) {
  std::vector<RoundValues> table;  // by series
  for (size_t variant = 0; variant < runs.size(); ++variant) {
    const Run* run = runs[variant];
    if (run == nullptr) continue;
    if (!run->state.normalised) throw std::logic_error("a contest was given a run that is not normalised");
    if (run->status == status::timeout) timed_out_[variant] = true;
    if (!run->usable()) continue;
    for (const Measurement& measurement : run->measurements) {
      const Metric* declared = metrics_->find(measurement.metric);
      if (!measurement.value || (!paired && (declared == nullptr || !declared->exact))) continue;
      Series* series = series_for(measurement);
      if (series == nullptr) continue;
      if (table.size() < series_.size()) table.resize(series_.size(), RoundValues(runs.size()));
      table[static_cast<size_t>(series - series_.data())][variant] = measurement.value;
      watch_for_noise(*series, variant, measurement);
      series->values[variant].push_back(*measurement.value);
    }
  }
  for (size_t at = 0; at < matchups_.size(); ++at) {
    const auto [baseline, variant] = matchups_[at];
    if (runs[baseline] != nullptr && runs[variant] != nullptr) ++meetings_[at];
    if (!keeps_pairs()) continue;
    for (size_t series = 0; series < table.size(); ++series) {
      const std::optional<double>& a = table[series][baseline];
      const std::optional<double>& b = table[series][variant];
      if (a && b) add_to_pair(series_[series], at, *a, *b, *runs[baseline], *runs[variant]);
    }
  }
  if (keeps_pairs()) return;
  for (size_t series = 0; series < table.size(); ++series) series_[series].rounds.push_back(std::move(table[series]));
}

const Pair& Contest::pair(const Series& series, size_t matchup) const {
  if (keeps_pairs()) return series.pairs[matchup];
  Pair& pair = replayed_.emplace(series.metric.better, series.metric.threshold, series.metric.exact);
  for (const RoundValues& round : series.rounds) {
    const std::optional<double>& a = round[matchups_[matchup].baseline];
    const std::optional<double>& b = round[matchups_[matchup].variant];
    if (a && b) pair.add(*a, *b);
  }
  return pair;
}

/// A run that timed out was slow and has no number, so the numbers that its variant does have flatter it.
Verdict Contest::allowed(Verdict verdict, const Matchup& matchup) const {
  const bool flatters_variant = timed_out_[matchup.variant] && verdict != Verdict::worse;
  const bool flatters_baseline =
      timed_out_[matchup.baseline] && (verdict == Verdict::same || (verdict == Verdict::worse && !has_baseline_));
  return flatters_variant || flatters_baseline ? Verdict::inconclusive : verdict;
}

const Contest::Series* Contest::series_of(const std::string& metric, const Keys& output_keys) const {
  const auto found = index_.find(series_identity(metric, output_keys));
  return found != index_.end() && found->second ? &series_[*found->second] : nullptr;
}

std::optional<size_t> Contest::variant_of(const Keys& cell) const {
  const auto found = places_.find(cell.identity());
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<size_t> Contest::matchup_of(size_t one, size_t other) const {
  const auto order = [](const Matchup& each) { return std::pair(each.variant, each.baseline); };
  for (const auto& wanted : {std::pair(one, other), std::pair(other, one)}) {
    const auto found = std::ranges::lower_bound(matchups_, wanted, {}, order);
    if (found != matchups_.end() && order(*found) == wanted) return found - matchups_.begin();
  }
  return std::nullopt;
}

Judgement Contest::judge(const Series& series, size_t matchup, size_t comparisons) const {
  Judgement judgement = pair(series, matchup).judge(comparisons);
  judgement.verdict = allowed(judgement.verdict, matchups_[matchup]);
  judgement.likely = allowed(judgement.likely, matchups_[matchup]);
  judgement.timed_out = timed_out_[matchups_[matchup].variant] || timed_out_[matchups_[matchup].baseline];
  if (timed_out_[matchups_[matchup].variant]) judgement.regression_ruled_out = false;
  judgement.count_varies = series.metric.may_vary && !series.metric.exact;
  if (judgement.verdict == Verdict::inconclusive) {
    judgement.mean_ratio.reset();
    judgement.basis = Basis::none;
  }
  return judgement;
}

std::optional<size_t> Contest::meeting_of(const Series* series, const Keys& one, const Keys& other) const {
  const std::optional<size_t> from = variant_of(one);
  const std::optional<size_t> to = variant_of(other);
  const std::optional<size_t> at = series != nullptr && from && to ? matchup_of(*from, *to) : std::nullopt;
  return at && pair(*series, *at).rounds() > 0 ? at : std::nullopt;
}

std::optional<Judgement> Contest::judge(const Series* series, const Keys& reference, const Keys& other,
                                        size_t comparisons) const {
  const std::optional<size_t> at = meeting_of(series, reference, other);
  if (!at) return std::nullopt;
  const Judgement judgement = judge(*series, *at, comparisons);
  return variants_[matchups_[*at].baseline] == reference ? judgement : judgement.reversed();
}

std::optional<Verdict> Contest::verdict(const Series* series, const Keys& reference, const Keys& other,
                                        size_t comparisons) const {
  const std::optional<size_t> at = meeting_of(series, reference, other);
  if (!at) return std::nullopt;
  const Verdict verdict = allowed(pair(*series, *at).verdict(comparisons), matchups_[*at]);
  return variants_[matchups_[*at].baseline] == reference ? verdict : opposite_of(verdict);
}

bool Contest::is_open(const Series& series, size_t matchup, const EvidenceLevel& level, bool quick) const {
  const Pair& pair = this->pair(series, matchup);
  const bool never_both = pair.rounds() == 0 && meetings_[matchup] >= 3;  // one side does not print this row
  if (never_both) return false;
  return (!(quick && pair.looks_unchanged()) && pair.verdict(level) == Verdict::inconclusive) ||
         (has_baseline_ && pair.may_be_much_worse(level.comparisons));
}

Leaders Contest::leaders(const Series& series, const std::vector<bool>& present, const EvidenceLevel& level,
                         bool quick) const {
  const auto competes = [&](size_t variant) { return present[variant] && !series.values[variant].empty(); };
  std::vector<bool> beaten(variants_.size());
  for (size_t at = 0; at < matchups_.size(); ++at) {
    const auto [a, b] = matchups_[at];
    if (!competes(a) || !competes(b) || (beaten[a] && beaten[b])) continue;
    const Verdict verdict = allowed(pair(series, at).verdict(level), matchups_[at]);
    if (verdict != Verdict::better && verdict != Verdict::worse) continue;
    beaten[verdict == Verdict::better ? a : b] = true;
  }
  Leaders leaders;
  for (size_t variant = 0; variant < variants_.size(); ++variant) {
    if (competes(variant) && !beaten[variant]) leaders.unbeaten.push_back(variant);
  }
  const bool alone = leaders.unbeaten.size() == 1;
  for (size_t at = 0; at < matchups_.size(); ++at) {
    const auto [a, b] = matchups_[at];
    const bool decides = alone ? !beaten[a] || !beaten[b] : !beaten[a] && !beaten[b];
    if (present[a] && present[b] && decides && is_open(series, at, level, quick)) leaders.open.push_back(at);
  }
  leaders.settled = leaders.open.empty();
  return leaders;
}

std::vector<size_t> Contest::open_matchups(const Series& series, const std::vector<bool>& present,
                                           const EvidenceLevel& level, bool quick) const {
  if (!has_baseline_) return leaders(series, present, level, quick).open;
  std::vector<size_t> open;
  for (size_t at = 0; at < matchups_.size(); ++at) {
    if (present[matchups_[at].baseline] && present[matchups_[at].variant] && is_open(series, at, level, quick))
      open.push_back(at);
  }
  return open;
}

bool Contest::settled(const std::vector<bool>& present, const EvidenceLevel& level, bool quick) const {
  return std::ranges::all_of(series_, [&](const Series& series) {
    if (variants_.size() == 1) return series.metric.exact || median_is_known(series.values[0], series.metric.threshold);
    return open_matchups(series, present, level, quick).empty();
  });
}

bool Contest::leaves_large_regression(const std::vector<bool>& present, const EvidenceLevel& level) const {
  for (size_t at = 0; at < matchups_.size() && has_baseline_; ++at) {
    const auto is_open = [&](const Series& series) {
      return series.pairs[at].rounds() > 0 && series.pairs[at].may_be_much_worse(level);
    };
    if (present[matchups_[at].baseline] && present[matchups_[at].variant] && std::ranges::any_of(series_, is_open))
      return true;
  }
  return false;
}

std::vector<Keys> Contest::regressions(const EvidenceLevel& level) const {
  std::vector<Keys> found;
  if (!has_baseline_) return found;
  for (const Series& series : series_) {
    for (size_t at = 0; at < matchups_.size(); ++at) {
      if (pair(series, at).verdict(level) != Verdict::worse) continue;
      found.push_back(variants_[matchups_[at].variant].with(series.keys).with({{metric_key, series.metric.name}}));
    }
  }
  return found;
}

}  // namespace furlong
