#include "workflows/history/course.hpp"

#include <cmath>

#include "base/averages.hpp"
#include "stats/pair_tests.hpp"

namespace furlong {

std::optional<std::pair<double, double>> reach_of(const std::optional<MeasuredRatio>& ratio) {
  if (!ratio || !ratio->low || !ratio->high) return std::nullopt;
  return std::pair(std::log(ratio->value / *ratio->low), std::log(*ratio->high / ratio->value));
}

Course::Course(const Trend& trend, const CommitLine& line, const Proofs& proofs)
    : trend_(trend), line_(line), limit_(std::log1p(trend.name.threshold)) {
  if (trend.name.better != Better::neither) worse_side_ = trend.name.better == Better::lower ? 1 : -1;
  for (const TrendPoint& each : trend.points) {
    if (each.level != 0) tiny_ = std::min(tiny_, std::abs(each.level));
  }
  tiny_ = std::max(tiny_ * 1e-6, 1e-100);
  readings_.reserve(trend.points.size());
  for (const TrendPoint& each : trend.points) {
    Reading& reading = readings_.emplace_back(std::asinh(std::clamp(each.level / tiny_, -1e300, 1e300)));
    reading.reach = reach_of(each.stored->ratio);
    // The ratios of the others start from the anchor's own level, which therefore has no noise.
    if (each.point->is_of_its_anchor()) reading.reach = {0, 0};
  }
  is_noisy_ = shows_noise(readings(), limit_);
  for (const Proof* proof : proofs) learn_from(*proof);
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
  const Reading measured{std::log(proof.ratio->value), reach_of(proof.ratio).value_or(std::pair(unbounded, unbounded))};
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

std::optional<size_t> Course::point_of(const Commit& commit) const {
  const std::optional<size_t> position = line_.position_of(commit);
  for (size_t i = 0; i < trend_.points.size(); ++i) {
    if (trend_.points[i].position == position && line_.are_same(this->commit(i), commit)) return i;
  }
  return std::nullopt;
}

std::vector<double> Course::levels(Stretch stretch) const {
  return mapped(std::span(readings_).subspan(stretch.begin, stretch.end - stretch.begin), &Reading::level);
}

double Course::recent_level() const { return median(levels({std::max<size_t>(size(), 5) - 5, size()})); }

std::optional<size_t> Course::index_of(const Commit& commit) const {
  const std::optional<size_t> position = line_.position_of(commit);
  for (size_t i = 0; i < size(); ++i) {
    if (position ? trend_.points[i].position >= position : line_.are_same(this->commit(i), commit)) return i;
  }
  return std::nullopt;
}

std::optional<size_t> Course::index_up_to(const Commit& commit) const {
  const std::optional<size_t> position = line_.position_of(commit);
  for (size_t i = size(); i-- > 0;) {
    const std::optional<uint32_t> own = trend_.points[i].position;
    if (position ? own && own <= position : line_.are_same(this->commit(i), commit)) return i;
  }
  return std::nullopt;
}

Finding Course::suspect(size_t before, size_t index, double from, double to) const {
  const double first = tiny_ * std::sinh(from);
  const double second = tiny_ * std::sinh(to);
  const CommitRange range{&commit(before), &commit(index)};
  return {.index = index,
          .before = before,
          .place = range,
          .ends = range,
          .change = to - from,
          .ratio = first > 0 && second >= 0 ? std::optional(second / first) : std::nullopt,
          .difference = second - first,
          .is_worse = worsening(to - from) > 0};
}

}  // namespace furlong
