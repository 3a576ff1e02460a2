#include "workflows/bisect/bisect.hpp"

#include "workflows/bisect/bisector.hpp"
#include "workflows/explain/explainer.hpp"

namespace furlong {
namespace {

BisectAnswer answer_of(const Bisector::Target& target, const Bisection& bisection, const Strings& line) {
  BisectAnswer answer{.benchmark = target.benchmark,
                      .keys = target.cell.with(target.output_keys),
                      .metric = target.metric,
                      .label = target.label(),
                      .change = bisection.evidence.judge(1),
                      .ends = target.ends.judge(1),
                      .gradual = bisection.gradual};
  for (size_t i = bisection.first; i <= bisection.last; ++i) answer.commits.push_back(line[i]);
  for (const size_t commit : bisection.skipped) answer.skipped.push_back(line[commit]);
  for (const size_t commit : bisection.undecided) answer.undecided.push_back(line[commit]);
  if (bisection.suspect) answer.suspect = line[*bisection.suspect];
  return answer;
}

std::vector<AxisValue> values_of(const Strings& line, const std::string& build_args, bool ends_must_build) {
  std::vector<AxisValue> commits;
  for (const std::string& commit : line) {
    const bool is_end = commit == line.front() || commit == line.back();
    commits.push_back(commit_value(commit, build_args, ends_must_build && is_end));
  }
  return commits;
}

/// The commits that a merge brought in, from where they forked. Empty for any other commit.
Strings branch_of(const Repository& repository, const std::string& commit) {
  const std::optional<std::string> tip = repository.git().find_commit(commit + "^2");
  const ToolAnswer fork = tip ? repository.git().ask({"merge-base", commit + "^1", *tip}) : ToolAnswer{1};
  return fork && fork.line() != *tip ? repository.line_of_commits(fork.line(), *tip) : Strings{};
}

/// Narrows the answer from a merge to its branch. Returns false if the branch alone does not show the change.
bool search_branch(Bisector& bisector, Bisector::Target target, const Strings& branch, BisectAnswer& answer) {
  const double half = target.ends.estimate().value / 2;
  const std::optional<Pair> ends =
      bisector.duel(target, 0, branch.size() - 1, [&](const Pair& pair) { return pair.side_of(half) != 0; });
  if (!ends || ends->rounds() == 0 || ends->side_of(half) != (half > 0 ? 1 : -1)) return false;
  target.ends = *ends;
  BisectAnswer inner = answer_of(target, bisector.search(target), branch);
  inner.budget_ran_out = inner.commits.size() > 1 && bisector.budget().is_spent();
  inner.ends = answer.ends;
  inner.merges = answer.merges;
  inner.merges.push_back(answer.commits.front());
  answer = std::move(inner);
  return true;
}

std::optional<Explanation> explanation_of(const Bisector::Target& target, Plan& plan, StoreWriter& store,
                                          const Budget& budget, Progress& progress) {
  const CommitComparison comparison(plan, store, {}, progress);
  for (const Comparison* each : comparison.gate.comparisons) {
    if (each->variant->metric->name != target.metric.name || each->variant->output_keys != target.output_keys) continue;
    return explain_comparison(plan, *each, target.ends.estimate().value < 0, budget, progress);
  }
  return std::nullopt;
}

}  // namespace

BisectAnswer bisect_commits(const BisectRequest& request, StoreWriter& store, Progress& progress) {
  const Repository& repository = request.repository;
  const Strings& line = request.line;
  Overrides overrides = request.overrides;
  std::optional<double> budget = request.budget;
  const Budget whole_budget(budget);
  const auto make = [&](const std::vector<AxisValue>& revisions) {
    overrides.revisions = revisions;
    Campaign campaign = make_campaign(request.text, overrides, request.file_names);
    campaign.budget = budget;
    campaign.stop_after.reset();  // commits that fail are stepped over
    return campaign;
  };

  Bisector bisector(repository, values_of(line, request.build_args, true), make, request.selection, store,
                    request.options, progress);
  const Bisector::Target target = bisector.compare_ends();
  progress.note(fmt::format("{} changed by {}; searching {}", target.label(),
                            change_text(target.ends.judge(1), target.metric), counted(line.size() - 1, "commit")));
  if (overrides.settings.find("max-rounds") == nullptr) {
    overrides.settings.set("max-rounds", Node::of_text(std::to_string(most_rounds_of_a_step)));
  }
  BisectAnswer answer = answer_of(target, bisector.search(target), line);
  answer.budget_ran_out = answer.commits.size() > 1 && bisector.budget().is_spent();
  while (answer.commits.size() == 1) {
    const Strings branch = branch_of(repository, answer.commits.front());
    if (branch.empty()) break;
    answer.merge_advice = "It is a merge. To search the commits of its branch, add --into-merges.";
    if (!request.follows_merges) break;
    progress.note(fmt::format("following the merge {} into its branch", short_hash(answer.commits.front())));
    budget = bisector.budget().seconds_left();
    Bisector inner(repository, values_of(branch, request.build_args, false), make, request.selection, store,
                   request.options, progress);
    if (search_branch(inner, target, branch, answer)) continue;
    answer.merge_advice =
        "It is a merge, and its branch alone was not shown to hold the change, which may come from the two together.";
    break;
  }
  request.found(answer);
  if (request.explains && whole_budget.is_spent()) {
    progress.warn("the budget ran out, so nothing was profiled; repeat the command, or raise --budget");
  } else if (request.explains) {
    const std::string before = repository.commit_of(answer.commits.front() + '^', Place::named("--explain"));
    budget.reset();
    overrides.settings.set("max-rounds", Node::of_text("10"));  // the verdict is in; this only brings the two back
    Plan plan(make(values_of({before, answer.commits.back()}, request.build_args, true)), target.selection(),
              store.folder(), {});
    answer.explanation = explanation_of(target, plan, store, whole_budget, progress);
  }
  return answer;
}

}  // namespace furlong
