#include "gate/gaps.hpp"

#include <set>

namespace furlong {
namespace {

constexpr size_t most_named = 3;

/// Each label once, in the order of first use, for lists of any length.
class LabelList {
 public:
  void add(const std::string& label) {
    if (seen_.insert(label).second) labels.push_back(label);
  }

  Strings labels;

 private:
  std::set<std::string> seen_;
};

std::string row_label(const Sample& sample) {
  const std::string& benchmark = sample.cell->stored->benchmark;
  return fmt::format("{} {}", cell_label(benchmark, sample.output_keys), sample.metric->name);
}

/// A benchmark stands for all its variants, and a group for all of its own.
Strings brief_labels(const Analysis& analysis, const Cells& variants) {
  const std::set<const CellResult*> named(variants.begin(), variants.end());
  std::set<const BenchmarkInfo*> partial_benchmarks;
  std::set<const GroupResult*> partial_groups;
  for (const CellResult& cell : analysis.cells()) {
    if (named.contains(&cell) || is_baseline_cell(analysis, cell)) continue;
    partial_benchmarks.insert(cell.definition);
    partial_groups.insert(cell.group);
  }
  LabelList list;
  for (const CellResult* cell : variants) {
    Keys keys = cell->stored->keys;
    if (!partial_groups.contains(cell->group)) keys = keys.without(cell->definition->compare);
    if (!partial_benchmarks.contains(cell->definition)) keys = {};
    list.add(cell_label(cell->stored->benchmark, keys));
  }
  return list.labels;
}

}  // namespace

bool is_baseline_cell(const Analysis& analysis, const CellResult& cell) {
  const Keys& wanted = analysis.baseline(*cell.definition);
  return !wanted.empty() && cell.keys().includes(wanted);
}

bool is_selected(const CellResult& cell, const Selection& selection) {
  if (selection.empty()) return true;
  if (!selection.keeps_cell(cell.stored->benchmark, cell.stored->keys)) return false;
  return cell.samples.empty() || std::ranges::any_of(cell.samples, [&](const Sample* sample) {
           return selection.keeps(sample->description());
         });
}

std::optional<Gap> excluded_gap(const Analysis& analysis, const Selection& selection) {
  if (selection.empty()) return std::nullopt;
  Cells whole;
  LabelList parts;
  for (const CellResult& cell : analysis.cells()) {
    if (is_baseline_cell(analysis, cell)) continue;
    if (!is_selected(cell, selection)) {
      whole.push_back(&cell);
      continue;
    }
    for (const Sample* sample : cell.samples) {
      if (!sample->metric->judged || sample->is_baseline || selection.keeps(sample->description())) continue;
      const std::string& metric = sample->metric->name;
      parts.add(selection.keeps_metric(metric) ? row_label(*sample) : fmt::format("{}={}", metric_key, metric));
    }
  }
  Strings about = brief_labels(analysis, whole);
  about.insert(about.end(), parts.labels.begin(), parts.labels.end());
  if (about.empty()) return std::nullopt;
  return Gap{Gap::Kind::excluded, about, fmt::format("Left out by --only or --except: {}.", join_some(about, 6))};
}

std::optional<Gap> direction_gap(const Cells& variants, const Selection& selection) {
  LabelList list;
  for (const CellResult* cell : variants) {
    for (const Sample* sample : cell->samples) {
      if (sample->value && cell->definition->metrics.lacks_direction(*sample->metric) &&
          selection.keeps(sample->description())) {
        list.add(sample->metric->name);
      }
    }
  }
  if (list.labels.empty()) return std::nullopt;
  return Gap{
      Gap::Kind::no_direction, list.labels,
      fmt::format("Not judged, as it is not known whether more or less is better: {}. Set 'better' under "
                  "'metrics' to higher, lower or neither. The next run or import applies that to the stored runs.",
                  join_some(list.labels, 6))};
}

std::optional<Gap> new_rows_gap(const Cells& variants, const Selection& selection) {
  LabelList list;
  for (const CellResult* cell : variants) {
    for (const Sample* sample : cell->samples) {
      const bool is_alone = sample->value && sample->change == nullptr && !sample->is_baseline;
      if (is_alone && sample->metric->judged && selection.keeps(sample->description())) list.add(row_label(*sample));
    }
  }
  if (list.labels.empty()) return std::nullopt;
  return Gap{Gap::Kind::new_rows, list.labels,
             fmt::format("Not judged, as the baseline has no such result: {}.", join_some(list.labels, most_named))};
}

std::optional<Gap> retries_gap(const Cells& cells) {
  Strings about;
  Strings details;
  size_t runs = 0;
  for (const CellResult* cell : cells) {
    if (cell->retried.empty()) continue;
    Strings statuses;
    for (const RetriedRuns* retried : cell->retried) {
      runs += retried->count;
      statuses.push_back(fmt::format("{} {}", retried->count, retried->status));
    }
    about.push_back(cell->label());
    details.push_back(fmt::format("{} ({})", cell->label(), join(statuses)));
  }
  if (about.empty()) return std::nullopt;
  return Gap{Gap::Kind::retried, about,
             fmt::format("Retries took the place of {}: {}. 'furlong logs --all --failed' shows why.",
                         counted(runs, "failed run"), join_some(details, most_named))};
}

std::optional<Gap> kept_gap(const Cells& cells) {
  LabelList about;
  LabelList reasons;
  size_t runs = 0;
  for (const CellResult* cell : cells) {
    for (const Run* run : cell->runs) {
      if (run->kept_despite.empty()) continue;
      ++runs;
      about.add(cell->label());
      reasons.add(run->kept_despite);
    }
  }
  if (runs == 0) return std::nullopt;
  return Gap{Gap::Kind::kept, about.labels,
             fmt::format("'furlong keep' declared {} current, although {}.", counted(runs, "run"),
                         join_some(reasons.labels, most_named))};
}

std::optional<Gap> imports_gap(const Cells& cells) {
  Strings about;
  size_t runs = 0;
  for (const CellResult* cell : cells) {
    if (cell->unused_imports == 0) continue;
    runs += cell->unused_imports;
    about.push_back(cell->label());
  }
  if (about.empty()) return std::nullopt;
  return Gap{Gap::Kind::imports_unused, about,
             fmt::format("Left out: {} of {}, where there are measured runs too. To see them, import the logs into "
                         "another folder with -o.",
                         counted(runs, "imported run"), join_some(about, most_named))};
}

}  // namespace furlong
