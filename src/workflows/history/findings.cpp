// Steps and creep in one trend, joined with the proofs and acceptances that were stored for them.

#include <cmath>

#include "base/averages.hpp"
#include "stats/steps.hpp"
#include "workflows/history/trend.hpp"

namespace furlong {
namespace {

using State = Finding::State;

class ChangeFinder {
 public:
  ChangeFinder(Trend& trend, const CommitLine& line)
      : trend_(trend), line_(line), points_(std::span(trend.points).first(trend.attached)), findings_(trend.findings) {
    has_ratios_ = std::ranges::all_of(points_, [](const TrendPoint& each) { return each.level > 0; });
    for (const TrendPoint& each : points_) levels_.push_back(has_ratios_ ? std::log(each.level) : each.level);
    limit_ = has_ratios_ ? std::log1p(trend.name.threshold) : 0;
  }

  void find(const std::vector<const Proof*>& proofs, const std::vector<HistoryAcceptance>& acceptances) {
    add_proven(proofs);
    add_suspects(proofs);
    sort();
    set_ranges();
    for (Finding& finding : findings_) apply(acceptances, finding);
    mark_fixed();
    if (std::optional<Finding> creep = find_creep(proofs)) {
      apply(acceptances, *creep);
      findings_.push_back(*creep);
      sort();
    }
  }

 private:
  void sort() { std::ranges::stable_sort(findings_, {}, &Finding::index); }

  [[nodiscard]] bool is_worse(double change) const {
    return trend_.name.better != Better::neither && (change > 0) == (trend_.name.better == Better::lower);
  }

  [[nodiscard]] Finding finding_of(size_t index, double change) const {
    return {.index = index,
            .ratio = has_ratios_ ? std::optional(std::exp(change)) : std::nullopt,
            .change = change,
            .is_worse = is_worse(change)};
  }

  /// That of the first point at or after the commit. Absent if the trend has none, or the commit is not on the branch.
  [[nodiscard]] std::optional<size_t> index_of(const Commit& commit) const {
    const std::optional<size_t> position = line_.position_of(commit);
    const auto found = std::ranges::find_if(points_, [&](const TrendPoint& each) {
      return position ? line_.position_of(each.point->commit) >= position
                      : each.point->commit.hash.starts_with(commit.hash);
    });
    return found == points_.end() ? std::nullopt : std::optional<size_t>(found - points_.begin());
  }

  [[nodiscard]] double level_between(size_t begin, size_t end) const {
    const auto part = std::span(levels_).subspan(begin, end - begin);
    return median({part.begin(), part.end()});
  }

  /// A proof is a finding whether or not the numbers still suggest one. Without the repository, or after a rebase that
  /// changed its commit, it stands at the end of the range that was measured.
  void add_proven(const std::vector<const Proof*>& proofs) {
    for (const Proof* proof : proofs) {
      std::optional<size_t> index = index_of(proof->first_bad);
      if (!index) index = index_of(proof->to);
      if (proof->outcome != Proof::Outcome::proven || !index) continue;
      const double sign = proof->is_worse == (trend_.name.better == Better::lower) ? 1 : -1;
      Finding finding = finding_of(*index, proof->ratio ? std::log(proof->ratio->value) : sign);
      finding.ratio = proof->ratio ? std::optional(proof->ratio->value) : std::nullopt;
      finding.is_worse = proof->is_worse;
      finding.from = index_of(proof->from).value_or(*index);
      finding.to = index_of(proof->to).value_or(*index);
      finding.is_creep = proof->is_of_drift && proof->commits > 1;
      finding.state = State::proven;
      finding.proof = proof;
      std::erase_if(
          findings_, [&](const Finding& earlier) {  // a later proof went on from it, or another job made it too
            const Proof& other = *earlier.proof;
            return (other.from.hash == proof->from.hash && other.to.hash == proof->to.hash) ||
                   (proof->commits == 1 && other.commits == 1 && other.first_bad.hash == proof->first_bad.hash);
          });
      findings_.push_back(finding);
    }
  }

  /// A step's place can move by a point as the history grows, so a proof holds for its whole range.
  void add_suspects(const std::vector<const Proof*>& proofs) {
    std::vector<SuspectedStep> steps = find_steps(levels_, limit_ / 2);
    for (const Finding& proven : findings_) {
      const auto distance = [&](const SuspectedStep& step) {
        const bool is_covered =
            proven.from < step.index && step.index <= proven.to && (step.size > 0) == (proven.change > 0);
        return is_covered ? std::max(step.index, proven.index) - std::min(step.index, proven.index) : SIZE_MAX;
      };
      const auto nearest = std::ranges::min_element(steps, {}, distance);
      if (nearest != steps.end() && distance(*nearest) != SIZE_MAX) steps.erase(nearest);
      if (proven.is_creep) std::erase_if(steps, [&](const SuspectedStep& step) { return distance(step) != SIZE_MAX; });
    }
    for (const SuspectedStep& step : steps) {
      Finding& finding = findings_.emplace_back(finding_of(step.index, step.size));
      for (const Proof* proof : proofs) {
        const bool covers = index_of(proof->from).value_or(SIZE_MAX) < step.index && step.index <= index_of(proof->to);
        if (proof->outcome == Proof::Outcome::proven || proof->is_of_drift || !covers) continue;
        finding.state = proof->outcome == Proof::Outcome::dismissed ? State::dismissed : State::unproven;
        finding.proof = proof;
      }
    }
  }

  /// Noise blurs a step's place, so it is proven across a few points on each side, up to the next step.
  void set_ranges() {
    constexpr size_t margin = 5;
    for (size_t i = 0; i < findings_.size(); ++i) {
      Finding& finding = findings_[i];
      if (finding.state == State::proven) continue;
      finding.from = std::min(std::max(i > 0 ? findings_[i - 1].index : 0, std::max(finding.index, margin) - margin),
                              finding.index - 1);
      const size_t next = i + 1 < findings_.size() ? findings_[i + 1].index : points_.size();
      finding.to = std::max(std::min(next, finding.index + margin) - 1, finding.index);
    }
  }

  [[nodiscard]] bool came_with(const Finding& finding, const Commit& commit) const {
    const bool is_placed = finding.proof != nullptr && finding.proof->outcome == Proof::Outcome::proven;
    const size_t before = finding.is_creep ? finding.from : std::max<size_t>(finding.index, 1) - 1;
    const Commit& good = is_placed ? finding.proof->last_good : points_[before].point->commit;
    const Commit& bad = is_placed ? finding.proof->first_bad : points_[finding.index].point->commit;
    const std::optional<size_t> position = line_.position_of(commit);
    return bad.hash.starts_with(commit.hash) ||
           (position && line_.position_of(good).value_or(SIZE_MAX) < *position && position <= line_.position_of(bad));
  }

  void apply(const std::vector<HistoryAcceptance>& acceptances, Finding& finding) const {
    for (const HistoryAcceptance& each : acceptances) {
      if (finding.state == State::dismissed || !came_with(finding, each.commit)) continue;
      if (Selection(each.only, each.except).keeps(trend_.name.all_keys()))
        finding.acceptance = each.is_undone ? nullptr : &each;
    }
    if (finding.acceptance != nullptr) finding.state = State::accepted;
  }

  /// A proven improvement makes up for the open regressions before it, the latest first.
  void mark_fixed() {
    std::vector<Finding*> open;
    double gained = 0;
    for (Finding& finding : findings_) {
      if (finding.state != State::proven) continue;
      if (finding.is_worse) open.push_back(&finding);
      gained = finding.is_worse ? 0 : gained + std::abs(finding.change);
      const auto is_made_up = [&](const Finding* regression) {
        const double lost = std::abs(regression->change);
        return gained > 0 && gained >= lost - std::max(limit_, lost / 4);
      };
      for (auto next = std::find_if(open.rbegin(), open.rend(), is_made_up); next != open.rend();
           next = std::find_if(open.rbegin(), open.rend(), is_made_up)) {
        (*next)->state = State::fixed;
        gained -= std::abs((*next)->change);
        open.erase(std::next(next).base());
      }
    }
  }

  /// The median of the last five points. A paired point speaks for itself where its whole interval lies beyond the
  /// threshold, so that a large change is suspected on its first night.
  [[nodiscard]] double recent_level(size_t begin, double reference) const {
    const std::optional<MeasuredRatio>& ratio = points_.back().stored->ratio;
    if (ratio && ratio->low && ratio->high && has_ratios_) {
      const double low = levels_.back() + std::log(*ratio->low / ratio->value) - reference;
      const double high = levels_.back() + std::log(*ratio->high / ratio->value) - reference;
      if (low > limit_ || high < -limit_) return levels_.back();
    }
    return level_between(std::max(begin + 5, levels_.size()) - 5, levels_.size());
  }

  /// Plain values wander with the machine, so their drift must also exceed the changes from one point to the next.
  [[nodiscard]] double least_drift(size_t begin) const {
    if (!points_.back().point->anchor.hash.empty()) return limit_;
    std::vector<double> jumps;
    for (size_t i = begin + 1; i < levels_.size(); ++i) jumps.push_back(std::abs(levels_[i] - levels_[i - 1]));
    return jumps.size() < 5 ? HUGE_VAL : std::max(limit_, 3 * median(jumps));
  }

  /// The drift since the last level that is settled, unless suspected steps account for it.
  [[nodiscard]] std::optional<Finding> find_creep(const std::vector<const Proof*>& proofs) const {
    size_t begin = 0;
    for (const Finding& finding : findings_) {
      if (finding.state >= State::proven) begin = std::max(begin, finding.index);
    }
    if (begin + 1 >= levels_.size() || trend_.name.better == Better::neither) return std::nullopt;
    const size_t last = levels_.size() - 1;
    double reference = level_between(begin, begin + std::clamp<size_t>((last - begin) / 3, 1, 3));
    // Ratios to the anchor start from its own level, which therefore has no noise.
    const bool starts_at_anchor =
        points_[begin].point->commit.hash == points_[last].point->anchor.hash && points_[last].stored->ratio;
    if (starts_at_anchor) reference = levels_[begin];
    const Proof* earlier = nullptr;
    for (const Proof* proof : proofs) {
      const size_t end = index_of(proof->to).value_or(0);
      if (!proof->is_of_drift || proof->outcome == Proof::Outcome::proven || end <= begin) continue;
      if (end == last) earlier = proof;
      // A direct measurement knows better than the chain of ratios how far the series had come.
      if (end < last && proof->ratio && !starts_at_anchor)
        reference = level_between(std::max(begin + 3, end + 1) - 3, end + 1) - std::log(proof->ratio->value);
    }
    const double drift = recent_level(begin + 1, reference) - reference;
    double unexplained = drift;
    for (const Finding& finding : findings_) {
      const bool is_pending =
          finding.state == State::suspect || (finding.state == State::unproven && !finding.proof->ratio);
      if (finding.index > begin && is_pending) unexplained -= finding.change;
    }
    const bool matters = is_worse(drift) || std::ranges::any_of(findings_, &Finding::is_open_regression);
    if (!matters || std::min(std::abs(drift), std::abs(unexplained)) <= least_drift(begin) || drift * unexplained < 0)
      return std::nullopt;
    Finding creep = finding_of(last, drift);
    std::tie(creep.from, creep.to, creep.is_creep, creep.proof) = std::tuple(begin, last, true, earlier);
    if (earlier != nullptr)
      creep.state = earlier->outcome == Proof::Outcome::dismissed ? State::dismissed : State::unproven;
    return creep;
  }

  Trend& trend_;
  const CommitLine& line_;
  std::span<const TrendPoint> points_;
  std::vector<Finding>& findings_;
  bool has_ratios_ = false;
  std::vector<double> levels_;  ///< As logarithms, if it has ratios.
  double limit_ = 0;            ///< The threshold on that scale.
};

}  // namespace

void find_changes(Trend& trend, const std::vector<const Proof*>& proofs,
                  const std::vector<HistoryAcceptance>& acceptances, const CommitLine& line) {
  trend.findings.clear();
  ChangeFinder(trend, line).find(proofs, acceptances);
}

}  // namespace furlong
