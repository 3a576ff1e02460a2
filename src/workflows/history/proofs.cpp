#include "base/hash.hpp"
#include "workflows/history/files/records.hpp"
#include "workflows/history/history_job.hpp"

namespace furlong {
namespace {

std::optional<MeasuredRatio> measured_ratio(const Judgement& judgement) {
  if (!judgement.ratio) return std::nullopt;
  return MeasuredRatio{*judgement.ratio, judgement.low, judgement.high};
}

class Prover {
 public:
  Prover(HistoryJob& job, History& history)
      : job_(job),
        history_(history),
        campaign_(campaign_for({commit_value("HEAD", "")})),
        runs_(job.results.value_or(
            job.repository.cache().histories() /
            ("proofs-" + digest(job.text.file.string() + job.text.name + job.testbed).substr(0, 16)))) {}

  /// Returns whether it stored any proof.
  bool prove_all() {
    const std::vector<Trend> trends = trends_of(history_, job_.line, job_.selection);
    std::vector<std::pair<const Trend*, const Finding*>> suspects;
    for (const Trend& trend : trends) {
      for (const Finding& finding : trend.findings) {
        if (finding.needs_proof() && can_measure(trend, finding) && tried_.insert(identity_of(trend, finding)).second)
          suspects.emplace_back(&trend, &finding);
      }
    }
    std::ranges::stable_sort(suspects, std::greater(), [](const auto& each) {
      return std::pair(each.second->is_worse, std::abs(each.second->change));
    });
    comparisons_ += looks_of_a_suspect * suspects.size();
    std::vector<Proof> proofs;
    for (const auto& [trend, finding] : suspects) {
      if (job_.budget.is_spent()) break;
      std::optional<Proof> proof = prove(*trend, *finding);
      if (!proof) continue;
      proof->series = trend->points[finding->index].stored->series;
      proof->made_ms = now_ms();
      job_.store.add({to_record(*proof, history_.series[proof->series])});
      proofs.push_back(std::move(*proof));
    }
    append(history_.proofs, proofs);
    return !proofs.empty();
  }

 private:
  static std::string identity_of(const Trend& trend, const Finding& finding) {
    return fmt::format("{} {} {}", trend.name.identity(), finding.from, finding.to);
  }

  [[nodiscard]] Campaign campaign_for(const std::vector<AxisValue>& revisions) const {
    Overrides overrides = job_.overrides;
    overrides.settings.set("rounds", Node::of_text("auto"));
    if (overrides.settings.find("max-rounds") == nullptr)
      overrides.settings.set("max-rounds", Node::of_text(std::to_string(most_rounds_of_a_step)));
    overrides.revisions = revisions;
    Campaign campaign = make_campaign(job_.text, overrides, {});
    campaign.budget = job_.budget.seconds_left();
    campaign.stop_after.reset();  // commits that fail are stepped over
    return campaign;
  }

  [[nodiscard]] const Benchmark* benchmark_of(const Trend& trend) const {
    const auto found = std::ranges::find(campaign_.benchmarks, trend.name.benchmark, &Benchmark::name);
    return found == campaign_.benchmarks.end() ? nullptr : &*found;
  }

  /// Another job, with another campaign or testbed, may be able to.
  [[nodiscard]] bool can_measure(const Trend& trend, const Finding& finding) const {
    const auto is_here = [&](size_t index) {
      return job_.line.position_of(trend.points[index].point->commit).has_value();
    };
    return benchmark_of(trend) != nullptr && trend.name.keys.get(testbed_key) == job_.testbed &&
           trend.name.better != Better::neither && is_here(finding.from) && is_here(finding.to);
  }

  [[nodiscard]] Bisector::Target target_of(const Trend& trend) const {
    const SeriesName& name = trend.name;
    const Strings axes = benchmark_of(trend)->axis_names();
    return {name.benchmark, name.keys.only(axes), name.keys.without(axes).without({testbed_key}),
            Metric{.name = name.metric, .unit = name.unit, .better = name.better}, Pair(name.better, 0, false)};
  }

  /// Absent if the budget ran out before anything was known.
  std::optional<Proof> prove(const Trend& trend, const Finding& finding) {
    std::optional<Proof> whole = prove_from(finding.from, trend, finding);
    if (!whole || !an_end_fails_) return whole;
    // Old commits stop building. A later start can prove a change, but cannot rule out one before it.
    for (const size_t start : later_starts(trend, finding)) {
      const std::optional<Proof> part = prove_from(start, trend, finding);
      if (!part || part->outcome == Proof::Outcome::proven) return part;
      if (!an_end_fails_) break;
    }
    return whole;
  }

  /// The anchor, which is known to work, and the point before the change.
  static std::set<size_t> later_starts(const Trend& trend, const Finding& finding) {
    std::set<size_t> starts;
    const Commit& anchor = trend.points[finding.to].point->anchor;
    for (size_t i = finding.from + 1; i < finding.index; ++i) {
      if (i + 1 == finding.index || (!anchor.tree.empty() && trend.points[i].point->commit.tree == anchor.tree))
        starts.insert(i);
    }
    return starts;
  }

  std::optional<Proof> prove_from(size_t start, const Trend& trend, const Finding& finding) {
    an_end_fails_ = false;
    Proof proof{.from = job_.line.present(trend.points[start].point->commit),
                .to = job_.line.present(trend.points[finding.to].point->commit),
                .is_of_drift = finding.is_creep || (finding.proof != nullptr && finding.proof->is_of_drift)};
    if (proof.from.tree == proof.to.tree) {
      proof.outcome = Proof::Outcome::dismissed;
      proof.remark = "both ends have the same files";
      return proof;
    }
    if (!job_.repository.git().ask({"merge-base", "--is-ancestor", proof.from.hash, proof.to.hash})) {
      proof.remark = "its ends lie on different branches";
      return proof;
    }
    job_.progress.note(fmt::format("proving {} between {} and {}", trend.label(), short_hash(proof.from.hash),
                                   short_hash(proof.to.hash)));
    const Strings line = job_.repository.line_of_commits(proof.from.hash, proof.to.hash);
    std::vector<AxisValue> commits;
    for (const std::string& commit : line) commits.push_back(commit_value(commit, job_.build_args));
    Bisector bisector(
        job_.repository, commits, [&](const std::vector<AxisValue>& two) { return campaign_for(two); }, {}, runs_,
        job_.options, job_.progress);
    Bisector::Target target = target_of(trend);
    if (!has_cell(target)) {
      proof.remark = "the campaign no longer has its cell";
      return proof;
    }
    const std::optional<Pair> ends = bisector.duel(target, 0, line.size() - 1, [&](const Pair& pair) {
      return pair.verdict(comparisons_) != Verdict::inconclusive;
    });
    const Judgement judgement = ends ? ends->judge(comparisons_) : Judgement{};
    if (judgement.verdict == Verdict::inconclusive && job_.budget.is_spent()) return std::nullopt;
    proof.ratio = measured_ratio(judgement);
    proof.rounds = judgement.rounds;
    an_end_fails_ = !ends;
    if (!ends) proof.remark = "one of its ends does not build, or does not give this result";
    if (!bisector.objection().empty()) proof.remark = bisector.objection();
    if (judgement.verdict == Verdict::same) proof.outcome = Proof::Outcome::dismissed;
    if (!ends || judgement.verdict == Verdict::same || judgement.verdict == Verdict::inconclusive) return proof;
    proof.outcome = Proof::Outcome::proven;
    proof.is_worse = judgement.verdict == Verdict::worse;
    target.ends = *ends;
    place(proof,
          judgement.basis == Basis::stalls ? Bisection{1, line.size() - 1, *ends} : search(bisector, target, line),
          line);
    proof.is_finished = proof.commits == 1 || !job_.budget.is_spent();
    return proof;
  }

  [[nodiscard]] bool has_cell(const Bisector::Target& target) {
    if (cells_.empty()) {
      for (const Group& group : expand(campaign_))
        cells_.insert(
            cell_identity(group.front().benchmark().name, redacted(group.front().keys().without({revision_axis}))));
    }
    return cells_.contains(cell_identity(target.benchmark, target.cell));
  }

  /// One commit often moves many series, so those that have been found already are tried first.
  Bisection search(Bisector& bisector, const Bisector::Target& target, const Strings& line) const {
    const double size = target.ends.estimate().value;
    const auto holds_most = [&](const Pair& pair) { return pair.side_of(size / 2) * (size > 0 ? 1 : -1); };
    for (size_t i = 1; i < line.size() && line.size() > 2; ++i) {
      if (!culprits_.contains(line[i])) continue;
      const std::optional<Pair> pair =
          bisector.duel(target, i - 1, i, [&](const Pair& each) { return holds_most(each) != 0; });
      if (pair && pair->rounds() > 0 && holds_most(*pair) > 0) return {i, i, *pair};
    }
    return bisector.search(target);
  }

  void place(Proof& proof, const Bisection& bisection, const Strings& line) {
    proof.last_good = look_up_commit(job_.repository.git(), line[bisection.first - 1]);
    proof.first_bad = look_up_commit(job_.repository.git(), line[bisection.last]);
    proof.commits = bisection.last - bisection.first + 1;
    if (bisection.gradual) proof.remark = "no single commit holds much of it";
    if (proof.commits > 1) return;
    culprits_.insert(proof.first_bad.hash);
    const Judgement judgement = bisection.evidence.judge(1);
    proof.ratio = measured_ratio(judgement);
    proof.rounds = judgement.rounds;
  }

  HistoryJob& job_;
  History& history_;
  Campaign campaign_;  ///< For its benchmarks and axes.
  StoreWriter runs_;   ///< Apart from those of the points, which raised the suspicion and so cannot confirm it.
  size_t comparisons_ = 0;
  bool an_end_fails_ = false;  ///< In the last try at a proof.
  std::set<std::string> cells_;
  std::set<std::string> tried_;
  std::set<std::string> culprits_;
};

}  // namespace

Remarks prove_suspects(HistoryJob& job, History& history) {
  for (Prover prover(job, history); prover.prove_all();) {
  }
  const auto has_suspects = [](const Trend& trend) {
    return std::ranges::any_of(trend.findings, &Finding::needs_proof);
  };
  if (std::ranges::none_of(trends_of(history, job.line, job.selection), has_suspects)) return {};
  return {{Remark::Kind::left_out, job.budget.is_spent()
                                       ? "The budget ran out; the same command goes on from here."
                                       : "Some suspects are of another campaign or testbed, or of commits that are not "
                                         "here, so they were not measured."}};
}

}  // namespace furlong
