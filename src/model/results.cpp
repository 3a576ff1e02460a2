#include "model/results.hpp"

#include <unordered_map>

namespace furlong {

const BenchmarkInfo& Results::definition(const std::string& benchmark) const {
  const auto found = std::ranges::find(benchmarks, benchmark, &BenchmarkInfo::name);
  if (found == benchmarks.end()) fail("the results hold runs of '{}' but not its definition", benchmark);
  return *found;
}

Strings Results::axes() const {
  Strings names;
  for (const StoredCell& cell : cells) {
    for (const auto& [name, value] : cell.keys) add_once(names, name);
  }
  return names;
}

Strings Results::output_keys() const {
  Strings names;
  for (const Run& run : runs) {
    for (const Measurement& measurement : run.measurements) {
      for (const auto& [name, value] : measurement.keys) add_once(names, name);
    }
  }
  for (const BenchmarkInfo& benchmark : benchmarks) {
    for (const std::string& name : benchmark.output_keys) add_once(names, name);
  }
  return names;
}

Strings Results::fact_names() const {
  Strings names;
  const auto add = [&](const Keys& facts) {
    for (const auto& [name, value] : facts) add_once(names, name);
  };
  for (const StoredCell& cell : cells) add(definition(cell.benchmark).fields_of(cell.keys));
  for (const Run& run : runs) {
    for (const Measurement& measurement : run.measurements) add(measurement.facts);
  }
  return names;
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

Strings Results::notes() const {
  Strings all;
  for (const BenchmarkInfo& benchmark : benchmarks) {
    const bool has_cells =
        !benchmark.notes.empty() && std::ranges::count(cells, benchmark.name, &StoredCell::benchmark) > 0;
    for (const std::string& note : has_cells ? benchmark.notes : Strings{}) add_once(all, note);
  }
  return all;
}

std::string group_identity(const BenchmarkInfo& benchmark, const Keys& cell) {
  return cell_identity(benchmark.name, cell.without(benchmark.compare));
}

std::vector<std::vector<StoredCell>> group_cells(std::vector<StoredCell> cells, const Results& results) {
  std::vector<std::vector<StoredCell>> groups;
  std::unordered_map<std::string, size_t> positions;
  for (StoredCell& cell : cells) {
    const auto [entry, is_new] =
        positions.try_emplace(group_identity(results.definition(cell.benchmark), cell.keys), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(std::move(cell));
  }
  return groups;
}

}  // namespace furlong
