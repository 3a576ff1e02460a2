#pragma once

#include "model/normaliser.hpp"
#include "model/results.hpp"
#include "stats/contest.hpp"

namespace furlong {

/// The contest of a group that is still running. It keeps the rounds as they were read, because a later run of the
/// benchmark can turn a fact into a key, and then they are all judged anew, as a report would judge them.
class LiveContest {
 public:
  /// All groups of a campaign share the normaliser.
  LiveContest(const BenchmarkInfo& benchmark, const std::vector<Keys>& variants, Normaliser& normaliser);

  /// One run for each variant, or null where it took no part.
  void add_round(std::span<const Run* const> runs);
  [[nodiscard]] const Contest& contest() const;

 private:
  /// As much of a run as judging takes.
  struct Entry {
    size_t variant = 0;
    std::string id;
    std::string status;
    std::vector<Measurement> measurements;
    Looks looks;
    std::string conduct;
  };
  using Entries = std::vector<Entry>;

  [[nodiscard]] size_t promoted_keys() const { return normaliser_->agreement(benchmark_->name).promoted.size(); }
  void feed(const Entries& round) const;

  const BenchmarkInfo* benchmark_;
  Normaliser* normaliser_;
  std::vector<Entries> rounds_;
  mutable Contest contest_;
  mutable size_t judged_with_keys_;
};

}  // namespace furlong
