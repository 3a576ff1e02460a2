#include "planner/preview.hpp"

#include "analysis/analysis.hpp"
#include "planner/durations.hpp"
#include "provenance/code_files.hpp"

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
  add("conclude", variant.conclude);
  add("on-failure", variant.on_failure);
  add("cleanup", group.cleanup);
  return hooks;
}

/// They take half the time of a large plan. Without results they serve only to find the files that are missing.
bool needs_fingerprints(const Group& group, const Store* store) {
  const Benchmark& benchmark = group.front().benchmark();
  return store != nullptr || !benchmark.depends.empty() || !benchmark.settings.input.empty();
}

}  // namespace

PlanPreview preview(Plan& plan, const Store* store, bool only_fill,
                    const std::function<void(const CellPreview&)>& visit) {
  const size_t comparisons =
      store != nullptr && plan.least_comparisons().known() > 0 ? count_comparisons(store->results()) : 0;
  Normaliser normaliser = store != nullptr ? store->normaliser() : Normaliser();
  StoredRuns stored_runs(store);
  Durations durations(store);
  FinishedWork to_repeat;
  for (const Group& group : plan.groups()) {
    if (std::ranges::none_of(group, [&](const Cell& cell) { return plan.selects(cell); })) continue;
    const auto [resolved, fingerprints] =
        needs_fingerprints(group, store)
            ? plan.resolve(group, stored_runs, store != nullptr)
            : Plan::Resolved{plan.group_plan(group, Strings(group.size())), std::vector<Fingerprint>(group.size())};
    std::vector<std::vector<Run>> runs;
    std::vector<CellPreview> cells;
    for (size_t i = 0; i < group.size(); ++i) {
      const Variant& variant = resolved.variants[i];
      StoredRuns::OfCell stored = plan.take_runs(group[i], variant, fingerprints[i], stored_runs);
      CellPreview& cell =
          cells.emplace_back(CellPreview{resolved.benchmark, variant.cell, variant.run.text(), false, "", ""});
      cell.hooks = hooks_of(resolved, variant);
      cell.is_behind_wrapper = !variant.run.wrapper.empty();
      if (stored.last_watched) {
        cell.watched.emplace();
        for (const auto& [name, file] : *stored.last_watched) {
          if (file.kind != WatchedFile::Kind::product) cell.watched->push_back(name);
        }
        std::ranges::stable_partition(*cell.watched, [](const std::string& file) { return !is_system_path(file); });
      }
      for (const Run& run : stored.current) {
        if (run.failed() || cell.status.empty()) cell.status = run.status;
        if (!run.kept_despite.empty()) cell.kept_despite = run.kept_despite;
      }
      if (plan.selects(group[i])) to_repeat.add(stored.to_repeat);
      cell.reason = cell.status == status::lost ? "its run was lost" : "its group needs more whole rounds";
      if (stored.current.empty()) cell.reason = stored.reason;
      if (std::erase_if(stored.current, lost_its_wrapper) > 0) cell.reason = "its wrapper failed";
      runs.push_back(std::move(stored.current));
    }
    GroupScheduler schedule = plan.scheduler(group, normaliser);
    if (schedule.policy().is_paired()) pair_single_rounds(runs);
    schedule.resume(runs);
    if (only_fill) schedule.only_fill();
    durations.add(schedule, comparisons);
    for (size_t i = 0; i < group.size(); ++i) {
      cells[i].done = schedule.is_done(i, comparisons);
      if (cells[i].done) cells[i].reason.clear();
      if (plan.selects(group[i])) visit(cells[i]);
    }
  }
  return {comparisons, durations.total(), to_repeat};
}

}  // namespace furlong
