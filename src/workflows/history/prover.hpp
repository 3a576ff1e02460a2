#pragma once

#include "stats/bisection.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {

/// The commits of a range, to be measured for one series. Commit 0 is the older end.
class CommitTrials : public Interface {
 public:
  [[nodiscard]] virtual size_t size() const = 0;
  [[nodiscard]] virtual Commit commit(size_t place) const = 0;
  /// The place of the commit with this hash, if it is among them.
  [[nodiscard]] virtual std::optional<size_t> place_of(const std::string& hash) const = 0;
  /// How many commits lie between the ends and cannot be tried, as the ends are on different branches.
  [[nodiscard]] virtual size_t hidden_commits() const = 0;
  /// Absent if one of the two does not give the series.
  virtual std::optional<Pair> duel(size_t earlier, size_t later, const PairIsEnough& is_enough) = 0;
  /// Why the last duel gave nothing.
  [[nodiscard]] virtual std::string obstacle() const = 0;
  virtual Bisection search(const Pair& ends) = 0;
};

/// Where proofs are measured and kept: a repository with a campaign, or recorded noise.
class ProofBench : public Interface {
 public:
  /// If not, another job with another campaign, testbed or clone may be able to.
  [[nodiscard]] virtual bool can_measure(const Trend& trend, const CommitRange& range) = 0;
  virtual std::unique_ptr<CommitTrials> trials(const Trend& trend, const Commit& from, const Commit& to) = 0;
  [[nodiscard]] virtual bool is_out_of_time() const = 0;
  virtual void store(const Proof& proof, const SeriesName& series) = 0;
};

/// Measures each suspect again between two commits, bisects those that hold, and adds each proof to the history. A
/// proof can bring another suspect to light, so it goes on until there is none or the time is over.
void prove_findings(History& history, const CommitLine& line, const Selection& selection, ProofBench& bench);

}  // namespace furlong
