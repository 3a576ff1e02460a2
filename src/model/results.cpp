#include "model/results.hpp"

namespace furlong {

const BenchmarkInfo& Results::definition(const std::string& benchmark) const {
  const auto found = std::ranges::find(benchmarks, benchmark, &BenchmarkInfo::name);
  if (found == benchmarks.end()) fail("the results hold runs of '{}' but not its definition", benchmark);
  return *found;
}

Keys BenchmarkInfo::fields_of(const Keys& cell) const {
  Keys all;
  for (const auto& [axis, values] : fields) {
    const auto found = values.find(cell.get(axis));
    if (found == values.end()) continue;
    for (const auto& [field, text] : found->second) all.set(axis + '.' + field, text);
  }
  return all;
}

void Results::for_each_group(const Visit& visit) const {
  for_each_set(
      [this](const std::string& benchmark, const Keys& cell) { return group_identity(definition(benchmark), cell); },
      visit);
}

Results Results::with_threshold(std::optional<double> threshold) && {
  for (BenchmarkInfo& benchmark : benchmarks) {
    if (threshold) benchmark.metrics = benchmark.metrics.with_threshold(*threshold);
  }
  return std::move(*this);
}

Results Results::only_of(const std::vector<BenchmarkInfo>& own) && {
  const Strings names = mapped(own, &BenchmarkInfo::name);
  for_each_set = [names, of_all = for_each_set](const SetOf& set_of, const Visit& visit) {
    of_all(set_of, [&](std::vector<CellRuns>& cells) {
      if (contains(names, cells.front().cell.benchmark)) visit(cells);
    });
  };
  for (BenchmarkInfo& benchmark : benchmarks) {
    if (!contains(names, benchmark.name)) benchmark.accept_rules.clear();
  }
  return std::move(*this);
}

std::string group_identity(const BenchmarkInfo& benchmark, const Keys& cell) {
  return cell_identity(benchmark.name, cell.without(benchmark.compare));
}

}  // namespace furlong
