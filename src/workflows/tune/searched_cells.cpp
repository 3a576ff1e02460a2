#include "workflows/tune/searched_cells.hpp"

namespace furlong {

SearchedCells::SearchedCells(const BuiltPlan& built) : built_(built), writer_(built, built.options.repeats) {
  constexpr size_t always_planned = 10'000;
  std::unordered_set<std::string> with_runs;
  built.store.for_each_cell_with(Store::WhichRuns::any, [&](const StoredCell& cell) {
    with_runs.insert(cell_identity(cell.benchmark, cell.keys));
  });
  std::set<std::string> in_part;
  size_t seen = 0;
  for (size_t group = 0; group < built.plan.groups().size(); ++group) {
    std::vector<size_t> variants;
    for (const Cell& cell : built.plan.groups()[group]) {
      const std::string& benchmark = cell.benchmark().name;
      if (++seen <= always_planned ||
          (!with_runs.empty() && with_runs.contains(cell_identity(benchmark, cell.keys())))) {
        variants.push_back(static_cast<size_t>(&cell - built.plan.groups()[group].data()));
      } else {
        in_part.insert(benchmark);
      }
    }
    if (!variants.empty()) add(group, variants);
  }
  for (size_t i = 0; i < built.plan.definitions().size(); ++i) {
    BenchmarkInfo definition = built.plan.definitions()[i];
    definition.lacks_cells = in_part.contains(definition.name);
    built.store.save(definition, i + 1);
  }
  tell_all_news(built, {.groups = {}, .news = writer_.finish()});
}

void SearchedCells::add(size_t group, const std::vector<size_t>& variants) {
  const Group cells = mapped(variants, [&](size_t variant) { return cell({group, variant}); });
  PlannedGroup added = writer_.add(cells);
  for (size_t i = 0; i < variants.size(); ++i)
    planned_[{group, variants[i]}] = {std::move(added.fingerprints[i]), std::move(added.runs[i])};
}

const std::vector<Run>& SearchedCells::runs(Position at) const {
  static const std::vector<Run> none;
  const auto found = planned_.find(at);
  return found == planned_.end() ? none : found->second.runs;
}

SearchedCells::Planned& SearchedCells::planned(Position at) {
  if (!planned_.contains(at)) {
    add(at.group, {at.variant});
    built_.store.commit();
  }
  return planned_.at(at);
}

}  // namespace furlong
