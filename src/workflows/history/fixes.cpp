// When a regression counts as fixed: only once the level is known to be back within the threshold.

#include "workflows/history/finding_steps.hpp"

namespace furlong {
namespace {

class FixFinder {
 public:
  FixFinder(const Course& course, const Proofs& proofs, Finding& regression)
      : course_(course), regression_(regression) {
    std::ranges::copy_if(proofs, std::back_inserter(tries_), [&](const Proof* proof) {
      const bool is_later = course.index_of(proof->to) >= regression.index;
      return proof->is_of_fix && is_later && course.line().are_same(proof->from, *regression.place.since);
    });
  }

  /// The regression is at `place` among the findings.
  void mark(std::span<const Finding> findings, size_t place) {
    // Points without noise need no proof, if the one before the regression has the level that it started from.
    const bool is_alone =
        regression_.is_rebased || std::ranges::count(findings, regression_.index, &Finding::index) == 1;
    if (course_.is_exact() && is_alone && regression_.before != regression_.index) {
      if (settles_back(findings)) regression_.state = Finding::State::fixed;
    } else if (contains(mapped(tries_, &Proof::outcome), Proof::Outcome::dismissed) ||
               adds_up_to_nothing(findings.subspan(place))) {
      regression_.state = Finding::State::fixed;
      regression_.possible_fix = nullptr;
    } else if (regression_.possible_fix == nullptr && seems_back_lately()) {
      regression_.possible_fix = &course_.commit(course_.size() - 1);
    }
  }

 private:
  [[nodiscard]] bool is_back(double level) const {
    return course_.worsening(level - course_.reading(regression_.before).level) <= course_.limit();
  }

  /// Whether the last point is back, or one from which a later worsening is counted.
  [[nodiscard]] bool settles_back(std::span<const Finding> findings) const {
    const auto is_back_at = [&](size_t i) {
      return regression_.index < i && i < course_.size() && course_.reading(i).reach &&
             is_back(course_.reading(i).level);
    };
    return is_back_at(course_.size() - 1) || std::ranges::any_of(findings, [&](const Finding& each) {
             return each.is_worse && each.state != Finding::State::dismissed && is_back_at(each.before);
           });
  }

  /// Whether, at some improvement, the changes up to there leave no room for a regression. Where their intervals
  /// leave that open, the improvement is a possible fix.
  bool adds_up_to_nothing(std::span<const Finding> since) {
    double least = 0;
    double most = 0;
    for (const Finding& each : since) {
      if (each.state == Finding::State::dismissed) continue;
      const auto reach = each.is_proven() ? course_.reach_of(*each.proof) : std::nullopt;
      const auto [below, above] = reach.value_or(std::pair(HUGE_VAL, HUGE_VAL));
      least += std::min(course_.worsening(each.change - below), course_.worsening(each.change + above));
      most += std::max(course_.worsening(each.change - below), course_.worsening(each.change + above));
      if (each.is_worse || !each.is_proven()) continue;
      if (most <= course_.limit()) return true;
      const auto is_of_it = [&](const Proof* proof) { return course_.line().are_same(proof->to, *each.place.until); };
      if (least <= course_.limit() && regression_.possible_fix == nullptr && std::ranges::none_of(tries_, is_of_it))
        regression_.possible_fix = each.place.until;
    }
    return false;
  }

  /// Gains that are each too small for a proof can bring the level back too.
  [[nodiscard]] bool seems_back_lately() const {
    constexpr size_t points_between_tries = 5;
    const auto is_recent = [&](const Proof* proof) {
      return course_.index_of(proof->to).value_or(0) + points_between_tries >= course_.size();
    };
    return regression_.before != regression_.index &&
           regression_.index + points_between_tries / 2 + 1 < course_.size() &&
           std::ranges::none_of(tries_, is_recent) && is_back(course_.recent_level());
  }

  const Course& course_;
  Finding& regression_;
  Proofs tries_;  ///< Of later commits against the last one without the regression.
};

}  // namespace

void mark_fixed(const Course& course, const Proofs& proofs, Findings& findings) {
  for (size_t i = 0; i < findings.size(); ++i) {
    if (findings[i].is_open_regression()) FixFinder(course, proofs, findings[i]).mark(findings, i);
  }
}

}  // namespace furlong
