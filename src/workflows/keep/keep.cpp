#include "workflows/keep/keep.hpp"

#include "shell/words.hpp"

namespace furlong {
namespace {

/// A cell of the plan that lacks runs, or a former cell whose runs no cell has.
struct Claimant {
  std::string benchmark;
  Keys cell;
  Fingerprint fingerprint;
  std::string command;
};

struct PlannedVariant {
  std::shared_ptr<const GroupPlan> group;
  size_t index;

  [[nodiscard]] Surroundings surroundings() const { return surroundings_of(*group, group->variants[index]); }
};

/// Two cells that share one of these measure the same thing: they run the same words, or the same files under other
/// names.
Strings likenesses(const Claimant& claimant, const Strings& file_axes) {
  const Strings files = claimant.fingerprint.axis_files();
  const std::string setting = claimant.fingerprint.surroundings().identity();
  const Strings words = split_words(claimant.command).value_or(Strings{claimant.command});
  Strings all{setting + join(words, "\x1f")};
  if (!files.empty())
    all.push_back(setting + join(files) + cell_identity(claimant.benchmark, claimant.cell.without(file_axes)));
  return all;
}

size_t names_in_common(const Claimant& a, const Claimant& b) {
  const Strings values = b.cell.values();
  const auto shared_values =
      std::ranges::count_if(a.cell, [&](const Keys::Entry& key) { return contains(values, key.second); });
  return (a.benchmark == b.benchmark ? 1 : 0) + a.cell.shared_with(b.cell).size() + static_cast<size_t>(shared_values);
}

/// The one that has more names in common with the claimant than any other has.
std::optional<size_t> nearest(const Claimant& claimant, const std::set<size_t>& among,
                              const std::vector<Claimant>& all) {
  std::multimap<size_t, size_t, std::greater<>> ranked;
  for (const size_t index : among) ranked.emplace(names_in_common(claimant, all[index]), index);
  if (ranked.empty() || ranked.count(ranked.begin()->first) > 1) return std::nullopt;
  return ranked.begin()->second;
}

class Keeper {
 public:
  Keeper(Plan& plan, StoreWriter& store)
      : plan_(plan), store_(store), reconciler_(plan, &store), reader_(store.run_reader()) {
    for (const auto& [axis, names] : plan.campaign().file_names) file_axes_.push_back(axis);
  }

  KeptRuns keep_all() {
    for (const Group& group : plan_.groups()) keep_within_cells(group);
    find_former_cells();
    keep_across_cells();
    store_.commit();
    return std::move(outcome_);
  }

 private:
  void keep_within_cells(const Group& group) {
    const GroupState state = reconciler_.of_group(group);
    const auto plan = std::make_shared<const GroupPlan>(state.plan);
    for (size_t i = 0; i < group.size(); ++i) {
      const Variant& variant = state.plan.variants[i];
      // The run of a round that was broken off is no reason to give up the finished ones before it.
      const auto counts = [](const Run& run) { return run.round_id.empty() || run.is_paired(); };
      if (std::ranges::any_of(state.runs[i], counts)) continue;
      Claimant claimant{state.plan.benchmark, variant.cell, state.cells[i].fingerprint, variant.run.text()};
      const std::vector<Run> last = last_runs(claimant);
      const bool is_selected = plan_.selects(group[i]);
      if (!last.empty() && is_selected) keep(last, claimant, {plan, i}, "");
      if (!last.empty()) continue;
      new_cells_.push_back(std::move(claimant));
      new_places_.push_back(is_selected ? std::optional(PlannedVariant{plan, i}) : std::nullopt);
    }
  }

  /// Empty if `--fresh` has set them aside.
  std::vector<Run> last_runs(const Claimant& of) {
    std::vector<Run> runs = reader_.last_generation(of.benchmark, of.cell, [&](const Run& run) {
      return !run.imported && !(run.is_current() && !run.round_id.empty() && !run.is_paired());
    });
    std::erase_if(runs, [](const Run& run) { return run.state.replaced; });
    return runs;
  }

  void find_former_cells() {
    std::set<std::string> of_other_campaigns;
    for (const StoredCell& cell : store_.cells()) of_other_campaigns.insert(cell.benchmark);
    for (const BenchmarkInfo& own : plan_.definitions()) of_other_campaigns.erase(own.name);
    for (const StoredCell& cell : reconciler_.current_runs().other_cells()) {
      Claimant former{cell.benchmark, cell.keys, {}, ""};
      const std::vector<Run> last = last_runs(former);
      if (last.empty() || of_other_campaigns.contains(former.benchmark)) continue;
      former.fingerprint = {store_.fingerprint_parts(last.back().fingerprint)};
      former.command = store_.command(last.back().fingerprint);
      former_cells_.push_back(std::move(former));
    }
  }

  void keep_across_cells() {
    std::unordered_map<std::string, std::vector<size_t>> formers;
    for (size_t i = 0; i < former_cells_.size(); ++i) {
      for (const std::string& likeness : likenesses(former_cells_[i], file_axes_)) formers[likeness].push_back(i);
    }
    std::vector<std::set<size_t>> like_new(new_cells_.size());
    std::vector<std::set<size_t>> like_former(former_cells_.size());
    for (size_t i = 0; i < new_cells_.size(); ++i) {
      for (const std::string& likeness : likenesses(new_cells_[i], file_axes_)) {
        for (const size_t former : formers[likeness]) {
          like_new[i].insert(former);
          like_former[former].insert(i);
        }
      }
    }
    for (size_t i = 0; i < new_cells_.size(); ++i) {
      const Claimant& cell = new_cells_[i];
      const std::optional<PlannedVariant>& place = new_places_[i];
      if (!place || like_new[i].empty()) continue;
      const std::optional<size_t> former = nearest(cell, like_new[i], former_cells_);
      const std::optional<size_t> heir =
          former ? nearest(former_cells_[*former], like_former[*former], new_cells_) : former;
      if (!former || !heir) {
        outcome_.ambiguous.push_back(cell_label(cell.benchmark, cell.cell));
      } else if (*heir == i) {
        keep(last_runs(former_cells_[*former]), cell, *place, "their cell had other names");
      }
    }
  }

  void keep(std::vector<Run> runs, const Claimant& cell, const PlannedVariant& place, const std::string& renaming) {
    for (Run& run : runs) {
      const Fingerprint older{store_.fingerprint_parts(run.fingerprint)};
      if (const std::string why_not = cell.fingerprint.why_not_keep(older); !why_not.empty()) {
        ++outcome_.refused[why_not];
        continue;
      }
      Strings reasons{renaming};
      const WatchedFiles changes = plan_.file_check().changes(run.observation, run.host, place.surroundings());
      const Strings changed = shown_names(changes);
      const bool names_all = older.parts == cell.fingerprint.parts && changed.size() <= 3;
      if (older.parts != cell.fingerprint.parts) {
        reasons.push_back(cell.fingerprint.difference_from(older.parts));
      } else if (!changed.empty()) {
        reasons.push_back(join_some(changed, 3) + " changed");
      }
      std::erase(reasons, "");
      if (reasons.empty()) continue;  // it is out of date for a reason that only a new run mends
      if (!changes.empty()) {
        WatchedFiles files = changes;
        files.insert(run.observation.files->begin(), run.observation.files->end());
        run.observation.files = std::make_shared<const WatchedFiles>(std::move(files));
      }
      run.benchmark = cell.benchmark;
      run.cell = cell.cell;
      run.fingerprint = cell.fingerprint.digest();
      run.kept_despite = join(reasons, " and ");
      store_.keep(run, invocation_);
      ++outcome_.kept[run.kept_despite];
      if (!names_all) outcome_.overruled[run.kept_despite].insert(changed.begin(), changed.end());
    }
  }

  Plan& plan_;
  StoreWriter& store_;
  Reconciler reconciler_;
  RunReader reader_;
  Invocation invocation_;
  Strings file_axes_;
  std::vector<Claimant> new_cells_;
  std::vector<std::optional<PlannedVariant>> new_places_;  ///< One for each of those; absent unless it is selected.
  std::vector<Claimant> former_cells_;
  KeptRuns outcome_;
};

}  // namespace

KeptRuns keep_runs(const BuiltPlan& built) {
  apply_plan(built);
  KeptRuns kept = Keeper(built.plan, built.store).keep_all();
  apply_plan(built);
  return kept;
}

size_t undo_keep(const BuiltPlan& built) {
  const Plan& plan = built.plan;
  apply_plan(built);
  Strings ids;
  built.store.for_each_run(Runs::reusable, [&](const Run& run) {
    const bool is_own = std::ranges::count(plan.definitions(), run.benchmark, &BenchmarkInfo::name) > 0;
    if (!run.kept_despite.empty() && is_own && plan.selection().keeps_cell(run.benchmark, run.cell))
      ids.push_back(run.id);
  });
  const size_t undone = built.store.undo_keep(ids);
  if (undone == 0) fail("there is nothing to undo, as no selected run was kept");
  apply_plan(built);
  return undone;
}

}  // namespace furlong
