// The prover's measurements, made on the commits of a repository.

#include "base/hash.hpp"
#include "workflows/history/files/records.hpp"
#include "workflows/history/history_job.hpp"
#include "workflows/history/prover.hpp"

namespace furlong {
namespace {

Campaign campaign_for(const HistoryJob& job, const std::vector<AxisValue>& revisions) {
  Overrides overrides = job.overrides;
  overrides.settings.set("rounds", Node::of_text("auto"));
  if (overrides.settings.find("max-rounds") == nullptr)
    overrides.settings.set("max-rounds", Node::of_text(std::to_string(most_rounds_of_a_step)));
  overrides.revisions = revisions;
  Campaign campaign = make_campaign(job.text, overrides, {});
  campaign.budget = job.budget.seconds_left();
  campaign.stop_after.reset();  // commits that fail are stepped over
  return campaign;
}

class RepositoryTrials : public CommitTrials {
 public:
  /// Without a target, the campaign no longer has the series.
  RepositoryTrials(HistoryJob& job, StoreWriter& runs, std::optional<Bisector::Target> target, const std::string& from,
                   const std::string& to)
      : git_(job.repository.git()), target_(std::move(target)), hashes_{from, to} {
    if (git_.ask({"merge-base", "--is-ancestor", from, to})) {
      hashes_ = job.repository.line_of_commits(from, to);
    } else {
      const std::string count = git_.run({"rev-list", "--count", from + "..." + to, "--"});
      hidden_ = static_cast<size_t>(std::max<int64_t>(parse_integer(count).value_or(0), 2) - 1);
    }
    RunOptions options = job.options;
    options.repeats.retry_failed = true;  // what kept a suspect unproven may have been mended
    bisector_.emplace(
        job.repository, mapped(hashes_, [&](const std::string& hash) { return commit_value(hash, job.build_args); }),
        [&job](const std::vector<AxisValue>& two) { return campaign_for(job, two); }, Selection{}, runs, options,
        job.progress);
  }

  [[nodiscard]] size_t size() const override { return hashes_.size(); }
  [[nodiscard]] Commit commit(size_t place) const override { return look_up_commit(git_, hashes_[place]); }
  [[nodiscard]] size_t hidden_commits() const override { return hidden_; }

  [[nodiscard]] std::optional<size_t> place_of(const std::string& hash) const override {
    const auto found = std::ranges::find(hashes_, hash);
    return found == hashes_.end() ? std::nullopt : std::optional<size_t>(found - hashes_.begin());
  }

  std::optional<Pair> duel(size_t earlier, size_t later, const PairIsEnough& is_enough) override {
    return target_ ? bisector_->duel(*target_, earlier, later, is_enough) : std::nullopt;
  }

  [[nodiscard]] std::string obstacle() const override {
    if (!target_) return "the campaign no longer has its cell";
    return bisector_->objection().empty() ? "one of its ends does not build, or does not give this result"
                                          : bisector_->objection();
  }

  Bisection search(const Pair& ends) override {
    target_->ends = ends;
    return bisector_->search(*target_);
  }

 private:
  const Git& git_;
  std::optional<Bisector::Target> target_;
  Strings hashes_;
  size_t hidden_ = 0;
  std::optional<Bisector> bisector_;
};

class RepositoryBench : public ProofBench {
 public:
  explicit RepositoryBench(HistoryJob& job)
      : job_(job),
        campaign_(campaign_for(job, {commit_value("HEAD", "")})),
        runs_(job.results.value_or(
            job.repository.cache().histories() /
            ("proofs-" + digest(job.text.file.string() + job.text.name + job.testbed).substr(0, 16)))) {}

  [[nodiscard]] bool can_measure(const Trend& trend, const CommitRange& range) override {
    const auto is_here = [&](const Commit* commit) {
      return job_.line.position_of(*commit) ||
             (!commit->hash.empty() && job_.repository.git().find_commit(commit->hash));
    };
    return benchmark_of(trend) != nullptr && trend.name.keys.get(testbed_key) == job_.testbed && is_here(range.since) &&
           is_here(range.until);
  }

  std::unique_ptr<CommitTrials> trials(const Trend& trend, const Commit& from, const Commit& to) override {
    job_.progress.note(
        fmt::format("proving {} between {} and {}", trend.label(), short_hash(from.hash), short_hash(to.hash)));
    return std::make_unique<RepositoryTrials>(job_, runs_, target_of(trend), from.hash, to.hash);
  }

  [[nodiscard]] bool is_out_of_time() const override { return job_.budget.is_spent(); }
  void store(const Proof& proof, const SeriesName& series) override { job_.store.add({to_record(proof, series)}); }

 private:
  [[nodiscard]] const Benchmark* benchmark_of(const Trend& trend) const {
    const auto found = std::ranges::find(campaign_.benchmarks, trend.name.benchmark, &Benchmark::name);
    return found == campaign_.benchmarks.end() ? nullptr : &*found;
  }

  [[nodiscard]] std::optional<Bisector::Target> target_of(const Trend& trend) {
    if (cells_.empty()) {
      for (const Group& group : expand(campaign_))
        cells_.insert(
            cell_identity(group.front().benchmark().name, redacted(group.front().keys().without({revision_axis}))));
    }
    const SeriesName& name = trend.name;
    const Strings axes = benchmark_of(trend)->axis_names();
    if (!cells_.contains(cell_identity(name.benchmark, name.keys.only(axes)))) return std::nullopt;
    return Bisector::Target{name.benchmark, name.keys.only(axes), name.keys.without(axes).without({testbed_key}),
                            Metric{.name = name.metric, .unit = name.unit, .better = name.better},
                            Pair(name.better, 0, false)};
  }

  HistoryJob& job_;
  Campaign campaign_;  ///< For its benchmarks and axes.
  StoreWriter runs_;   ///< Apart from those of the points, which raised the suspicion and so cannot confirm it.
  std::set<std::string> cells_;
};

}  // namespace

Remarks prove_suspects(HistoryJob& job, History& history) {
  RepositoryBench bench(job);
  prove_findings(history, job.line, job.selection, bench);
  const auto is_left = [](const Finding& each) { return each.needs_proof() && each.state != Finding::State::unproven; };
  const auto has_suspects = [&](const Trend& trend) { return std::ranges::any_of(trend.findings, is_left); };
  if (std::ranges::none_of(trends_of(history, job.line, job.selection), has_suspects)) return {};
  return {{Remark::Kind::left_out, job.budget.is_spent()
                                       ? "The budget ran out; the same command goes on from here."
                                       : "Some suspects are of another campaign or testbed, or of commits that are not "
                                         "here, so they were not measured."}};
}

}  // namespace furlong
