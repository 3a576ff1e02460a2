#include "store/earlier_results.hpp"

#include <set>

#include "base/dates.hpp"

namespace furlong {
namespace {

const std::string before = "before";
const std::string now = "now";

using RunsByCell = std::map<std::string, std::vector<Run>>;

/// A lone benchmark is named after its file, so it is the same one whatever its name.
RunsByCell runs_of_folder(const Store& other, const Store& store) {
  std::set<std::string> cells;
  std::set<std::string> benchmarks;
  std::set<std::string> other_benchmarks;
  for (const StoredCell& cell : store.cells()) {
    cells.insert(cell_identity(cell.benchmark, cell.keys));
    benchmarks.insert(cell.benchmark);
  }
  for (const StoredCell& cell : other.cells()) other_benchmarks.insert(cell.benchmark);
  RunsByCell runs;
  other.for_each_run(Runs::current, [&](Run& run) {
    if (benchmarks.size() == 1 && other_benchmarks.size() == 1) run.benchmark = *benchmarks.begin();
    const std::string cell = cell_identity(run.benchmark, run.cell);
    if (cells.contains(cell)) runs[cell].push_back(std::move(run));
  });
  if (runs.empty()) {
    fail("--against: no cell of {} is among these results, whose axes are: {}; name a folder of the same campaign",
         short_path(other.folder()), join(store.axes()));
  }
  return runs;
}

/// Those that the current runs replaced, or else the last ones by that moment.
RunsByCell runs_before(const Store& store, std::optional<int64_t> moment) {
  RunsByCell runs;
  RunReader reader = store.run_reader();
  store.results().for_each_group([&](const std::vector<CellRuns>& group) {
    for (const CellRuns& each : group) {
      std::vector<Run> last = reader.last_generation(each.cell.benchmark, each.cell.keys, [&](const Run& run) {
        if (moment) return run.started_ms <= *moment;
        return !run.is_current() && (each.runs.empty() || run.id < each.runs.front().id);  // ids sort by time
      });
      if (!last.empty()) runs[cell_identity(each.cell.benchmark, each.cell.keys)] = std::move(last);
    }
  });
  return runs;
}

RunsByCell earlier_runs(const Store& store, const std::string& earlier) {
  if (earlier != "previous" && Store::exists(earlier)) return runs_of_folder(Store(earlier), store);
  const std::optional<int64_t> moment = parse_date(earlier, DateRule::local_end);
  if (earlier != "previous" && !moment) {
    fail("--against: '{}' is no results folder and no date; write previous, a folder, or a date such as 2026-01-31",
         earlier);
  }
  RunsByCell runs = runs_before(store, moment);
  if (runs.empty() && moment) fail("--against: no cell had a run by {}; choose a later date", earlier);
  if (runs.empty()) fail("--against previous: no cell has been measured twice; name a results folder to compare with");
  return runs;
}

void normalise_with_current(Normaliser& normaliser, std::vector<Run>& runs) {
  for (Run& run : runs) {
    run.state.current = true;
    normaliser.apply(run);
  }
}

CellRuns in_period(CellRuns cell, const std::string& key, const std::string& period) {
  cell.cell.keys.set(key, period);
  cell.cell.rounds = 1;
  cell.retried.clear();
  // Tables take the order of a key's values from that of the cells.
  if (period == now) cell.position += SIZE_MAX / 2;
  for (Run& run : cell.runs) {
    run.cell.set(key, period);
    run.state.paired = false;
  }
  return cell;
}

}  // namespace

Results with_older_runs(const Store& store, Results results) {
  results.for_each_set = [&store, current = results.for_each_set](const auto& set_of, const Results::Visit& visit) {
    RunReader reader = store.run_reader();
    std::optional<Normaliser> normaliser;
    current(set_of, [&](std::vector<CellRuns>& cells) {
      for (CellRuns& each : cells) {
        if (!each.runs.empty() || !each.older.empty()) continue;
        each.older = reader.last_generation(each.cell.benchmark, each.cell.keys, &Run::usable);
        if (each.older.empty()) continue;
        if (!normaliser) normaliser = store.normaliser();
        normalise_with_current(*normaliser, each.older);
      }
      visit(cells);
    });
  };
  return results;
}

Results set_against(const Store& store, Results current, const std::string& earlier) {
  RunsByCell runs = earlier_runs(store, earlier);
  Normaliser normaliser = store.normaliser();
  std::vector<int64_t> times;
  for (auto& [cell, of_cell] : runs) {
    normalise_with_current(normaliser, of_cell);
    for (const Run& run : of_cell) times.push_back(run.started_ms);
  }
  std::string key = "when";
  while (contains(store.axes(), key) || contains(store.output_keys(), key)) key += '_';
  if (Store::exists(earlier)) current.machines.merge(Store(earlier).machines());
  current.period_key = key;
  for (BenchmarkInfo& benchmark : current.benchmarks) {
    benchmark.compare = {key};
    benchmark.baseline = {{key, before}};
    benchmark.notes = {fmt::format("'{}' stands for {} of {}.", before, counted(times.size(), "run"),
                                   iso_dates(std::ranges::min(times), std::ranges::max(times)))};
  }
  current.for_each_set = [key, runs = std::move(runs), of_now = current.for_each_set](const auto& /*set_of*/,
                                                                                      const Results::Visit& visit) {
    of_now(cell_identity, [&](std::vector<CellRuns>& group) {
      for (CellRuns& each : group) {
        std::vector<CellRuns> both;
        if (const auto found = runs.find(cell_identity(each.cell.benchmark, each.cell.keys)); found != runs.end())
          both.push_back(in_period({each.cell, each.position, found->second}, key, before));
        both.push_back(in_period(std::move(each), key, now));
        visit(both);
      }
    });
  };
  return current;
}

}  // namespace furlong
