#include "workflows/bisect/commit_comparison.hpp"

namespace furlong {
namespace {

Played measure_commits(const BuiltPlan& built) {
  AppliedPlan applied = apply_plan(built, built.options.repeats);
  tell_of_problems(built, applied);
  return play_plan(built, std::move(applied));
}

}  // namespace

AxisValue commit_value(const std::string& commit, const std::string& build_args, bool must_build) {
  return with_revision({short_hash(commit), commit},
                       {.ref = commit, .commit = commit, .build_args = build_args, .must_build = must_build});
}

CommitComparison::CommitComparison(Plan& plan, StoreWriter& store, const RunOptions& options, Progress& progress)
    : played(measure_commits(build_plan(plan, store, options, progress))),
      analysis(store.results().only_of(plan.definitions()), {.all_metrics = true, .contests = false}),
      gate(judge_gate(store, analysis, plan.selection(), {.just_measured = true})) {}

}  // namespace furlong
