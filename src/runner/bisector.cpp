#include "runner/bisector.hpp"

#include <cmath>
#include "analysis/gate.hpp"

namespace furlong {
namespace {

/// A glob for exactly this text.
std::string exactly(std::string_view text) { return escape_each(text, "*?[\\"); }

const Pair* pair_for(const Bisector::Target& target, const Contest& contest) {
  const auto found = std::ranges::find_if(contest.series(), [&](const Contest::Series& series) {
    return series.metric.name == target.metric.name && series.keys == target.output_keys;
  });
  return found == contest.series().end() || found->pairs.front().rounds() == 0 ? nullptr : &found->pairs.front();
}

const Pair* pair_for(const Bisector::Target& target, const Session& session) {
  for (const GroupScheduler& schedule : session.schedules()) {
    if (schedule.contest() != nullptr && schedule.benchmark() == target.benchmark &&
        schedule.cells().front().without({revision_axis}) == target.cell) {
      return pair_for(target, *schedule.contest());
    }
  }
  return nullptr;
}

[[noreturn]] void refuse_like_ends(const Analysis& analysis, const std::vector<const Comparison*>& comparisons,
                                   bool had_budget) {
  for (const CellResult& cell : analysis.cells()) {
    if (!comparisons.empty() || cell.failures.empty()) continue;
    fail("the ends cannot be compared, as {} fails with {}; choose another commit\n{}",
         cell_label(cell.stored->benchmark, cell.stored->keys), cell.failures.back()->status,
         cell.failures.back()->evidence);
  }
  if (std::ranges::any_of(analysis.cells(), [](const CellResult& cell) { return cell.runs.empty(); }) &&
      comparisons.empty() && had_budget) {
    fail("the budget ran out before the ends were compared; raise --budget");
  }
  if (comparisons.empty()) {
    fail(
        "the ends have no selected metric with a direction in common; set 'better' under 'metrics', or widen the "
        "selection");
  }
  const bool same =
      std::ranges::all_of(comparisons, [](const Comparison* c) { return c->judgement.verdict == Verdict::same; });
  fail("the ends {}, so there is nothing to search for; 'furlong check' shows the comparison. {}",
       same ? "do not differ" : "were not shown to differ",
       same ? "Choose other commits, or lower --threshold" : "Raise --max-rounds or --budget");
}

}  // namespace

Bisector::Bisector(const Repository& repository, std::vector<AxisValue> commits, MakeCampaign make, Selection selection,
                   StoreWriter& store, RunOptions options, Progress& progress)
    : repository_(repository),
      commits_(std::move(commits)),
      make_(std::move(make)),
      selection_(std::move(selection)),
      store_(store),
      options_(std::move(options)),
      progress_(progress) {}

Campaign Bisector::campaign_for(size_t earlier, size_t later) const {
  Campaign campaign = make_({commits_[earlier], commits_[later]});
  if (campaign.budget) *campaign.budget -= std::chrono::duration<double>(Pace::Clock::now() - started_).count();
  return campaign;
}

Bisector::Target Bisector::compare_ends() {
  progress_.note("comparing the ends");
  Plan plan(campaign_for(0, commits_.size() - 1), selection_, store_.folder(), store_.output_keys());
  Session session(plan, store_, options_, progress_);
  session.run();
  met_ = {0, commits_.size() - 1};

  const Results results = store_.load();
  const Analysis analysis(results);
  const std::vector<const Comparison*> comparisons = worst_first(analysis, plan.selection());
  if (!comparisons.empty()) {
    const Comparison& chosen =
        *(comparisons.front()->judgement.verdict == Verdict::worse ? comparisons.front() : comparisons.back());
    const Sample& sample = *chosen.variant;
    const Metric& metric = *sample.metric;
    Target target{sample.cell->stored->benchmark,
                  sample.cell->stored->keys.without({revision_axis}),
                  sample.output_keys,
                  metric,
                  {metric.better, 0, false}};
    const Pair* pair = pair_for(target, session);
    if (pair != nullptr &&
        (chosen.judgement.verdict == Verdict::worse || chosen.judgement.verdict == Verdict::better)) {
      target.ends = *pair;
      return target;
    }
  }
  refuse_like_ends(analysis, comparisons, plan.campaign().budget.has_value());
}

std::optional<Pair> Bisector::duel(const Target& target, size_t earlier, size_t later, const PairIsEnough& is_enough) {
  Campaign campaign = campaign_for(earlier, later);
  if (campaign.budget.value_or(1) <= 0) {
    return later + 1 == commits_.size() && earlier == 0 ? target.ends : Pair(target.metric.better, 0, false);
  }
  Strings only{benchmark_key + '=' + exactly(target.benchmark)};
  for (const auto& [axis, value] : target.cell) only.push_back(axis + '=' + exactly(value));
  Plan plan(std::move(campaign), Selection(only, {}), store_.folder(), {});

  const bool is_new = met_.insert(later).second;
  if (is_new) progress_.note("trying " + repository_.describe(commits_[later].revision->commit));
  RunOptions options = options_;
  options.fresh &= is_new;
  options.rebuilt = {commits_[earlier].revision->commit};
  if (!is_new) options.rebuilt.push_back(commits_[later].revision->commit);
  options.is_step = true;
  options.play = std::make_shared<UntilAnswered>([&](const Contest& contest) {
    const Pair* pair = pair_for(target, contest);
    return pair == nullptr || is_enough(*pair);
  });
  Session session(plan, store_, options, progress_);
  session.run();
  const Pair* pair = pair_for(target, session);
  if (pair == nullptr) {
    progress_.note(fmt::format("stepping over {}, which gives no {}", commits_[later].name, target.metric.name));
    return std::nullopt;
  }
  if (const std::optional<double> ratio = pair->judge(1).ratio) {
    progress_.note(fmt::format("{} against {}: {} {:+.1f}%", commits_[later].name, commits_[earlier].name,
                               target.metric.name, (*ratio - 1) * 100));
  }
  return *pair;
}

Bisection Bisector::search(const Target& target) {
  return bisect(commits_.size(), target.ends, [&](size_t earlier, size_t later, const PairIsEnough& is_enough) {
    return duel(target, earlier, later, is_enough);
  });
}

}  // namespace furlong
