#include "model/results.hpp"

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

Strings Results::notes() const {
  Strings all;
  for (const BenchmarkInfo& benchmark : benchmarks) {
    const bool has_cells =
        !benchmark.notes.empty() && std::ranges::count(cells, benchmark.name, &StoredCell::benchmark) > 0;
    for (const std::string& note : has_cells ? benchmark.notes : Strings{}) add_once(all, note);
  }
  return all;
}

}  // namespace furlong
