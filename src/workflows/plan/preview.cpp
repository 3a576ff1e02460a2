#include "workflows/plan/preview.hpp"

#include "analysis/analysis.hpp"

namespace furlong {

namespace {

/// In the order in which they run.
Keys hooks_of(const GroupPlan& group, const Variant& variant) {
  Keys hooks;
  const auto add = [&](const char* name, const std::optional<Command>& command) {
    if (command) hooks.set(name, command->text());
  };
  add("setup", group.setup);
  add("service", variant.service);
  add("ready", variant.ready);
  add("prepare", variant.prepare);
  add("verify", variant.verify);
  add("conclude", variant.conclude);
  add("on-failure", variant.on_failure);
  add("cleanup", group.cleanup);
  return hooks;
}

std::string rule_for(const Variant& variant, const Observation& last_seen) {
  if (const std::string why = why_untraced(variant.run); !why.empty()) return fixed_rule(why);
  if (last_seen.method != Observation::Method::named) return {};
  return "not all of the work was traced, so the files that the command names are watched too; list others under "
         "'depends'";
}

}  // namespace

PlanPreview preview(Plan& plan, const Store* store, bool only_fill,
                    const std::function<void(const CellPreview&)>& visit) {
  const size_t comparisons =
      store != nullptr && plan.least_comparisons().known() > 0 ? count_comparisons(store->results()) : 0;
  Normaliser normaliser = store != nullptr ? store->normaliser() : Normaliser();
  Reconciler reconciler(plan, store);
  Durations durations(store);
  for (const Group& group : plan.groups()) {
    if (std::ranges::none_of(group, [&](const Cell& cell) { return plan.selects(cell); })) continue;
    const GroupState state = reconciler.of_group(group);
    const GroupScheduler schedule = plan.scheduler(group, state.runs, only_fill, normaliser);
    durations.add(schedule, comparisons);
    for (size_t i = 0; i < group.size(); ++i) {
      if (!plan.selects(group[i])) continue;
      const Variant& variant = state.plan.variants[i];
      const GroupState::OfCell& own = state.cells[i];
      const bool done = schedule.is_done(i, comparisons);
      visit({state.plan.benchmark, variant.cell, variant.run.text(), done, own.status, done ? "" : own.reason,
             hooks_of(state.plan, variant), own.last_seen.files, rule_for(variant, own.last_seen), own.kept_despite});
    }
  }
  return {comparisons, durations.total(), reconciler.news()};
}

}  // namespace furlong
