// Suspects between two neighbouring points, and before the first point.

#include <cmath>

#include "base/averages.hpp"
#include "workflows/history/finding_steps.hpp"

namespace furlong {
namespace {

bool lies_in_gap(const Finding& proven, size_t index) {
  return proven.index == index && (proven.is_rebased || proven.before + 1 >= index);
}

class JumpFinder {
 public:
  JumpFinder(const Course& course, const Findings& proven) : course_(course), line_(course.line()), proven_(proven) {}

  Findings find() {
    std::set<size_t> gaps{0, course_.size()};  // each by the point after it
    for (const size_t index : find_jumps(course_.readings(), course_.limit())) gaps.insert(index);
    for (const Finding& each : proven_) {
      if (lies_in_gap(each, each.index)) gaps.insert(each.index);
    }
    for (auto gap = std::next(gaps.begin()); std::next(gap) != gaps.end(); ++gap) {
      if (course_.is_noisy() && !course_.reading(*gap).reach && proven_in(*gap).empty()) {
        add_noisy_jump(*gap, {*std::prev(gap), *std::next(gap)});
      } else {
        add_jump(start_at(*gap - 1), *gap, proven_in(*gap));
      }
    }
    add_jump_of_a_rewrite();
    add_jump_from_the_anchor();
    return std::move(suspects_);
  }

 private:
  /// The older side of a gap.
  struct Start {
    size_t index;
    const Commit* commit;
    Reading reading;
  };
  using Known = std::vector<const Finding*>;

  [[nodiscard]] Start start_at(size_t index) const { return {index, &course_.commit(index), course_.reading(index)}; }

  [[nodiscard]] Known proven_in(size_t gap) const {
    Known known;
    for (const Finding& each : proven_) {
      if (lies_in_gap(each, gap)) known.push_back(&each);
    }
    return known;
  }

  static Known without_rebased(const Known& known) {
    return filtered(known, [](const Finding* each) { return !each->is_rebased; });
  }

  /// Its size is told by a few points on each side.
  void add_noisy_jump(size_t index, Stretch around) {
    constexpr size_t points = 5;
    const double before = median(course_.levels({std::max(around.begin + points, index) - points, index}));
    const double after = median(course_.levels({index, std::min(around.end, index + points)}));
    suspects_.push_back(course_.suspect(index - 1, index, before, after));
  }

  /// If all earlier points are detached, the first one follows them. The oldest of them shows what was never proven
  /// among them, and the latest what the rewrite has lost.
  void add_jump_of_a_rewrite() {
    std::vector<size_t> earlier;
    for (size_t i = course_.size(); i < course_.size_with_detached(); ++i) {
      if (course_.point(i).was_measured() && course_.point(i).measured_ms < course_.point(0).measured_ms)
        earlier.push_back(i);
    }
    if (earlier.empty()) return;
    const size_t count = suspects_.size();
    add_jump(start_at(earlier.front()), 0, proven_in(0));
    if (earlier.size() == 1 || (suspects_.size() > count && suspects_.back().is_worse)) return;
    const Start latest = start_at(earlier.back());
    if (course_.worsening(course_.reading(0).level - latest.reading.level) > 0)
      add_jump(latest, 0, without_rebased(proven_in(0)));
  }

  /// A series can begin after its anchor, as when the campaign gains a cell that the anchor can run too.
  void add_jump_from_the_anchor() {
    const Commit& anchor = course_.point(0).anchor;
    const std::optional<double> level = course_.level_of_anchor(0);
    if (level && line_.position_of(anchor).value_or(SIZE_MAX) < line_.position_of(course_.commit(0)))
      add_jump({0, &anchor, {*level}}, 0, proven_in(0));
  }

  /// Several commits between two points may each have changed the level, and a bisection finds one. What the known ones
  /// may leave unexplained is suspected in the commits around them.
  void add_jump(const Start& start, size_t index, const Known& known) {
    Reading expected = start.reading;
    for (const Finding* each : known) {
      if (!each->proof->ratio) continue;
      const auto [below, above] = course_.reach_of(*each->proof).value_or(std::pair(0.0, 0.0));
      expected = {expected.level + each->change,
                  std::pair(expected.level - expected.low() + below, expected.high() - expected.level + above)};
    }
    const Reading& found = course_.reading(index);
    Finding jump = course_.suspect(start.index, index, expected.level, found.level);
    jump.place.since = jump.ends.since = start.commit;
    Known culprits = without_rebased(known);
    if (culprits.empty()) {
      if (lie_apart(expected, found, course_.limit())) suspects_.push_back(jump);
      return;
    }
    if (std::max(found.high() - expected.low(), expected.high() - found.low()) <= course_.limit()) return;
    std::ranges::sort(culprits, {}, [&](const Finding* each) { return line_.position_of(*each->place.until); });
    const auto add_between = [&](const Commit* since, const Commit* until) {
      jump.place = jump.ends = {since, until};
      if (line_.position_of(*since).value_or(SIZE_MAX) < line_.position_of(*until)) suspects_.push_back(jump);
    };
    const Commit* since = start.commit;
    for (const Finding* each : culprits) add_between(std::exchange(since, each->place.until), each->place.since);
    add_between(since, &course_.commit(index));
  }

  const Course& course_;
  const CommitLine& line_;
  const Findings& proven_;
  Findings suspects_;
};

}  // namespace

Findings suspected_jumps(const Course& course, const Findings& proven) { return JumpFinder(course, proven).find(); }

}  // namespace furlong
