// Gives each proven change its place among the points of a trend.

#include <cmath>

#include "workflows/history/finding_steps.hpp"

namespace furlong {
namespace {

Finding finding_of(const Course& course, const Proof& proof, size_t before, size_t index) {
  Finding finding = course.suspect(before, index, course.reading(before).level, course.reading(index).level);
  if (proof.ratio) {
    finding.ratio = proof.ratio->value;
    finding.change = std::log(proof.ratio->value);
  }
  finding.is_worse = proof.is_worse;
  finding.place = {&proof.last_good, &proof.first_bad};
  finding.ends = {&proof.from, &proof.to};
  finding.is_creep = proof.is_of_drift && proof.commits > 1;
  finding.state = Finding::State::proven;
  finding.proof = &proof;
  return finding;
}

/// Whether the point `later` shows that it does not have a regression that came after the point `good`.
bool is_without(const Course& course, const Proof& regression, size_t good, size_t later) {
  const HistoryPoint& point = course.point(later);
  const bool is_paired = !point.anchor.hash.empty() && !point.is_of_its_anchor();
  if (!is_paired && point.machine != course.point(good).machine) return false;
  const double change = regression.ratio ? std::log(regression.ratio->value) : 0;
  Reading start = course.reading(good);
  // A speed-up between the same two points made the level that it started from better than that of `good`.
  if (const std::optional<size_t> bad = course.point_of(regression.to);
      bad && course.worsening(course.reading(*bad).level - change - start.level) < 0)
    start.level = course.reading(*bad).level - change;
  const double worsening = course.worsening(course.reading(later).level - start.level);
  return worsening <= course.limit() ||
         (worsening < std::abs(change) / 2 && !lie_apart(start, course.reading(later), course.limit()));
}

/// A rebase takes a regression's commits off the branch, and not the regression. It stands at the first point that was
/// measured since, unless that point is without it, as when its commit was dropped or never merged.
std::optional<Finding> carried_over(const Course& course, const Proof& proof) {
  const std::optional<size_t> bad = course.point_of(proof.to);
  const int64_t shown_ms = bad ? course.point(*bad).measured_ms : proof.made_ms;
  size_t next = course.size();
  while (next > 0 && course.point(next - 1).measured_ms > shown_ms) --next;
  const size_t index = std::min(next, course.size() - 1);
  const bool can_tell = next == index || course.line().ends_with(course.commit(index));
  const std::optional<size_t> good = course.point_of(proof.from);
  if (can_tell && good && is_without(course, proof, *good, index)) return std::nullopt;
  Finding finding = finding_of(course, proof, good.value_or(index), index);
  finding.is_rebased = true;
  finding.is_creep = false;
  return finding;
}

/// Whether a later proof went on from the earlier one, or another job made it too.
bool replaces(const CommitLine& line, const Proof& later, const Proof& earlier) {
  return (line.are_same(earlier.from, later.from) && line.are_same(earlier.to, later.to)) ||
         (later.commits == 1 && earlier.commits == 1 && line.are_same(earlier.first_bad, later.first_bad));
}

}  // namespace

Findings proven_changes(const Course& course, const Proofs& proofs) {
  Proofs standing;
  for (const Proof* proof : proofs) {
    if (proof->outcome != Proof::Outcome::proven) continue;
    std::erase_if(standing, [&](const Proof* earlier) { return replaces(course.line(), *proof, *earlier); });
    standing.push_back(proof);
  }
  Findings findings;
  Findings rebased;
  for (const Proof* proof : standing) {
    // Without the repository, or after a rebase that changed only its commit, it stands at the end that was measured.
    std::optional<size_t> index = course.index_of(proof->first_bad);
    if (!index) index = course.index_of(proof->to);
    if (index) {
      const size_t previous = std::max<size_t>(*index, 1) - 1;
      const size_t before = std::min(course.index_up_to(proof->last_good).value_or(previous), previous);
      findings.push_back(finding_of(course, *proof, before, *index));
    } else if (const std::optional<Finding> kept = proof->is_worse ? carried_over(course, *proof) : std::nullopt) {
      rebased.push_back(*kept);
    }
  }
  std::erase_if(rebased, [&](const Finding& old) {  // it has been proven again on the new commits
    return std::ranges::any_of(findings, [&](const Finding& each) {
      return each.is_worse && each.index == old.index && each.proof->made_ms > old.proof->made_ms &&
             course.line().present(*each.place.until).subject == old.place.until->subject;
    });
  });
  append(findings, rebased);
  return findings;
}

}  // namespace furlong
