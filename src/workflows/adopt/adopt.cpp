#include "workflows/adopt/adopt.hpp"

#include "executor/cell_inputs.hpp"
#include "extract/log/run_files.hpp"
#include "model/layout.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

struct OpenCell {
  const Cell* cell;
  const std::string* fingerprint;
  const std::vector<Run>* runs;
  const PlannedGroup* group;
  size_t variant;
  std::map<int, std::vector<const LogFile*>> logs{};  ///< By round.
};

/// The keys that the name of a cell's log can give. A name may hold a value's name or its text.
std::vector<Keys> keys_of_its_log(const Cell& cell, const Strings& names, const Keys& defaults) {
  std::vector<Keys> all{{}};
  for (const std::string& name : names) {
    const std::optional<size_t> axis = cell.benchmark().axis_index(name);
    Strings spellings;
    if (name == benchmark_key) {
      spellings = {cell.benchmark().name};
    } else if (const AxisValue* value = axis ? cell.values()[*axis] : nullptr) {
      spellings = {value->name};
      add_once(spellings, without_shard(value->name));
      if (value->files.empty()) add_once(spellings, value->text);
      if (!value->files.empty()) add_once(spellings, value->files.front().stem().string());
    } else if (defaults.has(name)) {
      spellings = {defaults.get(name)};
    } else {
      continue;
    }
    for (const Keys& so_far : std::exchange(all, {})) {
      for (const std::string& spelling : spellings) all.push_back(so_far.with({{name, spelling}}));
    }
  }
  return all;
}

class Adopter {
 public:
  Adopter(const ImportRequest& request, const BuiltPlan& built)
      : request_(request),
        plan_(built.plan),
        store_(built.store),
        observer_(observer_of(built)),
        names_(request.keys.names()) {
    if (request.name_pattern.empty()) return;
    const NamePattern pattern(request.name_pattern, Place::named("--name"));
    for (const std::string& name : pattern.names()) add_once(names_, name);
    std::erase(names_, "round");
    defaults_ = pattern.defaults();
  }

  Adoption adopt_all(const std::vector<PlannedGroup>& groups) {
    for (const PlannedGroup& entry : groups) {
      for (size_t i = 0; i < entry.group->size(); ++i)
        add_cell({&(*entry.group)[i], &entry.fingerprints[i], &entry.runs[i], &entry, i});
    }
    const std::vector<LogFile> logs = find_logs(request_, result_.logs.unmatched);
    for (const LogFile& log : logs) find_cell(log);
    store_.add(invocation_);
    for (const OpenCell& cell : cells_) {
      result_.logs.stopped = interrupt_signal() != 0;
      if (result_.logs.stopped) break;
      if (plan_.selects(*cell.cell)) adopt_for(cell);
    }
    store_.commit_to_disk();
    return std::move(result_);
  }

 private:
  void add_cell(OpenCell cell) {
    for (const Keys& keys : keys_of_its_log(*cell.cell, names_, defaults_))
      by_keys_[keys.identity()].push_back(cells_.size());
    cells_.push_back(std::move(cell));
  }

  void find_cell(const LogFile& log) {
    const auto found = by_keys_.find(log.keys.only(names_).identity());
    if (found == by_keys_.end()) {
      result_.without_cell.push_back(log.relative);
      return;
    }
    std::vector<size_t> selected = found->second;
    std::erase_if(selected, [&](size_t index) { return !plan_.selects(*cells_[index].cell); });
    if (selected.size() > 1) {
      result_.ambiguous.push_back(
          fmt::format("{} could be of {} or of {}; tell them apart with --name, --set or --only", log.relative,
                      cells_[selected[0]].cell->label(), cells_[selected[1]].cell->label()));
    } else if (!selected.empty()) {
      const auto round = static_cast<int>(parse_integer(log.keys.get("round", "1")).value_or(1));
      cells_[selected.front()].logs[round].push_back(&log);
    }
  }

  void adopt_for(const OpenCell& cell) {
    const bool is_measured = std::ranges::any_of(*cell.runs, [](const Run& run) { return run.adopted_from.empty(); });
    bool has_run = !cell.runs->empty();
    for (const auto& [round, logs] : cell.logs) {
      if (is_measured) {
        result_.measured.push_back(logs.front()->relative);
      } else if (logs.size() > 1) {
        result_.ambiguous.push_back(
            fmt::format("{} and {} are both of {}; name one, or mark repeats with {{round}} in --name",
                        logs[0]->relative, logs[1]->relative, cell.cell->label()));
      } else {
        adopt(*logs.front(), cell, round);
        has_run = true;
      }
    }
    if (!has_run) result_.without_log.push_back(cell.cell->label());
  }

  void adopt(const LogFile& log, const OpenCell& cell, int round) {
    const Benchmark& benchmark = cell.cell->benchmark();
    if (benchmark.reader_config->readers.empty()) {
      fail("'{}' has no 'read', so a log cannot stand for one of its runs; add a reader", benchmark.name);
    }
    const auto earlier = std::ranges::find(*cell.runs, round, &Run::round);
    if (earlier != cell.runs->end() && have_same_bytes(copy_of(*earlier), log.path)) {
      ++result_.logs.unchanged;
      return;
    }
    Run run;
    run.id = new_id();
    run.benchmark = benchmark.name;
    run.cell = cell.cell->keys();
    run.fingerprint = *cell.fingerprint;
    run.invocation = invocation_.id;
    run.round = round;
    run.started_ms = modified_ms(log.path);
    run.adopted_from = log.path;
    read_output(run, *benchmark.reader_config, {{Log(log.path.filename(), log.path)}});
    if (earlier != cell.runs->end() && is_older(run, earlier->started_ms, earlier->log_states_date)) {
      result_.logs.older.push_back(short_path(log.path));
      return;
    }
    if (earlier != cell.runs->end()) store_.set_aside(earlier->id, invocation_.id);
    run.logs = {layout::run_logs(run.benchmark, run.cell, round, run.id), 1};
    make_folders(copy_of(run).parent_path());
    std::filesystem::copy_file(log.path, copy_of(run));
    const GroupPlan group = plan_.group_plan(*cell.group->group, cell.group->fingerprints);
    run.observation = inputs_by_name(group, group.variants[cell.variant], observer_, plan_.probes());
    store_.add(run);
    ++result_.logs.statuses[run.status];
    result_.logs.warnings.add(run);
    for (const std::string& fact : run.promoted) add_once(result_.logs.promoted, fact);
    if (benchmark.policy.is_paired() && !benchmark.compare.empty()) {
      add_once(result_.warnings, fmt::format("'{}' asks for paired rounds, and adopted logs are not paired; 'furlong "
                                             "run' will make the rounds, unless it has --fill or --rounds 1",
                                             benchmark.name));
    }
  }

  [[nodiscard]] Path copy_of(const Run& run) const {
    return store_.folder() / run.logs.folder / run_file::standard_output;
  }

  const ImportRequest& request_;
  Plan& plan_;
  StoreWriter& store_;
  Observer observer_;
  Strings names_;  ///< The keys that a log can have.
  Keys defaults_;
  Invocation invocation_;
  std::vector<OpenCell> cells_;
  std::unordered_map<std::string, std::vector<size_t>> by_keys_;
  Adoption result_;
};

}  // namespace

Adoption adopt_logs(const ImportRequest& request, const BuiltPlan& built) {
  const AppliedPlan applied = apply_plan(built);
  tell_all_news(built, applied);
  Adoption adoption = Adopter(request, built).adopt_all(applied.groups);
  for (const std::string& failure : built.plan.probes().failures()) {
    adoption.warnings.push_back(
        failure + "\nonce the wrapper can be used, 'furlong keep' ties the adopted runs to the program behind it");
  }
  return adoption;
}

}  // namespace furlong
