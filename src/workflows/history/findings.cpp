// What changed in one trend. Proven changes cut it into stretches, and so do jumps between neighbours. Steps are looked
// for within those stretches, and creep within the stretches that the steps leave.

#include <cmath>

#include "stats/steps.hpp"
#include "workflows/history/finding_steps.hpp"

namespace furlong {
namespace {

using State = Finding::State;

class ChangeFinder {
 public:
  ChangeFinder(const Course& course, const Proofs& proofs, const std::vector<const HistoryAcceptance*>& acceptances)
      : course_(course), line_(course.line()), proofs_(proofs), acceptances_(acceptances) {}

  Findings find() {
    findings_ = proven_changes(course_, proofs_);
    for (const Finding& jump : suspected_jumps(course_, findings_)) add_suspect(jump);
    for (const Stretch stretch : open_stretches()) add_steps(stretch);
    add_accepted_creep();
    for (const Stretch stretch : open_stretches()) {
      for (const Finding& creep : find_creep(course_, stretch, proofs_)) add_suspect(creep);
    }
    std::ranges::stable_sort(findings_, {}, [&](const Finding& each) {
      return std::pair(each.index, each.is_proven() ? line_.position_of(*each.place.until) : std::nullopt);
    });
    for (Finding& finding : findings_) apply_acceptances(finding);
    mark_fixed(course_, proofs_, findings_);
    for (Finding& finding : findings_) finding.blocks = blocks(finding);
    return std::move(findings_);
  }

 private:
  /// Those between the findings that stand. Changes within the threshold cut nothing, since they may add up to creep.
  [[nodiscard]] std::vector<Stretch> open_stretches() const {
    std::vector<std::pair<size_t, size_t>> cuts;
    for (const Finding& each : findings_) {
      if (each.is_proven() || (each.state != State::dismissed && std::abs(each.change) > course_.limit()))
        cuts.emplace_back(each.is_rebased ? each.index : std::min(each.before + 1, each.index), each.index);
    }
    std::ranges::sort(cuts);
    cuts.emplace_back(course_.size(), course_.size());
    std::vector<Stretch> stretches;
    for (size_t begin = 0; const auto& [end, next] : cuts) {
      if (end > begin) stretches.push_back({begin, end});
      begin = std::max(begin, next);
    }
    return stretches;
  }

  /// Whether it was dismissed under a threshold that no longer holds.
  [[nodiscard]] bool is_outdated(const Proof& proof) const {
    const auto reach = course_.reach_of(proof);
    if (proof.outcome != Proof::Outcome::dismissed || !reach) return false;
    const Reading change{std::log(proof.ratio->value), reach};
    return std::max(change.low(), -change.high()) > course_.limit();
  }

  /// Adds it with what the latest attempt at its proof has shown.
  void add_suspect(Finding finding, const std::function<bool(const Proof&)>& also_holds = {}) {
    const std::string& tree = finding.ends.since->tree;
    const bool is_paired = !course_.point(finding.index).anchor.hash.empty();
    if (is_paired && !tree.empty() && tree == finding.ends.until->tree) return;  // the same files, measured twice
    for (const Proof* proof : proofs_) {
      if (proof->outcome == Proof::Outcome::proven || proof->is_of_fix || is_outdated(*proof)) continue;
      const bool is_its_own =
          line_.are_same(proof->from, *finding.ends.since) && line_.are_same(proof->to, *finding.ends.until);
      if (!is_its_own && !(also_holds && also_holds(*proof))) continue;
      finding.state = proof->outcome == Proof::Outcome::dismissed ? State::dismissed : State::unproven;
      finding.proof = proof;
    }
    findings_.push_back(finding);
  }

  /// Noise blurs a step's place, and that can move by a point as the history grows. So a step is proven across a few
  /// points on each side, up to the next step, and that proof holds for its whole range.
  void add_steps(Stretch stretch) {
    constexpr size_t margin = 5;
    const std::vector<SuspectedStep> steps = find_steps(course_.levels(stretch), course_.limit() / 2);
    for (size_t i = 0; i < steps.size(); ++i) {
      const size_t index = stretch.begin + steps[i].index;
      if (contains(mapped(findings_, &Finding::index), index)) continue;  // a jump that was dismissed
      const size_t begin = i > 0 ? stretch.begin + steps[i - 1].index : stretch.begin;
      const size_t end = i + 1 < steps.size() ? stretch.begin + steps[i + 1].index : stretch.end;
      Finding step = course_.suspect(index - 1, index, steps[i].before, steps[i].after);
      step.ends = {&course_.commit(std::max(begin + margin, index) - margin),
                   &course_.commit(std::min(end, index + margin) - 1)};
      add_suspect(step, [&](const Proof& proof) {
        const size_t from = course_.index_of(proof.from).value_or(SIZE_MAX);
        const size_t to = course_.index_of(proof.to).value_or(0);
        return !proof.is_of_drift && from < index && index <= to && from + 1 < to;
      });
    }
  }

  /// A creep that was accepted without a proof keeps its range, so that only later drift is suspected.
  void add_accepted_creep() {
    for (const HistoryAcceptance* each : acceptances_) {
      const std::optional<size_t> from = each->since ? course_.index_of(*each->since) : std::nullopt;
      const std::optional<size_t> to = course_.index_of(each->commit);
      if (!from || !to || *from + 1 >= *to) continue;
      const auto holds_it = [&](Stretch stretch) { return stretch.begin <= *from && *to < stretch.end; };
      if (std::ranges::none_of(open_stretches(), holds_it)) continue;
      for (Finding creep : find_creep(course_, {*from, *to + 1}, proofs_)) {
        apply_acceptances(creep);
        if (creep.state == State::accepted) findings_.push_back(creep);
      }
    }
  }

  void apply_acceptances(Finding& finding) const {
    if (finding.state == State::dismissed) return;
    for (const HistoryAcceptance* each : acceptances_) {
      if (is_named_by(finding, *each, line_)) finding.acceptance = each->is_undone ? nullptr : each;
    }
    if (finding.acceptance != nullptr) finding.state = State::accepted;
  }

  /// A worsening that cannot be measured again, for want of an anchor or of its older commit, stops blocking once the
  /// level has come back.
  [[nodiscard]] bool blocks(const Finding& finding) const {
    const HistoryPoint& point = course_.point(finding.index);
    if (!finding.is_pending() || !point.was_measured() || course_.worsening(finding.change) <= course_.limit())
      return false;
    if (!point.anchor.hash.empty() && finding.before < course_.size()) return true;
    const auto is_back = [&](size_t i) {
      const double level = course_.reading(std::min(i, course_.size() - 1)).level;
      return course_.worsening(level - course_.reading(finding.before).level) <= course_.limit();
    };
    for (size_t i = finding.index + 1; i < course_.size(); ++i) {
      if (is_back(i) && is_back(i + 1)) return false;
    }
    return true;
  }

  const Course& course_;
  const CommitLine& line_;
  const Proofs& proofs_;
  const std::vector<const HistoryAcceptance*>& acceptances_;
  Findings findings_;
};

}  // namespace

bool is_named_by(const Finding& finding, const HistoryAcceptance& acceptance, const CommitLine& line) {
  return line.are_same(*finding.place.until, acceptance.commit) &&
         (!acceptance.since || line.are_same(*finding.place.since, *acceptance.since));
}

void find_changes(Trend& trend, const Proofs& proofs, const std::vector<HistoryAcceptance>& acceptances,
                  const CommitLine& line) {
  std::vector<const HistoryAcceptance*> own;
  for (const HistoryAcceptance& each : acceptances) {
    if (Selection(each.only, each.except).keeps(trend.name.all_keys())) own.push_back(&each);
  }
  const Course course(trend, line, proofs);
  trend.findings = ChangeFinder(course, proofs, own).find();
}

}  // namespace furlong
