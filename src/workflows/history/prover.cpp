#include "workflows/history/prover.hpp"

#include "model/run.hpp"

namespace furlong {
namespace {

using Outcome = Proof::Outcome;

/// A history is looked at every night, so each suspect counts as this many comparisons when it is measured again.
constexpr size_t looks_of_a_suspect = 10;
/// Most suspects are false, so noisy rounds go on until a change has passed a bar this much higher.
constexpr size_t caution = 10;

void set_evidence(Proof& proof, const Judgement& judgement) {
  proof.ratio.reset();
  if (judgement.ratio) proof.ratio = {*judgement.ratio, judgement.low, judgement.high};
  proof.rounds = judgement.rounds;
}

bool is_within(const Judgement& judgement, double fraction) {
  return judgement.ratio && std::abs(std::log(*judgement.ratio)) < std::log1p(fraction);
}

class Prover {
 public:
  Prover(History& history, const CommitLine& line, const Selection& selection, ProofBench& bench)
      : history_(history), line_(line), selection_(selection), bench_(bench) {}

  /// Returns whether it made any proof.
  bool prove_all() {
    const std::vector<Trend> trends = trends_of(history_, line_, selection_);
    const std::vector<Question> questions = questions_in(trends);
    comparisons_ += looks_of_a_suspect * questions.size();
    std::vector<Proof> proofs;
    for (const Question& question : questions) {
      if (bench_.is_out_of_time()) break;
      std::optional<Proof> proof = prove(question);
      if (!proof || tells_nothing_new(*proof, *question.finding)) continue;
      proof->series = question.trend->points[question.finding->index].stored->series;
      proof->made_ms = now_ms();
      bench_.store(*proof, history_.series[proof->series]);
      proofs.push_back(std::move(*proof));
    }
    append(history_.proofs, proofs);
    return !proofs.empty();
  }

 private:
  struct Question {
    const Trend* trend;
    const Finding* finding;
    CommitRange ends;
    bool is_of_fix;
  };

  /// Worsenings first, and the largest of them first.
  std::vector<Question> questions_in(const std::vector<Trend>& trends) {
    std::vector<Question> questions;
    const auto ask = [&](const Question& question) {
      const std::string identity = fmt::format("{} {} {} {}", question.trend->name.identity(), question.is_of_fix,
                                               question.ends.since->hash, question.ends.until->hash);
      if (question.trend->name.better != Better::neither && asked_.insert(identity).second &&
          bench_.can_measure(*question.trend, question.ends))
        questions.push_back(question);
    };
    for (const Trend& trend : trends) {
      for (const Finding& finding : trend.findings) {
        if (finding.needs_proof()) ask({&trend, &finding, finding.ends, false});
        if (finding.possible_fix != nullptr) ask({&trend, &finding, {finding.place.since, finding.possible_fix}, true});
      }
    }
    std::ranges::stable_sort(questions, std::greater(), [](const Question& each) {
      return std::pair(each.finding->is_worse, std::abs(each.finding->change));
    });
    return questions;
  }

  /// A suspect that stays unproven night after night adds no file each time.
  static bool tells_nothing_new(const Proof& proof, const Finding& finding) {
    return finding.state == Finding::State::unproven && proof.outcome == Outcome::unproven &&
           proof.remark == finding.proof->remark && proof.rounds <= finding.proof->rounds;
  }

  /// Absent if the time ran out before anything was known.
  std::optional<Proof> prove(const Question& question) {
    std::optional<Proof> whole = prove_from(*question.ends.since, question);
    if (!whole || !an_end_fails_ || question.is_of_fix) return whole;
    // Old commits stop building. A later start can prove a change, but cannot rule out one before it.
    for (const Commit* start : later_starts(question)) {
      const std::optional<Proof> part = prove_from(*start, question);
      if (!part || part->outcome == Outcome::proven) return part;
      if (!an_end_fails_) break;
    }
    return whole;
  }

  /// The anchor, which is known to work, and the point before the change.
  [[nodiscard]] std::vector<const Commit*> later_starts(const Question& question) const {
    const std::vector<TrendPoint>& points = question.trend->points;
    const size_t index = question.finding->index;
    const std::optional<size_t> start = line_.position_of(*question.ends.since);
    const Commit& anchor = points[index].point->anchor;
    std::vector<const Commit*> starts;
    for (size_t i = 0; i < index && start; ++i) {
      const Commit& commit = points[i].point->commit;
      if (points[i].position > start && (i + 1 == index || (!anchor.tree.empty() && commit.tree == anchor.tree)))
        starts.push_back(&commit);
    }
    return starts;
  }

  std::optional<Proof> prove_from(const Commit& start, const Question& question) {
    const Finding& finding = *question.finding;
    an_end_fails_ = false;
    Proof proof{
        .from = line_.present(start), .to = line_.present(*question.ends.until), .is_of_fix = question.is_of_fix};
    proof.is_of_drift =
        !question.is_of_fix && (finding.is_creep || (finding.is_proven() && finding.proof->is_of_drift));
    if (!proof.from.tree.empty() && proof.from.tree == proof.to.tree) {
      proof.outcome = Outcome::dismissed;
      proof.remark = "both ends have the same files";
      return proof;
    }
    const std::unique_ptr<CommitTrials> trials = bench_.trials(*question.trend, proof.from, proof.to);
    const std::optional<Pair> ends = trials->duel(0, trials->size() - 1, [&](const Pair& pair) {
      return pair.verdict((pair.repeats_exactly() ? 1 : caution) * comparisons_) != Verdict::inconclusive;
    });
    const Judgement judgement = ends ? ends->judge(comparisons_) : Judgement{};
    if (judgement.verdict == Verdict::inconclusive && bench_.is_out_of_time()) return std::nullopt;
    set_evidence(proof, judgement);
    an_end_fails_ = !ends;
    if (!ends) {
      proof.remark = trials->obstacle();
    } else if (question.is_of_fix) {
      if (judgement.regression_ruled_out) proof.outcome = Outcome::dismissed;
    } else if (judgement.verdict == Verdict::worse || judgement.verdict == Verdict::better) {
      proof.outcome = Outcome::proven;
      proof.is_worse = judgement.verdict == Verdict::worse;
      place(proof, *trials,
            judgement.basis == Basis::stalls
                ? Bisection{1, trials->size() - 1, *ends}
                : checked(search(*trials, *ends), *ends, trials->size(), question.trend->name.threshold));
    } else if (judgement.verdict == Verdict::same && !judgement.may_be_much_worse) {
      proof.outcome = Outcome::dismissed;
    } else if (!judgement.may_be_much_worse && is_within(judgement, 2 * question.trend->name.threshold)) {
      // No number of rounds settles a change of just the threshold, and the gate would pass it.
      proof.outcome = Outcome::dismissed;
      proof.remark = "too near the threshold to tell";
    }
    return proof;
  }

  /// One commit often moves many series, so those that have been found already are tried first.
  Bisection search(CommitTrials& trials, const Pair& ends) const {
    const double size = ends.estimate().value;
    const auto holds_most = [&](const Pair& pair) { return pair.side_of(size / 2) * (size > 0 ? 1 : -1); };
    for (const std::string& culprit : culprits_) {
      const size_t at = trials.place_of(culprit).value_or(0);
      if (at == 0 || trials.size() == 2) continue;
      const std::optional<Pair> pair = trials.duel(at - 1, at, [&](const Pair& each) { return holds_most(each) != 0; });
      if (pair && pair->rounds() > 0 && holds_most(*pair) > 0) return {at, at, *pair};
    }
    return trials.search(ends);
  }

  /// A commit that stays within the threshold is no culprit, even if it holds half of the change.
  static Bisection checked(Bisection bisection, const Pair& ends, size_t commits, double threshold) {
    if (commits == 2 || bisection.first < bisection.last || !is_within(bisection.evidence.judge(1), threshold))
      return bisection;
    return {.first = 1, .last = commits - 1, .evidence = ends, .gradual = true};
  }

  void place(Proof& proof, const CommitTrials& trials, const Bisection& bisection) {
    proof.last_good = trials.commit(bisection.first - 1);
    proof.first_bad = trials.commit(bisection.last);
    proof.commits = bisection.last - bisection.first + 1 + trials.hidden_commits();
    proof.is_finished = bisection.first == bisection.last || !bench_.is_out_of_time();
    if (bisection.gradual) proof.remark = "no single commit holds much of it";
    if (trials.hidden_commits() > 0) proof.remark = "its ends lie on different branches";
    if (proof.commits > 1) return;
    add_once(culprits_, proof.first_bad.hash);
    set_evidence(proof, bisection.evidence.judge(1));
  }

  History& history_;
  const CommitLine& line_;
  const Selection& selection_;
  ProofBench& bench_;
  size_t comparisons_ = 0;
  bool an_end_fails_ = false;  ///< In the last try at a proof.
  std::set<std::string> asked_;
  Strings culprits_;
};

}  // namespace

void prove_findings(History& history, const CommitLine& line, const Selection& selection, ProofBench& bench) {
  for (Prover prover(history, line, selection, bench); prover.prove_all();) {
  }
}

}  // namespace furlong
