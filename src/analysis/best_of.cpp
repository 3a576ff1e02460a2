#include "analysis/best_of.hpp"

#include "analysis/table.hpp"

namespace furlong {
namespace {

/// The selected samples of one cell that have one value of each key.
struct Candidate {
  const CellSummary* cell;
  Keys values;
  std::vector<const Sample*> samples{};
  std::map<std::string, const Sample*> rows{};  ///< Those of the metric that decides.

  /// Higher is better. A zero outweighs all other rows, as it does in a geometric mean. Negative values have no such
  /// mean, and take the plain one.
  [[nodiscard]] std::pair<double, double> merit(bool has_negatives) const {
    std::pair<double, double> total;
    for (const auto& [row, sample] : rows) {
      const double value = sample->value.value_or(0);
      const double sign = sample->metric->better == Better::higher ? 1 : -1;
      if (!has_negatives && value == 0) {
        total.first -= sign;
      } else {
        total.second += sign * (has_negatives ? value : std::log(value));
      }
    }
    return total;
  }
  /// The same rows, as they were before its final rounds.
  [[nodiscard]] Candidate in_trials() const {
    Candidate before{cell, values, {}, rows};
    for (auto& [row, sample] : before.rows) {
      for (const Sample& older : cell->details().older) {
        if (older.metric == sample->metric && older.output_keys == sample->output_keys) sample = &older;
      }
    }
    return before;
  }
  [[nodiscard]] bool is_finalist() const { return std::ranges::any_of(cell->runs, &RunSummary::is_final); }
  [[nodiscard]] bool keeps_limits() const {
    return std::ranges::all_of(cell->samples, [&](const Sample& sample) {
      return !sample.value || !values.includes(sample.output_keys.only(values.names())) ||
             std::ranges::all_of(sample.metric->limits,
                                 [&](const Limit& limit) { return limit.allows(*sample.value, sample.metric->unit); });
    });
  }
};

class Chooser {
 public:
  Chooser(const Analysis& analysis, const Strings& keys, const Selection& selection)
      : keys_(keys), selection_(selection) {
    Sets<const CellSummary*> variants;
    for (const CellSummary& cell : analysis.cells()) {
      if (!cell.runs.empty() && selection.keeps_cell(cell.benchmark(), cell.axes))
        variants.add(cell_identity(cell.benchmark(), cell.axes.without(keys)), &cell);
    }
    for (const std::vector<const CellSummary*>& cells : variants.all) choose_among(cells);
  }

  struct Choice {
    Keys values;
    std::set<std::string> rows;  ///< The output keys of what is selected.
    size_t position;             ///< That of the first among its siblings.
    std::string fault{};  ///< The status that it gets if it has values, and only stands for a variant without a choice.
  };
  std::unordered_map<std::string, Choice> choices;  ///< By cell.
  std::map<std::string, const Metric*> metrics;     ///< By benchmark, the one that decides.

 private:
  /// It is the first that is judged, in the campaign's order. One with a limit is a condition, and comes last.
  const Metric* metric_of(const CellSummary& cell, std::span<const Candidate> candidates) {
    const Metric*& metric = metrics[cell.benchmark()];
    if (metric != nullptr) return metric;
    const Metrics& all = cell.definition->metrics;
    const auto place = [&](const Metric& each) { return std::pair(!each.limits.empty(), all.position(each.name)); };
    for (const Candidate& candidate : candidates) {
      for (const Sample* sample : candidate.samples) {
        const Metric& own = *sample->metric;
        if ((own.judged || selection_.asks_for(metric_key)) && own.better != Better::neither &&
            (metric == nullptr || place(own) < place(*metric)))
          metric = &own;
      }
    }
    if (metric == nullptr && !candidates.empty()) {
      fail("--best-of: '{}' has no metric of which more or less is known to be better; set 'better' under 'metrics'",
           cell.benchmark());
    }
    return metric;
  }

  [[nodiscard]] std::vector<Candidate> candidates_in(const std::vector<const CellSummary*>& cells) const {
    std::vector<Candidate> all;
    for (const CellSummary* cell : cells) {
      Sets<const Sample*> sets;
      for (const Sample& sample : cell->samples) {
        if (sample.value && is_shown(sample, selection_)) sets.add(sample.output_keys.only(keys_).identity(), &sample);
      }
      for (std::vector<const Sample*>& set : sets.all) all.push_back({cell, set.front()->keys().only(keys_), set});
    }
    return all;
  }

  /// A cell that a search saw and left out of its final rounds does not win on the strength of one trial. The search
  /// did not see what ran later, nor what is better than its own best trial.
  static void prefer_finalists(std::vector<Candidate>& candidates, bool has_negatives) {
    int64_t last_final = 0;
    std::pair best_trial(-HUGE_VAL, 0.0);
    for (const Candidate& each : candidates) {
      if (!each.is_finalist()) continue;
      last_final = std::max(last_final, each.cell->runs.back().started_ms);
      best_trial = std::max(best_trial, each.in_trials().merit(has_negatives));
    }
    std::erase_if(candidates, [&](const Candidate& each) {
      return !each.is_finalist() && each.cell->runs.back().started_ms < last_final &&
             each.merit(has_negatives) <= best_trial;
    });
  }

  void choose_among(const std::vector<const CellSummary*>& cells) {
    std::vector<Candidate> candidates = candidates_in(cells);
    const CellSummary* with_values = candidates.empty() ? nullptr : candidates.front().cell;
    const bool keeps_limits = std::ranges::all_of(candidates, &Candidate::keeps_limits);
    const Metric* metric = metric_of(*cells.front(), candidates);
    std::set<std::string> rows;
    bool has_negatives = false;
    for (Candidate& each : candidates) {
      for (const Sample* sample : each.samples) {
        if (sample->metric != metric) continue;
        each.rows[*rows.insert(sample->output_keys.without(keys_).identity()).first] = sample;
        has_negatives |= sample->value < 0;
      }
    }
    std::erase_if(candidates, [&](const Candidate& each) {
      return !each.cell->failures().empty() || rows.empty() || each.rows.size() < rows.size() || !each.keeps_limits();
    });
    prefer_finalists(candidates, has_negatives);
    const size_t position = cells.front()->position;
    const auto best =
        std::ranges::max_element(candidates, {}, [&](const Candidate& each) { return each.merit(has_negatives); });
    if (best != candidates.end()) {
      Choice& choice = choices[cell_identity(best->cell->benchmark(), best->cell->axes)] = {best->values, {}, position};
      for (const Sample* sample : best->samples) choice.rows.insert(sample->output_keys.identity());
      return;
    }
    // A failure stands for a variant that has nothing else to show.
    const auto failed = std::ranges::find_if(cells, [](const CellSummary* cell) { return !cell->failures().empty(); });
    const CellSummary* cell = failed != cells.end() && keeps_limits ? *failed : with_values;
    if (cell == nullptr) return;
    choices[cell_identity(cell->benchmark(), cell->axes)] = {
        {}, {}, position, keeps_limits ? status::incomplete : beyond_limit};
  }

  const Strings& keys_;
  const Selection& selection_;
};

/// The choice was made after the runs, so those that shared a round no longer count as paired.
CellRuns as_chosen(CellRuns cell, const Chooser::Choice& choice, const Strings& keys) {
  cell.cell.keys = cell.cell.keys.without(keys);
  cell.cell.rounds = 1;
  cell.position = choice.position;
  cell.chosen = choice.values;
  cell.older.clear();
  if (!choice.fault.empty() && choice.fault != beyond_limit && !std::ranges::all_of(cell.runs, &Run::usable))
    std::erase_if(cell.runs, std::mem_fn(&Run::usable));
  for (Run& run : cell.runs) {
    run.cell = cell.cell.keys;
    run.state.paired = false;
    if (!choice.fault.empty() && run.usable()) {
      run.status = choice.fault;
      run.evidence =
          fmt::format("No {} can be chosen, as each failed, lacks rows or is beyond a limit.", join(keys, " and "));
    }
    std::erase_if(run.measurements, [&](const Measurement& each) {
      return !each.keys.empty() && !choice.rows.contains(each.keys.identity());
    });
    for (Measurement& each : run.measurements) each.keys = each.keys.without(keys);
  }
  return cell;
}

}  // namespace

Results with_final_rounds(Results results) {
  results.for_each_set = [all = results.for_each_set](const auto& set_of, const Results::Visit& visit) {
    all(set_of, [&](std::vector<CellRuns>& cells) {
      for (CellRuns& each : cells) {
        if (std::ranges::none_of(each.runs, [](const Run& run) { return run.is_final && run.usable(); })) continue;
        const auto is_trial = [](const Run& run) { return !run.is_final && !run.failed(); };
        each.older = filtered(each.runs, is_trial);
        std::erase_if(each.runs, is_trial);
      }
      visit(cells);
    });
  };
  return results;
}

Results best_of(const Analysis& analysis, const Strings& keys, const Selection& selection) {
  const Chooser chooser(analysis, keys, selection);
  Results results = analysis.results();
  const auto chosen = std::make_shared<std::vector<CellRuns>>();
  size_t runs_left_out = 0;
  size_t failures_left_out = 0;
  results.for_each_group([&](std::vector<CellRuns>& cells) {
    for (CellRuns& each : cells) {
      const auto choice = chooser.choices.find(cell_identity(each.cell.benchmark, each.cell.keys));
      if (choice != chooser.choices.end()) {
        chosen->push_back(as_chosen(std::move(each), choice->second, keys));
      } else if (selection.keeps_cell(each.cell.benchmark, each.cell.keys)) {
        runs_left_out += each.runs.size();
        failures_left_out += std::ranges::count_if(each.runs, &Run::failed);
      }
    }
  });
  std::ranges::sort(*chosen, {}, &CellRuns::position);
  results.for_each_set = [chosen](const Results::SetOf& set_of, const Results::Visit& visit) {
    Sets<const CellRuns*> sets;
    for (const CellRuns& each : *chosen) sets.add(set_of(each.cell.benchmark, each.cell.keys), &each);
    for (const std::vector<const CellRuns*>& set : sets.all) {
      std::vector<CellRuns> cells = mapped(set, [](const CellRuns* each) { return *each; });
      visit(cells);
    }
  };
  results.best_of = keys;
  results.runs_left_out = runs_left_out;
  results.failures_left_out = failures_left_out;
  for (BenchmarkInfo& benchmark : results.benchmarks) {
    const auto is_chosen = [&](const std::string& key) { return contains(keys, key); };
    std::erase_if(benchmark.compare, is_chosen);
    std::erase_if(benchmark.output_keys, is_chosen);
    benchmark.baseline = benchmark.baseline.without(keys);
    if (is_chosen(benchmark.axis_of_revisions)) benchmark.axis_of_revisions.clear();
    const auto metric = chooser.metrics.find(benchmark.name);
    if (metric == chooser.metrics.end() || metric->second == nullptr) continue;
    benchmark.notes.push_back(fmt::format("Each variant stands at its own best {}, by the geometric mean of its {}.",
                                          join(keys, " and "), metric->second->name));
  }
  return results;
}

}  // namespace furlong
