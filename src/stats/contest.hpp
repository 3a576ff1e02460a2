#pragma once

#include "model/metric.hpp"
#include "model/run.hpp"
#include "stats/comparison_count.hpp"
#include "stats/crowding.hpp"
#include "stats/pair.hpp"

namespace furlong {

/// The variant that each one is compared with: the one that `baseline` names, or of several the one that agrees with
/// it in the other keys. Absent for a baseline itself.
std::vector<std::optional<size_t>> baselines_of(std::span<const Keys> variants, const Keys& baseline);

/// Who is left when every variant that another one beat is taken out.
struct Leaders {
  std::vector<size_t> unbeaten;
  std::vector<size_t> open{};  ///< The matchups that could still change this.
  bool settled = true;         ///< More rounds would not change this.
};

/// Every comparison of one group. The scheduler feeds it rounds as they finish and reports feed it the stored ones, so
/// both come to the same verdicts.
class Contest {
 public:
  using RoundValues = std::vector<std::optional<double>>;  ///< By variant.
  /// One judged metric with one set of output keys.
  struct Series {
    Metric metric;
    Keys keys;
    std::vector<Pair> pairs;                  ///< One for each of `matchups()`, unless those are very many.
    std::vector<std::vector<double>> values;  ///< Of each variant.
    std::vector<RoundValues> rounds{};        ///< Only where the pairs are not kept.
    std::vector<Crowding> crowding{};         ///< For each pair, if this is the wall time that furlong measured.
  };
  struct Matchup {
    size_t baseline = 0;
    size_t variant = 0;
  };

  /// Without a baseline, all pairs are compared.
  Contest(const Metrics& metrics, std::vector<Keys> variants, const Keys& baseline);

  /// One normalised run for each variant, or null where it took no part. Runs that were not paired count for `exact`
  /// metrics only.
  void add_round(std::span<const Run* const> runs, bool paired = true);

  [[nodiscard]] size_t size() const { return series_.size() * matchups_.size(); }
  [[nodiscard]] ComparisonCount count() const { return ComparisonCount::of_group(size()); }
  [[nodiscard]] const std::vector<Keys>& variants() const { return variants_; }
  [[nodiscard]] const std::vector<Matchup>& matchups() const { return matchups_; }
  [[nodiscard]] const std::vector<Series>& series() const { return series_; }

  /// Null if it is not judged.
  [[nodiscard]] const Series* series_of(const std::string& metric, const Keys& output_keys) const;
  [[nodiscard]] std::optional<size_t> variant_of(const Keys& cell) const;
  /// Whichever of the two is its baseline.
  [[nodiscard]] std::optional<size_t> matchup_of(size_t one, size_t other) const;
  /// It lasts until the next call.
  [[nodiscard]] const Pair& pair(const Series& series, size_t matchup) const;
  /// `comparisons` is the number in the whole results, which sets the bar for a change.
  [[nodiscard]] Judgement judge(const Series& series, size_t matchup, size_t comparisons) const;
  /// Absent unless the two cells met in some round.
  [[nodiscard]] std::optional<Judgement> judge(const Series* series, const Keys& reference, const Keys& other,
                                               size_t comparisons) const;
  /// Likewise, without the cost of the estimate.
  [[nodiscard]] std::optional<Verdict> verdict(const Series* series, const Keys& reference, const Keys& other,
                                               size_t comparisons) const;
  /// Among the variants that are `present` and have values. Needs a contest without a baseline.
  [[nodiscard]] Leaders leaders(const Series& series, const std::vector<bool>& present, const EvidenceLevel& level,
                                bool quick = false) const;
  /// Whether more rounds of the `present` variants are of no use.
  [[nodiscard]] bool settled(const std::vector<bool>& present, const EvidenceLevel& level, bool quick) const;
  /// The matchups of a series that more rounds of the `present` variants could still decide, and that matter.
  [[nodiscard]] std::vector<size_t> open_matchups(const Series& series, const std::vector<bool>& present,
                                                  const EvidenceLevel& level, bool quick) const;
  /// Whether a variant that is `present` may be much worse than its baseline.
  [[nodiscard]] bool leaves_large_regression(const std::vector<bool>& present, const EvidenceLevel& level) const;
  /// The keys of each series and variant that is proven worse than its baseline.
  [[nodiscard]] std::vector<Keys> regressions(const EvidenceLevel& level) const;
  [[nodiscard]] bool has_baseline() const { return has_baseline_; }

 private:
  /// A pair takes a kilobyte, so where all pairs of many variants compete, each is played again when it is asked for.
  [[nodiscard]] bool keeps_pairs() const { return has_baseline_ || variants_.size() <= 200; }
  [[nodiscard]] std::optional<size_t> meeting_of(const Series* series, const Keys& one, const Keys& other) const;
  Series* series_for(const Measurement& measurement);
  [[nodiscard]] Verdict allowed(Verdict verdict, const Matchup& matchup) const;
  [[nodiscard]] bool is_open(const Series& series, size_t matchup, const EvidenceLevel& level, bool quick) const;
  static void add_to_pair(Series& series, size_t matchup, double from, double to, const Run& baseline,
                          const Run& variant);
  void watch_for_noise(Series& series, size_t variant, const Measurement& measurement);

  const Metrics* metrics_;
  std::vector<Keys> variants_;
  std::unordered_map<std::string, size_t> places_;  ///< Of the variants, by their identity.
  bool has_baseline_;
  std::vector<Matchup> matchups_;
  std::vector<uint32_t> meetings_;  ///< The rounds in which both sides of each matchup ran.
  std::vector<Series> series_;
  std::unordered_map<std::string, std::optional<size_t>> index_;  ///< Absent for what is not judged.
  std::vector<bool> timed_out_;
  mutable std::optional<Pair> replayed_;
};

}  // namespace furlong
