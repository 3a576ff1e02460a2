#include "gate/warnings.hpp"

#include <set>
#include "analysis/table.hpp"
#include "base/numbers.hpp"
#include "gate/advice.hpp"
#include "gate/gaps.hpp"
#include "model/run_warnings.hpp"

namespace furlong {
namespace {

/// Groups may run on different nodes of one kind, so the hosts count only if one group had several.
std::string unlike_machines(const std::vector<const Keys*>& machines, bool hosts_count) {
  Strings differences;
  for (const char* fact : {"host", "cpu", "cores", "memory", "kernel", "os", "gpu", "gpu_driver", "governor"}) {
    Strings values;
    for (const Keys* machine : machines) add_once(values, machine->get(fact, "unknown"));
    if (values.size() > 1 && (hosts_count || std::string_view(fact) != "host")) {
      differences.push_back(fmt::format("{} ({})", fact, join_some(values, 3)));
    }
  }
  if (differences.empty()) return {};
  return fmt::format(
      "These runs come from machines or set-ups that differ in {}, so only runs of the same round can be compared. To "
      "measure every cell on one machine, run again with --fresh.",
      join(differences, "; "));
}

std::string power_saving(const std::vector<const Keys*>& machines) {
  for (const Keys* machine : machines) {
    const std::string governor = machine->get("governor");
    if ((governor == "powersave" || governor == "conservative") && machine->get("energy_preference") != "performance") {
      return fmt::format(
          "{} ran with the power-saving CPU governor '{}', which makes times vary. Switch with: sudo cpupower "
          "frequency-set -g performance",
          machine->get("host"), governor);
    }
  }
  return {};
}

/// Whether all that is judged of it is an exact count, which the machine cannot move.
bool is_beyond_noise(const CellResult& cell) {
  bool has_count = false;
  for (const Sample* sample : cell.samples) {
    if (sample->metric->judged && (!sample->metric->exact || sample->spread > 0)) return false;
    has_count |= sample->metric->judged;
  }
  return has_count;
}

/// What the rows of a report's tables give cause to say.
struct TableFindings {
  bool as_logged = false;
  bool without_spreads = false;
  bool paired = false;
  bool has_older = false;
  bool has_unfinished = false;
  bool has_unclear_change = false;
  size_t short_of_rounds = 0;
  size_t undecided = 0;
  Strings undirected;
  Strings mean_warnings;
  std::vector<const Comparison*> changes;
  bool lacks_compare = false;  ///< Rounds were made, and the variants were not in the same ones.

  void note(const std::string& label, const Judgement& judgement, bool settled, size_t comparison_count) {
    paired = true;
    if (!settled && has_too_few_rounds(judgement, comparison_count)) {
      ++short_of_rounds;
    } else if (!settled) {
      ++undecided;
    }
    if (std::string warning = mean_warning(label, judgement); !warning.empty()) {
      mean_warnings.push_back(std::move(warning));
    }
  }

  std::string advice;

  void look_at(const Table& table, const TableRow& row, size_t comparison_count) {
    const size_t undecided_before = undecided;
    look_at_verdicts(table, row, comparison_count);
    if (undecided == undecided_before || !advice.empty()) return;
    const auto entry = std::ranges::find_if(row.entries, [](const Entry& each) { return each.sample != nullptr; });
    if (entry != row.entries.end()) advice = measure_advice(*entry->sample);
  }

  void look_at_verdicts(const Table& table, const TableRow& row, size_t comparison_count) {
    const Lead& lead = row.lead;
    if (lead.evidence) note(table.keys.with(row.keys).text(), *lead.evidence, lead.settled, comparison_count);
    as_logged |= !lead.paired && lead.kind != Lead::Kind::none && lead.kind != Lead::Kind::sole;
    without_spreads |= !lead.paired && lead.kind == Lead::Kind::leader;
    for (const Entry& entry : row.entries) {
      has_older |= entry.older != nullptr;
      has_unfinished |= entry.unfinished != nullptr;
      if (!entry.value()) continue;
      const Metric& metric = *entry.sample->metric;
      if (metric.better == Better::neither && table.metric != nullptr && table.columns.size() > 1) {
        add_once(undirected, metric.name);
      }
      const Comparison* change = entry.sample->change;
      if (change == nullptr) continue;
      changes.push_back(change);
      lacks_compare |=
          change->variant->cell->stored->rounds != 1 && change->variant->cell->group != change->baseline->cell->group;
      as_logged |= !change->paired && metric.judged;
      has_unclear_change |= !change->paired && !is_clear(*change);
      if (change->paired) {
        note(comparison_label(*change), change->judgement, change->judgement.verdict != Verdict::inconclusive,
             comparison_count);
      }
    }
  }
};

/// A key that has several values in one cell names its tests, which would be averaged without it.
std::string advice_on_parting_keys(const Report& report, Strings keys) {
  for (const CellResult* cell : report.cells) {
    std::erase_if(keys, [&](const std::string& key) {
      std::set<std::string> values;
      for (const Sample* sample : cell->samples) {
        if (const std::string* value = sample->output_keys.find(key)) values.insert(*value);
      }
      return values.size() > 1;
    });
  }
  if (keys.empty()) return {};
  return fmt::format(" Leave out what differs, as in 'read: {{use: READER, ignore: [{}]}}'.", join(keys));
}

}  // namespace

Strings machine_warnings(const Results& results, const std::vector<const CellResult*>& cells) {
  std::set<const Keys*> seen;
  std::vector<const Keys*> machines;
  std::vector<const Keys*> meant_alike;
  std::unordered_map<const GroupResult*, std::string_view> hosts;
  bool hosts_count = false;
  double load = 0;
  double cores = 0;
  size_t looks = 0;
  int64_t swapped = 0;
  bool is_all_exact = !cells.empty();
  for (const CellResult* cell : cells) {
    is_all_exact &= is_beyond_noise(*cell);
    for (const Run* run : cell->runs) {
      const auto machine = results.machines.find(run->machine);
      if (machine == results.machines.end()) continue;
      const bool is_chosen = cell->stored->keys.has("host") || machine->second.get("inside").starts_with("ssh ");
      if (!is_chosen) {
        const std::string_view first_host = hosts.try_emplace(cell->group, run->host).first->second;
        hosts_count |= first_host != run->host;
      }
      if (seen.insert(&machine->second).second) {
        machines.push_back(&machine->second);
        if (!is_chosen) meant_alike.push_back(&machine->second);
      }
      if (!run->load.other_cores) continue;
      ++looks;
      load += *run->load.other_cores;
      cores += parse_double(machine->second.get("cores")).value_or(1);
      swapped += run->load.swapped_pages.value_or(0);
    }
  }
  if (is_all_exact) return {};
  Strings warnings{unlike_machines(meant_alike, hosts_count), power_saving(machines)};
  if (std::ranges::any_of(machines, [](const Keys* machine) { return machine->has("jobs"); })) {
    warnings.emplace_back(
        "Groups ran side by side (-j). Each group had its own cores, but all shared the caches, memory and disks. To "
        "measure each group alone, run again with --fresh and without -j.");
  }
  if (looks > 0 && load >= std::max(0.5 * static_cast<double>(looks), 0.2 * cores)) {
    warnings.push_back(fmt::format(
        "The machine was busy: other processes kept {:.1f} of its {:.0f} cores at work, which adds noise. Unless they "
        "are the benchmark's own server or container, stop those processes and run again with --fresh.",
        load / static_cast<double>(looks), cores / static_cast<double>(looks)));
  }
  if (swapped >= 256) {
    warnings.push_back(
        fmt::format("The machine was swapping ({} pages), so times include waiting for the disk. Free some memory "
                    "and run again with --fresh.",
                    swapped));
  }
  std::erase(warnings, "");
  return warnings;
}

Strings output_warnings(const std::vector<const CellResult*>& cells) {
  RunWarnings warnings;
  for (const CellResult* cell : cells) {
    for (const Run* run : cell->runs) warnings.add(*run);
  }
  return warnings.all();
}

Strings reading_warnings(const std::vector<const CellResult*>& cells) {
  Strings warnings;
  for (const CellResult* cell : cells) {
    for (const Run* run : cell->runs) {
      if (!run->state.caveat.empty()) add_once(warnings, run->state.caveat);
    }
  }
  return warnings;
}

std::string mean_warning(const std::string& label, const Judgement& judgement) {
  if (!judgement.mean_ratio) return {};
  return fmt::format(
      "{}: the typical run is {}, but the means differ by {:+.1f}%, so some runs stall. Compare the maxima, and "
      "look at the slow runs with 'furlong export'.",
      label, judgement.verdict == Verdict::same ? "the same" : verdict_name(judgement.verdict),
      (*judgement.mean_ratio - 1) * 100);
}

std::string baseline_warning(const std::vector<const Comparison*>& comparisons) {
  const auto found = std::ranges::find_if(comparisons, &Comparison::is_one_of_several);
  if (found == comparisons.end()) return {};
  const Strings& by = *(*found)->by;
  return fmt::format(
      "The baseline names several variants, and {} is compared with the first of them, {}. To choose, give the "
      "baseline a value for each of: {}.",
      (*found)->variant->keys().only(by).text(), (*found)->baseline->keys().only(by).text(), join(by));
}

bool has_too_few_rounds(const Judgement& judgement, size_t comparison_count) {
  return judgement.verdict == Verdict::inconclusive && std::cmp_less(judgement.rounds, rounds_needed(comparison_count));
}

std::string few_rounds_warning(size_t comparisons, size_t comparison_count) {
  return fmt::format(
      "Too few rounds for {}: among {}, proving a change takes at least {} rounds, or {} if the sides never overlap. "
      "Run with --rounds auto, and enough --max-rounds and --budget.",
      counted(comparisons, "comparison"), comparison_count, rounds_needed(comparison_count),
      rounds_to_separate(comparison_count));
}

std::string comparison_label(const Comparison& comparison) {
  const Sample& variant = *comparison.variant;
  const Keys shared = variant.keys().without(*comparison.by).without({benchmark_key, metric_key});
  return fmt::format("{} {}: {} against {}", cell_label(variant.cell->stored->benchmark, shared), variant.metric->name,
                     join(variant.keys().only(*comparison.by).values(), " "),
                     join(comparison.baseline->keys().only(*comparison.by).values(), " "));
}

namespace {

std::string way_to_verdicts(const Report& report, const TableFindings& found) {
  if (!report.analysis->results().period_key.empty())
    return "For verdicts, run both builds as variants of one campaign.";
  return found.lacks_compare ? "For verdicts, name the axis under 'compare'." : "For verdicts, use 'rounds: auto'.";
}

/// An output key that follows the columns, such as a command line, gives every variant a row of its own.
Strings keys_that_part_rivals(const Table& table) {
  std::set<size_t> columns;
  Strings keys;
  for (const TableRow& row : table.rows) {
    const auto is_filled = [](const Entry& entry) { return entry.cell != nullptr; };
    const auto entry = std::ranges::find_if(row.entries, is_filled);
    if (std::ranges::count_if(row.entries, is_filled) != 1 || entry->sample == nullptr) return {};
    columns.insert(static_cast<size_t>(entry - row.entries.begin()));
    for (const std::string& key : entry->sample->output_keys.only(table.row_keys).names()) add_once(keys, key);
  }
  return columns.size() > 1 && !contains(table.column_keys, metric_key) ? keys : Strings{};
}

}  // namespace

void add_notes(Report& report, const Selection& selection) {
  const size_t comparison_count = report.analysis->comparison_count();
  TableFindings found;
  Strings parting_keys;
  for (const Table& table : report.tables) {
    for (const std::string& key : keys_that_part_rivals(table)) add_once(parting_keys, key);
    for (const TableRow& row : table.rows) found.look_at(table, row, comparison_count);
  }
  Strings promoted;
  size_t waiting = 0;
  for (const CellResult* cell : report.cells) {
    waiting += cell->runs.empty() ? 1 : 0;
    for (const Run* run : cell->runs) {
      for (const std::string& fact : run->promoted) add_once(promoted, fact);
    }
  }
  const auto add = [](Strings& list, bool wanted, std::string text) {
    if (wanted) list.push_back(std::move(text));
  };
  report.notes = report.analysis->results().notes();
  add(report.notes, found.paired,
      std::string(
          "Values are medians. Changes, with their 95% intervals, and verdicts come from shuffled, paired rounds.") +
          (found.changes.empty() ? "" : " A variant's value is the baseline's with its change applied."));
  add(report.notes, found.as_logged,
      std::string("As logged: these runs were not paired, so they get no verdict, and what the machine did between "
                  "them counts as a difference. ") +
          (found.without_spreads ? "Without spreads there is no trophy. " : "") +
          (found.has_unclear_change ? "A change marked ? is within the threshold or the spreads, or has no spreads. "
                                    : "") +
          way_to_verdicts(report, found));
  const auto keeps_tests_apart = [](const Table& table) {
    return table.columns.size() > 1 && !table.has_rivals && !contains(table.column_keys, metric_key);
  };
  add(report.notes, std::ranges::any_of(report.tables, keeps_tests_apart),
      "The columns are keys from the output, so they do not compete unless --compete names them.");
  add(report.notes, !found.undirected.empty(),
      fmt::format("It is not known whether more or less {} is better, so nothing wins. Set 'better' under 'metrics'. "
                  "The next run or import applies that to the stored runs.",
                  join(found.undirected, " or ")));
  add(report.notes, found.has_unfinished,
      "A value in brackets beside a failure was printed before the run failed. It enters no mean and no verdict, "
      "and wins no row. The summary counts it if the run died before its last row.");
  add(report.notes, !promoted.empty(),
      fmt::format("Rows of one log differ in {}, which became a key so that they are not averaged.",
                  join(promoted, " and ")));
  add(report.notes, waiting > 0,
      fmt::format(
          "{} not run yet.{}", counted(waiting, "cell") + (waiting == 1 ? " has" : " have"),
          found.has_older ? " A value that is marked as older is out of date, and is compared with nothing." : ""));
  add(report.notes, report.tables.empty() && report.failures.empty() && waiting == 0 && !selection.empty(),
      "No result matches the selection.");
  add(report.notes, found.undecided > 0,
      fmt::format(
          "{} undecided. More rounds (--max-rounds), a larger --threshold or a quieter machine would settle it.",
          counted(found.undecided, "comparison") + (found.undecided == 1 ? " is" : " are")) +
          found.advice);

  if (const std::optional<Gap> kept = kept_gap(report.cells)) report.notes.push_back(kept->message);
  for (const std::optional<Gap>& gap : {retries_gap(report.cells), imports_gap(report.cells)}) {
    if (gap) report.warnings.push_back(gap->message);
  }
  add(report.warnings, found.short_of_rounds > 0, few_rounds_warning(found.short_of_rounds, comparison_count));
  add(report.warnings, !parting_keys.empty(),
      fmt::format("No two variants printed the same {}, so they never meet in a row.{}", join(parting_keys, " and "),
                  advice_on_parting_keys(report, parting_keys)));
  const std::string of_baseline = baseline_warning(found.changes);
  add(report.warnings, !of_baseline.empty(), of_baseline);
  constexpr size_t most_listed = 5;
  for (size_t i = 0; i < std::min(most_listed, found.mean_warnings.size()); ++i) {
    report.warnings.push_back(found.mean_warnings[i]);
  }
  add(report.warnings, found.mean_warnings.size() > most_listed,
      fmt::format("The means disagree with {} more verdicts.", found.mean_warnings.size() - most_listed));
  for (std::string& warning : output_warnings(report.cells)) report.warnings.push_back(std::move(warning));
  for (std::string& warning : reading_warnings(report.cells)) report.warnings.push_back(std::move(warning));
  for (std::string& warning : machine_warnings(report.analysis->results(), report.cells)) {
    report.warnings.push_back(std::move(warning));
  }
}

}  // namespace furlong
