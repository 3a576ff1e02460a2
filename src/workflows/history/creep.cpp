// Drift that no step explains.

#include <cmath>

#include "base/averages.hpp"
#include "stats/pair_tests.hpp"
#include "workflows/history/finding_steps.hpp"

namespace furlong {
namespace {

/// The median of so many neighbouring points is a settled level.
constexpr size_t settled_points = 5;

/// Where a series stood at a point.
struct Level {
  size_t index = 0;
  double value = 0;
  double doubt = 0;  ///< How far off noise may have put it.
};

class CreepFinder {
 public:
  CreepFinder(const Course& course, Stretch stretch, const Proofs& proofs)
      : course_(course), stretch_(stretch), proofs_(proofs), size_(stretch.end - stretch.begin) {
    if (!course.is_noisy()) return;
    std::vector<double> jumps;
    for (size_t i = stretch.begin + 1; i < stretch.end; ++i)
      jumps.push_back(std::abs(course.reading(i).level - course.reading(i - 1).level));
    const auto middle = jumps.begin() + (std::ssize(jumps) - 1) / 2;
    std::ranges::nth_element(jumps, middle);
    wander_ = jumps.size() < settled_points ? std::max(2 * *middle, large_change(course.limit())) : 2 * *middle;
  }

  [[nodiscard]] Findings find() const {
    Findings found;
    Level start = first_level();
    if (const Level best = best_level(); is_gain(start, best)) {
      found.push_back(creep(start, best));
      start = best;
    }
    start = corrected(start);
    if (start.index + 1 == stretch_.end) return found;
    const Level end = last_level(start.index);
    if (is_loss(start, end) || (found.empty() && is_gain(start, end))) found.push_back(creep(start, end));
    return found;
  }

 private:
  /// Paired points are independent and their intervals are cautious, so their doubt shrinks fast with their number.
  /// Plain values wander together.
  [[nodiscard]] Level level_of(Stretch points, size_t index) const {
    std::vector<double> doubts;
    for (size_t i = points.begin; i < points.end; ++i) {
      const Reading& reading = course_.reading(i);
      const auto count = static_cast<double>(points.end - points.begin);
      doubts.push_back(reading.reach ? (reading.high() - reading.low()) / 2 / count : wander_);
    }
    return {index, median(course_.levels(points)), median(doubts)};
  }

  [[nodiscard]] Level first_level() const {
    const size_t first = stretch_.begin;
    const bool is_exact = course_.point(first).is_of_its_anchor() || !course_.is_noisy();
    return level_of({first, first + (is_exact ? 1 : std::clamp<size_t>((size_ - 1) / 3, 1, 3))}, first);
  }

  /// A point whose interval rules out the level of those before it speaks for itself, on its first night.
  [[nodiscard]] Level last_level(size_t start) const {
    const size_t last = stretch_.end - 1;
    const Level settled = level_of({stretch_.end - std::min(settled_points, last - start), stretch_.end}, last);
    const Reading& own = course_.reading(last);
    const bool differs =
        (own.reach || !course_.is_noisy()) && (settled.value < own.low() || settled.value > own.high());
    return differs ? level_of({last, stretch_.end}, last) : settled;
  }

  [[nodiscard]] Level best_level() const {
    const size_t width = course_.is_exact() ? 1 : settled_points;
    if (size_ < 2 * width) return first_level();
    std::pair<double, size_t> best{HUGE_VAL, 0};
    for (size_t i = stretch_.begin; i + width <= stretch_.end; ++i)
      best = std::min(best, {course_.worsening(median(course_.levels({i, i + width}))), i});
    return level_of({best.second, best.second + width}, best.second + width / 2);
  }

  /// A direct measurement knows better than a few noisy points how far the series had come since `start`.
  [[nodiscard]] Level corrected(Level start) const {
    if (start.doubt == 0) return start;
    for (const Proof* proof : proofs_) {
      if (!proof->is_of_drift || proof->outcome == Proof::Outcome::proven || !proof->ratio ||
          !course_.line().are_same(proof->from, course_.commit(start.index)))
        continue;
      const size_t end = course_.index_of(proof->to).value_or(0);
      if (end <= start.index || end + 1 >= stretch_.end) continue;
      start.value =
          median(course_.levels({std::max(start.index + 4, end + 1) - 3, end + 1})) - std::log(proof->ratio->value);
    }
    return start;
  }

  [[nodiscard]] bool is_loss(const Level& from, const Level& to) const {
    return course_.worsening(to.value - from.value) > std::max(course_.limit(), std::hypot(from.doubt, to.doubt));
  }

  /// The best of many levels looks better than it is, so a gain has a higher bar.
  [[nodiscard]] bool is_gain(const Level& from, const Level& to) const {
    return course_.worsening(from.value - to.value) > course_.limit() + 2 * std::hypot(from.doubt, to.doubt);
  }

  [[nodiscard]] Finding creep(const Level& from, const Level& to) const {
    Finding finding = course_.suspect(from.index, to.index, from.value, to.value);
    finding.is_creep = true;
    return finding;
  }

  const Course& course_;
  Stretch stretch_;
  const Proofs& proofs_;
  size_t size_;
  double wander_ = 0;  ///< The doubt of a level of plain values.
};

}  // namespace

Findings find_creep(const Course& course, Stretch stretch, const Proofs& proofs) {
  return stretch.end - stretch.begin < 2 ? Findings{} : CreepFinder(course, stretch, proofs).find();
}

}  // namespace furlong
