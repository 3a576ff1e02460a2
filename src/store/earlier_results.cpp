#include "store/earlier_results.hpp"

#include <set>

#include "base/dates.hpp"

namespace furlong {
namespace {

const std::string before = "before";
const std::string now = "now";

/// By cell, the id of its first current run. Ids sort by time.
std::unordered_map<std::string, std::string> first_runs(const Results& current) {
  std::unordered_map<std::string, std::string> firsts;
  for (const Run& run : current.runs) firsts.try_emplace(cell_identity(run.benchmark, run.cell), run.id);
  return firsts;
}

using WantedRun = std::function<bool(const Run&)>;

std::vector<Run> last_runs_of(const Store& store, const std::vector<StoredCell>& cells, const WantedRun& wanted) {
  std::vector<Run> runs;
  RunReader reader = store.run_reader();
  for (const StoredCell& cell : cells) {
    std::ranges::move(reader.last_generation(cell.benchmark, cell.keys, wanted), std::back_inserter(runs));
  }
  return runs;
}

/// A lone benchmark is named after its file, so it is the same one whatever its name.
std::vector<Run> runs_of_folder(const Path& folder, const Results& current) {
  Results other = Store(folder).load();
  std::set<std::string> cells;
  std::set<std::string> benchmarks;
  std::set<std::string> other_benchmarks;
  for (const StoredCell& cell : current.cells) {
    cells.insert(cell_identity(cell.benchmark, cell.keys));
    benchmarks.insert(cell.benchmark);
  }
  for (const StoredCell& cell : other.cells) other_benchmarks.insert(cell.benchmark);
  if (benchmarks.size() == 1 && other_benchmarks.size() == 1) {
    for (Run& run : other.runs) run.benchmark = *benchmarks.begin();
  }
  std::erase_if(other.runs, [&](const Run& run) { return !cells.contains(cell_identity(run.benchmark, run.cell)); });
  if (other.runs.empty()) {
    fail("--against: no cell of {} is among these results, whose axes are: {}; name a folder of the same campaign",
         short_path(folder), join(current.axes()));
  }
  return std::move(other.runs);
}

std::vector<Run> earlier_runs(const Store& store, const Results& current, const std::string& earlier) {
  std::vector<Run> runs;
  if (earlier == "previous") {
    const auto firsts = first_runs(current);
    runs = last_runs_of(store, current.cells, [&](const Run& run) {
      const auto first = firsts.find(cell_identity(run.benchmark, run.cell));
      return !run.is_current() && (first == firsts.end() || run.id < first->second);
    });
    if (runs.empty())
      fail("--against previous: no cell has been measured twice; name a results folder to compare with");
  } else if (Store::exists(earlier)) {
    runs = runs_of_folder(earlier, current);
  } else if (const std::optional<int64_t> moment = parse_date(earlier, DateRule::local_end)) {
    runs = last_runs_of(store, current.cells, [&](const Run& run) { return run.started_ms <= *moment; });
    if (runs.empty()) fail("--against: no cell had a run by {}; choose a later date", earlier);
  } else {
    fail("--against: '{}' is no results folder and no date; write previous, a folder, or a date such as 2026-01-31",
         earlier);
  }
  return runs;
}

void normalise_with_current(const Store& store, std::vector<Run>& runs) {
  Normaliser normaliser = store.normaliser();
  for (Run& run : runs) {
    run.state.current = true;
    run.state.normalised = false;
    normaliser.apply(run);
  }
}

std::string period_of(const std::vector<Run>& runs) {
  const auto [first, last] = std::ranges::minmax_element(runs, {}, &Run::started_ms);
  return iso_dates(first->started_ms, last->started_ms);
}

}  // namespace

std::vector<Run> older_runs(const Store& store, const Results& current) {
  const auto firsts = first_runs(current);
  std::vector<StoredCell> waiting;
  std::ranges::copy_if(current.cells, std::back_inserter(waiting), [&](const StoredCell& cell) {
    return !firsts.contains(cell_identity(cell.benchmark, cell.keys));
  });
  std::vector<Run> runs = last_runs_of(store, waiting, &Run::usable);
  if (!runs.empty()) normalise_with_current(store, runs);
  return runs;
}

Results set_against(const Store& store, Results current, const std::string& earlier) {
  std::vector<Run> runs = earlier_runs(store, current, earlier);
  normalise_with_current(store, runs);
  std::string key = "when";
  while (contains(current.axes(), key) || contains(current.output_keys(), key)) key += '_';
  const std::string note =
      fmt::format("'{}' stands for {} of {}.", before, counted(runs.size(), "run"), period_of(runs));

  Results both{std::move(current.benchmarks), {}, {}, std::move(current.machines)};
  if (Store::exists(earlier)) both.machines.merge(Store(earlier).machines());
  both.period_key = key;
  for (BenchmarkInfo& benchmark : both.benchmarks) {
    benchmark.compare = {key};
    benchmark.baseline = {{key, before}};
    benchmark.notes = {note};
  }
  std::set<std::string> with_earlier_runs;
  for (const Run& run : runs) with_earlier_runs.insert(cell_identity(run.benchmark, run.cell));
  // Tables take the order of a key's values from that of the cells.
  for (const std::string& period : {before, now}) {
    for (StoredCell cell : current.cells) {
      if (period == before && !with_earlier_runs.contains(cell_identity(cell.benchmark, cell.keys))) continue;
      cell.keys.set(key, period);
      cell.rounds = 1;
      both.cells.push_back(std::move(cell));
    }
    for (Run& run : period == before ? runs : current.runs) {
      run.cell.set(key, period);
      run.state.paired = false;
      both.runs.push_back(std::move(run));
    }
  }
  return both;
}

}  // namespace furlong
