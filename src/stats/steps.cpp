#include "stats/steps.hpp"

#include <algorithm>
#include <cmath>

#include "base/averages.hpp"

namespace furlong {
namespace {

using Stretch = std::span<const double>;

/// So that one or two stray points are no step.
constexpr size_t shortest_level = 3;
/// How many points on either side a step is judged by.
constexpr size_t step_reach = 50;
/// In standard deviations.
constexpr double score_to_consider = 3;
constexpr double score_to_report = 4;

double middle_of(Stretch values) { return median({values.begin(), values.end()}); }

/// Equal values share their mean rank, and the ranks average 0.
std::vector<double> centred_ranks(Stretch values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  std::vector<double> ranks;
  ranks.reserve(values.size());
  for (const double value : values) {
    const auto [first, last] = std::ranges::equal_range(sorted, value);
    ranks.push_back(static_cast<double>((first - sorted.begin()) - (sorted.end() - last)) / 2);
  }
  return ranks;
}

/// Student's t between the two sides of the cut, as a normal score. Neighbouring nights resemble each other, which
/// widens the error. The gap between the sides counts for no more than `largest_gap`.
double normal_score(Stretch values, size_t cut, double largest_gap) {
  const double before = mean(values.first(cut));
  const double after = mean(values.subspan(cut));
  double squares = 0;
  double products = 0;
  double previous = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const double residual = values[i] - (i < cut ? before : after);
    squares += residual * residual;
    products += residual * previous;
    previous = residual;
  }
  const double gap = std::min(std::abs(after - before), largest_gap);
  if (squares < 1e-18) return gap > 0 ? 1000 : 0;
  const auto count = static_cast<double>(values.size());
  const double correlation = std::clamp(products / squares + 4 / count, 0.0, 0.9);  // fitting a step hides about 4 / n
  const double variance = squares / (count - 2) * (1 + correlation) / (1 - correlation);
  const double t_squared = gap * gap / (variance * count / static_cast<double>(cut * (values.size() - cut)));
  return std::sqrt((count - 2.5) * std::log1p(t_squared / (count - 2)));
}

size_t cut_by_ranks(Stretch values) {
  const std::vector<double> ranks = centred_ranks(values);
  std::pair<double, size_t> strongest{-1, shortest_level};
  double total = 0;
  for (size_t cut = 1; cut + shortest_level <= values.size(); ++cut) {
    total += ranks[cut - 1];
    const double strength = total * total / static_cast<double>(cut * (values.size() - cut));
    if (cut >= shortest_level && strength > strongest.first) strongest = {strength, cut};
  }
  return strongest.second;
}

/// Where the points go over from the one side's median to the other's.
size_t cut_between_medians(Stretch values, size_t rough_cut) {
  const double before = middle_of(values.first(rough_cut));
  const double after = middle_of(values.subspan(rough_cut));
  std::pair<double, size_t> closest{HUGE_VAL, rough_cut};
  double misfit = 0;
  for (size_t cut = 1; cut + shortest_level <= values.size() && before != after; ++cut) {
    misfit += std::abs(values[cut - 1] - before) - std::abs(values[cut - 1] - after);
    if (cut >= shortest_level && misfit < closest.first) closest = {misfit, cut};
  }
  return closest.second;
}

class StepFinder {
 public:
  StepFinder(Stretch levels, double least) : levels_(levels), least_(least), cuts_{0, levels.size()} {}

  std::vector<SuspectedStep> find() {
    for (const Split& split : candidates()) take(split);
    drop_weak_cuts(score_to_consider);
    for (size_t i = 1; i + 1 < cuts_.size(); ++i) {
      const Split near = around(i).within_reach();
      cuts_[i] = best_split(near.begin, near.end).cut;
    }
    drop_weak_cuts(score_to_report);
    std::vector<SuspectedStep> steps;
    for (size_t i = 1; i + 1 < cuts_.size(); ++i) steps.push_back(step_at(around(i)));
    return steps;
  }

 private:
  struct Split {
    size_t begin;
    size_t cut;
    size_t end;
    double score = 0;

    [[nodiscard]] Split within_reach() const {
      return {std::max(begin + step_reach, cut) - step_reach, cut, std::min(end, cut + step_reach)};
    }
  };

  [[nodiscard]] Stretch part(size_t begin, size_t end) const { return levels_.subspan(begin, end - begin); }
  [[nodiscard]] Split around(size_t i) const { return {cuts_[i - 1], cuts_[i], cuts_[i + 1]}; }

  [[nodiscard]] SuspectedStep step_at(const Split& split) const {
    const Split near = split.within_reach();
    return {near.cut, middle_of(part(near.begin, near.cut)), middle_of(part(near.cut, near.end))};
  }

  /// Ranks see a small step among outliers. Values see a large one after three points, but are less robust.
  [[nodiscard]] double score_of(const Split& split) const {
    constexpr double trust_in_values = 0.8;
    const SuspectedStep step = step_at(split);
    const double size = std::abs(step.after - step.before);
    if (size < least_) return 0;
    const Split near = split.within_reach();
    const Stretch values = part(near.begin, near.end);
    const size_t cut = near.cut - near.begin;
    return std::max(normal_score(centred_ranks(values), cut, HUGE_VAL),
                    trust_in_values * normal_score(values, cut, size));
  }

  [[nodiscard]] Split best_split(size_t begin, size_t end) const {
    const Stretch values = part(begin, end);
    Split split{begin, begin + cut_between_medians(values, cut_between_medians(values, cut_by_ranks(values))), end};
    split.score = score_of(split);
    return split;
  }

  /// From windows of each size that overlap by half, the strongest first.
  [[nodiscard]] std::vector<Split> candidates() const {
    std::vector<Split> found;
    const size_t count = levels_.size();
    for (size_t width = 12; width < 4 * step_reach && (width == 12 || width < 2 * count); width *= 2) {
      const size_t last_begin = count - std::min(width, count);
      for (size_t begin = 0; begin < last_begin + width / 2; begin += width / 2) {
        const Split split = best_split(std::min(begin, last_begin), std::min(begin + width, count));
        if (split.score >= score_to_consider) found.push_back(split);
      }
    }
    std::ranges::stable_sort(found, std::greater(), &Split::score);
    return found;
  }

  /// A window that holds a stronger step is judged again without the part beyond that.
  void take(Split split) {
    const auto next = std::ranges::upper_bound(cuts_, split.cut);
    const size_t begin = std::max(split.begin, *(next - 1));
    const size_t end = std::min(split.end, *next);
    if (end - begin < 2 * shortest_level) return;
    if (begin != split.begin || end != split.end) split = best_split(begin, end);
    if (split.score >= score_to_consider) cuts_.insert(next, split.cut);
  }

  void drop_weak_cuts(double needed) {
    const auto score_at = [&](size_t i) { return i == 0 || i + 1 == cuts_.size() ? HUGE_VAL : score_of(around(i)); };
    std::vector<double> scores;
    for (size_t i = 0; i < cuts_.size(); ++i) scores.push_back(score_at(i));
    for (auto weakest = std::ranges::min_element(scores); *weakest < needed;
         weakest = std::ranges::min_element(scores)) {
      const std::ptrdiff_t at = weakest - scores.begin();
      scores.erase(weakest);
      cuts_.erase(cuts_.begin() + at);
      scores[at - 1] = score_at(at - 1);
      scores[at] = score_at(at);
    }
  }

  Stretch levels_;
  double least_;
  std::vector<size_t> cuts_;  ///< With both ends.
};

}  // namespace

std::vector<SuspectedStep> find_steps(std::span<const double> levels, double least) {
  return levels.size() < 2 * shortest_level ? std::vector<SuspectedStep>{} : StepFinder(levels, least).find();
}

}  // namespace furlong
