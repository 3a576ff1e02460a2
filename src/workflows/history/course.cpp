#include "workflows/history/course.hpp"

#include <cmath>

#include "base/averages.hpp"
#include "stats/pair_tests.hpp"

namespace furlong {
namespace {

std::optional<std::pair<double, double>> reach_around(const std::optional<MeasuredRatio>& ratio) {
  if (!ratio || !ratio->low || !ratio->high) return std::nullopt;
  return std::pair(std::log(ratio->value / *ratio->low), std::log(*ratio->high / ratio->value));
}

/// An interval allows for noise that its rounds have not shown. Where they had none, the estimate is the ratio of the
/// two values.
bool had_no_noise(const HistoryValue& paired) {
  return std::abs(paired.value - paired.ratio->value * paired.anchor_value) < 1e-6 * std::abs(paired.value);
}

}  // namespace

Course::Course(const Trend& trend, const CommitLine& line, const Proofs& proofs)
    : trend_(trend), line_(line), limit_(std::log1p(trend.name.threshold)) {
  double smallest = 1;
  for (const TrendPoint& each : trend.points) {
    if (each.level != 0) smallest = std::min(smallest, std::abs(each.level));
  }
  zero_ = std::log(smallest) - std::log(1e6);
  size_t exact = 0;
  size_t inexact = 0;
  readings_.reserve(trend.points.size());
  for (const TrendPoint& each : trend.points) {
    Reading& reading = readings_.emplace_back(to_scale(each.level));
    if (each.stored->ratio) {
      const bool is_exact = had_no_noise(*each.stored);
      ++(is_exact ? exact : inexact);
      // Too few rounds for an interval are taken at their word, as a proof can put that right.
      reading.reach = reach_around(is_exact ? std::nullopt : each.stored->ratio).value_or(std::pair(0.0, 0.0));
    }
    // The ratios of the others start from the anchor's own level, which therefore has no noise.
    if (each.point->is_of_its_anchor()) reading.reach = {0, 0};
  }
  is_exact_ = exact > 0 && inexact == 0;
  is_noisy_ = shows_noise(readings(), limit_);
  for (const Proof* proof : proofs) learn_from(*proof);
}

double Course::to_scale(double value) const {
  if (value == 0) return zero_;
  return value > 0 ? std::log(value) : 2 * zero_ - std::log(-value);
}

double Course::from_scale(double level) const {
  if (level == zero_) return 0;
  return level > zero_ ? std::exp(level) : -std::exp(2 * zero_ - level);
}

/// A point that noise has thrown off can hide the step beside it. A proof between two points knows their distance, so
/// each gives way by as much as it is uncertain, within its interval.
void Course::learn_from(const Proof& proof) {
  const bool is_of_culprit = proof.outcome == Proof::Outcome::proven && proof.commits == 1;
  const std::optional<size_t> from = point_of(is_of_culprit ? proof.last_good : proof.from);
  const std::optional<size_t> to = point_of(is_of_culprit ? proof.first_bad : proof.to);
  if (!from || !to || !proof.ratio || !readings_[*from].reach || !readings_[*to].reach) return;
  const auto variance = [](const Reading& reading) { return std::pow(reading.high() - reading.low(), 2); };
  const double unbounded = large_change(limit_);
  const Reading measured{std::log(proof.ratio->value), reach_of(proof).value_or(std::pair(unbounded, unbounded))};
  const double total = variance(readings_[*from]) + variance(readings_[*to]) + variance(measured);
  const double surplus = readings_[*to].level - readings_[*from].level - measured.level;
  if (total == 0) return;
  for (const auto& [index, side] : {std::pair(*from, 1), std::pair(*to, -1)}) {
    Reading& reading = readings_[index];
    const double share = variance(reading) / total;
    const double reach = (reading.high() - reading.low()) / 2 * std::sqrt(1 - share);
    reading = {std::clamp(reading.level + side * share * surplus, reading.low(), reading.high()), {{reach, reach}}};
  }
}

std::optional<std::pair<double, double>> Course::reach_of(const Proof& proof) const {
  return is_exact_ && proof.ratio ? std::pair(0.0, 0.0) : reach_around(proof.ratio);
}

std::optional<size_t> Course::point_of(const Commit& commit) const {
  const std::optional<size_t> position = line_.position_of(commit);
  for (size_t i = 0; i < trend_.points.size(); ++i) {
    const bool may_be_it = !position || trend_.points[i].position == position;  // a tag's commit has none of its own
    if (may_be_it && line_.are_same(this->commit(i), commit)) return i;
  }
  return std::nullopt;
}

std::vector<double> Course::levels(Stretch stretch) const {
  return mapped(std::span(readings_).subspan(stretch.begin, stretch.end - stretch.begin), &Reading::level);
}

std::optional<double> Course::level_of_anchor(size_t i) const {
  const TrendPoint& each = trend_.points[i];
  return each.stored->ratio ? std::optional(to_scale(each.level / each.stored->ratio->value)) : std::nullopt;
}

double Course::recent_level() const { return median(levels({std::max<size_t>(size(), 5) - 5, size()})); }

std::optional<size_t> Course::index_of(const Commit& commit) const {
  if (const std::optional<size_t> own = point_of(commit); own && *own < size()) return own;
  const std::optional<size_t> position = line_.position_of(commit);
  for (size_t i = 0; i < size() && position; ++i) {
    if (trend_.points[i].position >= position) return i;
  }
  return std::nullopt;
}

std::optional<size_t> Course::index_up_to(const Commit& commit) const {
  const std::optional<size_t> position = line_.position_of(commit);
  const bool has_point = point_of(commit).has_value();
  for (size_t i = size(); i-- > 0;) {
    const std::optional<uint32_t> own = trend_.points[i].position;
    if (has_point ? line_.are_same(this->commit(i), commit) : own && own <= position) return i;
  }
  return std::nullopt;
}

Finding Course::suspect(size_t before, size_t index, double from, double to) const {
  const CommitRange range{&commit(before), &commit(index)};
  return {.index = index,
          .before = before,
          .place = range,
          .ends = range,
          .change = to - from,
          .ratio = from > zero_ && to >= zero_ ? std::optional(to > zero_ ? std::exp(to - from) : 0) : std::nullopt,
          .difference = from_scale(to) - from_scale(from),
          .is_worse = worsening(to - from) > 0};
}

}  // namespace furlong
