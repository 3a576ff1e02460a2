#include "workflows/explain/explainer.hpp"

#include "base/hash.hpp"
#include "executor/process_worker.hpp"
#include "model/layout.hpp"
#include "profile/causes.hpp"

namespace furlong {
namespace {

using Kind = Explanation::Kind;

/// The median of its timed runs.
double seconds_of(const Sample& side, const std::string& metric) {
  const Sample* found = side.cell->find(metric);
  return found == nullptr ? 0 : found->value.value_or(0);
}

double cpu_seconds_in(const Sample& side) {
  double seconds = 0;
  for (const std::string& part : cpu_time_parts) seconds += seconds_of(side, part);
  return seconds;
}

double growth_of_cpu(const Comparison& comparison) {
  return cpu_seconds_in(*comparison.variant) - cpu_seconds_in(*comparison.baseline);
}

/// A smaller growth of a time explains nothing.
double least_growth(const Comparison& comparison) {
  return seconds_of(*comparison.baseline, wall_time) * std::min(0.02, comparison.worsening() / 4);
}

Kind kind_of_work(const Comparison& comparison) {
  const auto growth = [&](const std::string& metric) {
    return seconds_of(*comparison.variant, metric) - seconds_of(*comparison.baseline, metric);
  };
  if (growth_of_cpu(comparison) <= least_growth(comparison)) return Kind::unknown;
  return growth(system_time) > growth(user_time) ? Kind::in_kernel : Kind::more_cpu;
}

/// From the timed runs, which no profiler disturbed.
Kind kind_by_times(const Comparison& comparison) {
  const Sample& head = *comparison.variant;
  if (head.metric->name == instructions) return Kind::more_work;
  if (head.metric->name == cpu_time || spoils_the_clock(head.cell->definition->metrics.measure()))
    return kind_of_work(comparison);
  const double growth = seconds_of(head, wall_time) - seconds_of(*comparison.baseline, wall_time);
  const bool waits = growth > least_growth(comparison) && growth_of_cpu(comparison) < growth / 3;
  return waits ? Kind::waiting : kind_of_work(comparison);
}

/// The timed runs cannot tell a wait from the queue for a core, but the seconds that each side slept can. Those end
/// only when a woken thread gets its core, so the work is counted with its time in the queue as well.
Kind kind_by_sleep(const Comparison& comparison, double base_asleep, double head_asleep) {
  const double cpu = cpu_seconds_in(*comparison.variant);
  const double awake = seconds_of(*comparison.variant, wall_time) - head_asleep;
  const double work = growth_of_cpu(comparison) * (cpu > 0 ? std::max(awake / cpu, 1.0) : 1.0);
  const bool waits = head_asleep - base_asleep > std::max(work, least_growth(comparison) / 2);
  return waits ? Kind::waiting : kind_of_work(comparison);
}

/// One of the two cells, ready to run.
struct ProfiledSide {
  std::string name;
  const Cell* cell;
  GroupPlan group;
  size_t variant;
  Symbols symbols;
  double seconds_asleep = HUGE_VAL;  ///< The least of its profiles, since a woken thread may have to queue as well.
};

std::optional<ProfiledSide> side_of(const Plan& plan, const std::string& name, const Sample& sample) {
  for (const Group& group : plan.groups()) {
    for (size_t i = 0; i < group.size(); ++i) {
      const Cell& cell = group[i];
      if (cell.benchmark().name != sample.cell->benchmark() || cell.keys() != sample.cell->axes) continue;
      const Builds::Build* build = plan.builds().of(cell);
      std::vector<Path> folders{build != nullptr && build->revision != nullptr ? build->slot.source()
                                                                               : cell.benchmark().source};
      if (build != nullptr) folders.push_back(build->folder);
      return ProfiledSide{name, &cell, plan.group_plan(group, Strings(group.size())), i, Symbols(folders)};
    }
  }
  return std::nullopt;
}

ChangedLines lines_changed_between(const Cell& base, const Cell& head) {
  if (base.revision() == nullptr || head.revision() == nullptr) return {};
  const Repository repository(head.benchmark().folder, {});
  return ChangedLines(repository.git()
                          .ask({"-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-U0", "--no-prefix",
                                "--no-color", base.revision()->commit, head.revision()->commit})
                          .output);
}

/// A shell waits as long as the program that it started, whose own waits are counted already.
bool only_awaits_child(const std::vector<const Frame*>& stack) {
  return std::ranges::none_of(stack, &Frame::is_own) &&
         std::ranges::any_of(stack, [](const Frame* frame) { return frame->function == "do_wait"; });
}

/// A profiled run has failed. The message says how.
struct ProfileFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Explainer {
 public:
  Explainer(Plan& plan, const Comparison& comparison, std::array<ProfiledSide, 2> sides)
      : comparison_(comparison),
        sides_(std::move(sides)),
        changed_(lines_changed_between(*sides_[0].cell, *sides_[1].cell)),
        folder_(layout::profiles(plan.results()) / (slug(comparison_label(comparison)) + '-' +
                                                    digest(comparison.variant->keys().identity()).substr(0, 6))),
        host_(scratch_.path() / "results", scratch_.path(), plan.probes(),
              {.save_machine = [](const Keys&) { return std::string(); }}, {}) {}

  Explanation explain() {
    result_.kind = kind_by_times(comparison_);
    const bool is_counted = comparison_.variant->cell->definition->metrics.measure() == Measure::instructions;
    const bool has_valgrind = !find_program("valgrind", {}).empty();
    const Clock clock = result_.kind == Kind::waiting ? Clock::waiting : Clock::running;
    const bool samples = !is_counted && perf_works(clock);
    if (!samples && (!has_valgrind || clock == Clock::waiting)) {
      result_.remarks.emplace_back(
          clock == Clock::waiting
              ? "To see where the time goes, install perf, and run as root or with the sysctl "
                "kernel.perf_event_paranoid at 1."
              : "Install perf (Debian's linux-perf, with the sysctl kernel.perf_event_paranoid at most 2) or "
                "valgrind.");
      return result_;
    }
    remove_tree(folder_);
    make_folders(folder_);
    result_.folder = short_path(folder_);
    constexpr double longest_run_to_count = 2;  // callgrind takes some 50 times as long
    try {
      if (samples && clock == Clock::waiting) sample_with_perf(Clock::waiting);
      if (samples && result_.kind != Kind::waiting) sample_with_perf(Clock::running);
      const bool wants_count = result_.kind != Kind::waiting && result_.kind != Kind::in_kernel;
      if (has_valgrind && (!samples || (wants_count && run_seconds() <= longest_run_to_count))) count_with_callgrind();
    } catch (const ProfileFailed& failure) {
      result_.remarks.emplace_back(failure.what());
    }
    add_remarks();
    return result_;
  }

 private:
  [[nodiscard]] double run_seconds() const { return seconds_of(*comparison_.variant, wall_time); }

  Run run_under(ProfiledSide& side, const Strings& profiler) {
    RoundRequest round{{{.variant = side.variant, .purpose = Purpose::profile, .profiler = profiler}}};
    if (const std::string* test = comparison_.variant->output_keys.find(test_key))
      round.open_tests = [=] { return Strings{*test}; };
    Run run;
    const auto take = [&](size_t /*variant*/, Run made) {
      run = std::move(made);
      return true;
    };
    ProcessWorker worker(side.group, host_);
    worker.while_open({side.variant}, take, [&] {
      if (run.id.empty()) worker.run_round(round, take);
    });
    throw_if_interrupted();
    return run;
  }

  static void require_ok(const Run& run, const ProfiledSide& side, std::string_view profiler, const std::string& why) {
    if (run.status == status::ok) return;
    throw ProfileFailed(fmt::format("Under {}, {} ended with {}{}.", profiler, side.cell->label(), run.status,
                                    why.empty() ? "" : ": " + replace_all(why, "\n", ". ")));
  }

  void take(const ProfiledRounds& rounds, const std::string& method, double units) {
    result_.causes = find_causes(rounds, changed_, sides_[1].symbols);
    result_.flames = flames_of(rounds.base, rounds.head);
    result_.flames_before = flames_of(rounds.head, rounds.base);
    result_.method = method;
    write_file(folder_ / "base.folded", folded(rounds.base, units));
    write_file(folder_ / "head.folded", folded(rounds.head, units));
  }

  Profile record(ProfiledSide& side, Clock clock, int rate, Budget::Clock::time_point deadline) {
    constexpr int most_tries = 8;
    // One profile that lacks callers after every try may be bad luck. After two, further tries are of no use.
    const bool may_repeat = profiles_without_callers_ < 2;
    const Path file = folder_ / (side.name + ".perf.data");
    for (int tries = 1;; ++tries) {
      std::filesystem::remove(file);
      require_ok(run_under(side, perf_words(file, clock, rate)), side, "perf", "");
      const Stacks stacks = read_perf(file, clock);
      const bool is_cut_short = ends_in_c_library(stacks);
      if (is_cut_short && may_repeat && tries < most_tries && Budget::Clock::now() < deadline) continue;
      if (is_cut_short) ++profiles_without_callers_;
      Profile profile = side.symbols.resolve(stacks);
      if (clock == Clock::running) return profile;
      side.seconds_asleep = std::min(side.seconds_asleep, stacks.seconds_asleep);
      std::erase_if(profile, [](const auto& each) { return only_awaits_child(each.first); });
      return profile;
    }
  }

  /// Until the same cause has stood out twice in a row, or a supposed wait has turned out to be none.
  void sample_with_perf(Clock clock) {
    constexpr size_t least_rounds = 4;
    constexpr size_t most_rounds = 24;
    constexpr double samples_of_a_run = 3000;  // each holds 16 kB of stack
    const auto rate = static_cast<int>(std::clamp(samples_of_a_run / std::max(run_seconds(), 0.01), 20.0, 4000.0));
    const auto deadline = Budget::Clock::now() + std::chrono::minutes(2);
    ProfiledRounds rounds{.base = {}, .head = {}, .cost_of_sample = 1.0 / rate};
    std::string last_cause;
    for (size_t round = 1; round <= most_rounds && (round <= least_rounds || Budget::Clock::now() < deadline);
         ++round) {
      for (const size_t side : {round % 2, 1 - round % 2}) {
        (side == 0 ? rounds.base : rounds.head).push_back(record(sides_[side], clock, rate, deadline));
      }
      if (round + 1 < least_rounds) continue;
      if (clock == Clock::waiting) {
        result_ = {.kind = kind_by_sleep(comparison_, sides_[0].seconds_asleep, sides_[1].seconds_asleep),
                   .folder = result_.folder};
        if (result_.kind != Kind::waiting) return;
      }
      take(rounds, counted(round, "run") + " of each side under perf", 1e6);
      const std::string cause = result_.causes.empty() ? "" : result_.causes.front().function;
      if (std::exchange(last_cause, cause) == cause && !cause.empty()) return;
    }
  }

  InstructionCount count_of(ProfiledSide& side) {
    const Path folder = folder_ / (side.name + ".callgrind");
    for (InstructionCounter counter;;) {
      const Run run = run_under(side, counter.words(folder, callgrind_options()));
      InstructionCount count = counter.read(folder);
      require_ok(run, side, "valgrind", count.complaint);
      if (count.total > 0) return count;
      if (!count.needs_repeat) {
        throw ProfileFailed(fmt::format("In {}, {}.", side.cell->label(), replace_all(count.doubt, "\n", ". ")));
      }
    }
  }

  void count_with_callgrind() {
    const std::array counts{count_of(sides_[0]), count_of(sides_[1])};
    const double ratio = *counts[1].total / *counts[0].total;
    const bool does_more = std::log(ratio) > std::min(0.02, comparison_.worsening() / 4);
    // A program that runs for a fixed time does whatever work fits, so its count says nothing.
    if (result_.kind == Kind::more_cpu || comparison_.variant->metric->name == instructions) {
      result_.kind = does_more ? Kind::more_work : Kind::slower_instructions;
      result_.instructions_ratio = ratio;
    }
    if (!result_.causes.empty() || (!does_more && !result_.method.empty())) return;
    const auto read = [&](size_t side) {
      return sides_.at(side).symbols.resolve(read_callgrind(counts.at(side).files));
    };
    take({{read(0)}, {read(1)}}, "one run of each side under callgrind", 1);
    if (!does_more) result_.causes.clear();
  }

  void add_remarks() {
    if (sides_[1].symbols.lacks_lines()) {
      result_.remarks.emplace_back(find_program("addr2line", {}).empty()
                                       ? "For files, lines and inlined functions, install binutils."
                                       : "The program has no debug symbols, so lines and inlined functions are not "
                                         "seen; build it with -g, and do not strip it.");
    }
    if (profiles_without_callers_ > 0)
      result_.remarks.emplace_back("In some runs perf found no callers of the C library, so shares may be too low.");
    if (sides_[1].group.variants[sides_[1].variant].service)
      result_.remarks.emplace_back("The service was not profiled.");
    const bool is_one_of_many =
        !comparison_.variant->output_keys.empty() && !sides_[1].group.variants.front().run.uses("undecided");
    if (is_one_of_many) result_.remarks.emplace_back("The whole command was profiled, and not this test alone.");
    if (result_.kind == Kind::unknown && result_.causes.empty()) {
      result_.remarks.emplace_back("If the program runs for a fixed time, give it a fixed amount of work.");
    }
  }

  const Comparison& comparison_;
  std::array<ProfiledSide, 2> sides_;
  ChangedLines changed_;
  Path folder_;
  TemporaryFolder scratch_;
  Host host_;
  Explanation result_;
  int profiles_without_callers_ = 0;
};

}  // namespace

Explanation explain_comparison(Plan& plan, const Comparison& comparison, Progress& progress) {
  const auto refusal = [&](const std::string& why) {
    return Explanation{.kind = kind_by_times(comparison), .remarks = {why}};
  };
  std::optional<ProfiledSide> base = side_of(plan, "base", *comparison.baseline);
  std::optional<ProfiledSide> head = side_of(plan, "head", *comparison.variant);
  if (!base || !head || base->cell == head->cell) return refusal("Its sides are not two cells of the campaign.");
  if (comparison.variant->metric->unit == "B") return refusal("A profile of time cannot explain a size.");
  for (const ProfiledSide* side : {&*base, &*head}) {
    const Command& command = side->group.variants[side->variant].run;
    if (!command.wrapper.empty())
      return refusal(fmt::format("A command behind {} cannot be profiled from here.", command.wrapper));
    if (side->cell->revision() != nullptr && side->cell->revision()->stored_runs_only)
      return refusal("One side has stored runs, and no build.");
  }
  progress.note("profiling " + comparison_name(comparison));
  return Explainer(plan, comparison, {std::move(*base), std::move(*head)}).explain();
}

void explain_regressions(Plan& plan, Gate& gate, Progress& progress) {
  constexpr size_t most_profiled = 10;
  auto& all = gate.explanations;
  std::map<std::pair<const CellSummary*, std::string>, const Comparison*> by_command;
  for (const Comparison* each : gate.comparisons) {
    if (each->judgement.verdict != Verdict::worse) continue;
    const Sample& sample = *each->variant;
    const auto benchmark = std::ranges::find(plan.campaign().benchmarks, sample.cell->benchmark(), &Benchmark::name);
    const bool runs_alone = benchmark != plan.campaign().benchmarks.end() && benchmark->commands.run.uses("undecided");
    const std::pair command(sample.cell, (runs_alone ? sample.output_keys.get(test_key) : "") +
                                             (sample.metric->unit == "B" ? " size" : ""));
    if (by_command.contains(command)) {
      all[each] = all.at(by_command.at(command));
    } else if (by_command.size() < most_profiled) {
      by_command[command] = each;
      all[each] = explain_comparison(plan, *each, progress);
    } else {
      all[each] = {.kind = kind_by_times(*each),
                   .remarks = {fmt::format("Only the worst {} are; select this one with --only.", most_profiled)}};
    }
  }
}

void refuse_results_of_revisions(const Plan& plan, const Analysis& analysis) {
  for (const BenchmarkInfo& stored : analysis.results().benchmarks) {
    const auto own = std::ranges::find(plan.definitions(), stored.name, &BenchmarkInfo::name);
    if (stored.axis_of_revisions.empty() || (own != plan.definitions().end() && !own->axis_of_revisions.empty()))
      continue;
    fail("these results compare revisions; repeat that diff or bisect with --explain, which keeps its builds and runs");
  }
}

}  // namespace furlong
