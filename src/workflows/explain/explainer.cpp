#include "workflows/explain/explainer.hpp"

#include "base/hash.hpp"
#include "executor/process_worker.hpp"
#include "model/layout.hpp"
#include "profile/causes.hpp"
#include "profile/runtimes.hpp"
#include "workflows/explain/code_that_ran.hpp"
#include "workflows/explain/growth.hpp"

namespace furlong {
namespace {

using Kind = Explanation::Kind;

/// One of the two cells, ready to run.
struct ProfiledSide {
  std::string name;
  const Cell* cell;
  GroupPlan group;
  size_t variant;
  CodeThatRan code;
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
      GroupPlan commands = plan.group_plan(group, Strings(group.size()));
      const CodeThatRan code(*sample.cell, plan.path_names().in_slot(commands.variants[i].slot), folders);
      return ProfiledSide{name, &cell, std::move(commands), i, code, Symbols(folders, code.installations)};
    }
  }
  return std::nullopt;
}

ChangedLines lines_changed_between(const Cell& base, const Cell& head) {
  if (base.revision() == nullptr || head.revision() == nullptr) return {};
  const Repository repository(head.benchmark().folder, {});
  return ChangedLines(repository.git()
                          .ask({"-c", "core.quotePath=false", "diff-tree", "-r", "-p", "-U0", "--no-prefix",
                                "--no-color", base.revision()->checked_out(), head.revision()->checked_out()})
                          .output);
}

/// A shell waits as long as the program that it started, whose own waits are counted already.
bool only_awaits_child(const std::vector<const Frame*>& stack) {
  return std::ranges::none_of(stack, &Frame::is_own) &&
         std::ranges::any_of(stack, [](const Frame* frame) { return frame->name == "do_wait"; });
}

/// The profiling cannot go on. The message says why.
struct ProfileFailed : std::runtime_error {
  using std::runtime_error::runtime_error;
};

std::string cannot_see(const Strings& interpreters) {
  return fmt::format(
      "The functions of a script that {} runs cannot be seen; those of Python, Node, the JVM and compiled "
      "programs can.",
      join(interpreters, " or "));
}

class Explainer {
 public:
  /// The cheaper of the `sides` comes first.
  Explainer(Plan& plan, const Comparison& comparison, bool is_gain, std::array<ProfiledSide, 2> sides,
            const Budget& budget, Progress& progress)
      : growth_(comparison, is_gain),
        sides_(std::move(sides)),
        changed_(lines_changed_between(*sides_[0].cell, *sides_[1].cell)),
        folder_(layout::profiles(plan.results()) / (slug(comparison_label(comparison)) + '-' +
                                                    digest(comparison.variant->keys().identity()).substr(0, 6))),
        budget_(budget),
        progress_(progress),
        host_(scratch_.path() / "results", scratch_.path(), plan.probes(),
              {.tick = [&] { progress.tick(); }, .save_machine = [](const Keys&) { return std::string(); }}, {}),
        result_{.kind = growth_.kind(), .is_gain = is_gain} {}

  Explanation explain() {
    const CodeThatRan& code = sides_[1].code;
    remove_tree(folder_);
    make_folders(folder_);
    try {
      if (code.may_have_runtime) profile_runtimes();
      // A script may only drive an extension or a program, and seem to be the cause since it waits for that.
      const bool is_found = !result_.causes.empty() && result_.causes.front().is_touched;
      if (!code.may_have_runtime || (code.may_have_machine_code && !is_found)) profile_machine_code();
    } catch (const ProfileFailed& failure) {
      result_.remarks.emplace_back(failure.what());
    }
    if (!result_.method.empty()) result_.folder = short_path(folder_);
    add_remarks();
    return result_;
  }

 private:
  struct Sampling {
    std::function<std::string()> profiler;
    double cost_of_sample;
    size_t least_rounds;
    double seconds;  ///< It starts no further round that would end later.
    /// Absent if it turns out that this profiler has nothing to show.
    std::function<std::optional<Profile>(ProfiledSide&)> record;
  };

  [[nodiscard]] Clock clock() const { return result_.kind == Kind::waiting ? Clock::waiting : Clock::running; }

  void profile_runtimes() {
    RuntimeProfilers profilers(sides_[1].code.java);
    const auto record = [&](ProfiledSide& side) -> std::optional<Profile> {
      GroupPlan group = side.group;
      group.variants[side.variant].run = profilers.applied_to(group.variants[side.variant].run);
      require_ok(run_under(side, group, {}), side, "its profiler", "");
      const Stacks stacks = profilers.take(clock(), folder_ / side.name);
      if (profilers.names().empty()) return std::nullopt;
      return side.symbols.resolve(stacks);
    };
    sample({[&] { return join(profilers.names(), " and "); }, RuntimeProfilers::cost_of_sample, 2,
            std::clamp(24 * growth_.run_seconds(), 24.0, 120.0), record});
    if (!profilers.names().empty() || sides_[1].code.may_have_machine_code) return;
    result_.remarks.emplace_back(
        "Its runtime left no profile. Let it end by itself, set PYTHONPATH, NODE_OPTIONS or JAVA_TOOL_OPTIONS only "
        "under "
        "'env', and start Python without -I, -E or -S. Java needs the program jfr, which a JDK has.");
  }

  void profile_machine_code() {
    constexpr double longest_run_to_count = 2;
    constexpr double slowness_of_callgrind = 50;
    const bool is_counted = growth_.costly.cell->definition->metrics.measure() == Measure::instructions;
    const bool has_valgrind = !find_program("valgrind", {}).empty();
    const bool samples = !is_counted && perf_works(clock());
    if (!samples && (!has_valgrind || clock() == Clock::waiting)) {
      throw ProfileFailed(
          clock() == Clock::waiting
              ? "To see where the time goes, install perf, and run as root or with the sysctl "
                "kernel.perf_event_paranoid at 1."
              : "Install perf (Debian's linux-perf, with the sysctl kernel.perf_event_paranoid at most 2) or "
                "valgrind.");
    }
    const bool is_of_runtime = !result_.method.empty();
    if (samples && clock() == Clock::waiting) sample_with_perf(Clock::waiting);
    if (samples && clock() != Clock::waiting) sample_with_perf(Clock::running);
    const double seconds = growth_.run_seconds();
    const bool wants_count = result_.kind != Kind::waiting && result_.kind != Kind::in_kernel && !is_of_runtime &&
                             seconds <= longest_run_to_count &&
                             2 * slowness_of_callgrind * seconds < budget_.seconds_left().value_or(HUGE_VAL);
    if (has_valgrind && (!samples || wants_count)) count_with_callgrind();
  }

  Run run_under(const ProfiledSide& side, const GroupPlan& group, const Strings& profiler) {
    if (budget_.is_spent()) throw ProfileFailed("The budget ran out; repeat the command, or raise --budget.");
    progress_.working_on(fmt::format("profiling {}, run {}", side.cell->label(), runs_++ / 2 + 1));
    RoundRequest round{{{.variant = side.variant, .purpose = Purpose::profile, .profiler = profiler}}};
    if (const std::string* test = growth_.costly.output_keys.find(test_key))
      round.open_tests = [=] { return Strings{*test}; };
    Run run;
    const auto take = [&](size_t /*variant*/, Run made) {
      run = std::move(made);
      return true;
    };
    ProcessWorker worker(group, host_);
    worker.while_open({side.variant}, take, [&] {
      if (run.id.empty()) worker.run_round(round, take);
    });
    throw_if_interrupted();
    return run;
  }

  /// A profiler's own messages may spoil the reading of its output, which does not matter here.
  static void require_ok(const Run& run, const ProfiledSide& side, std::string_view profiler, const std::string& why) {
    if (run.ending.status == status::ok) return;
    throw ProfileFailed(fmt::format("Under {}, {} ended with {}{}.", profiler, side.cell->label(), run.status,
                                    why.empty() ? "" : ": " + replace_all(why, "\n", ". ")));
  }

  /// Where it finds no cause, what another profiler has shown stands.
  void take(const ProfiledRounds& rounds, const std::string& profiler, const std::string& runs, double units) {
    tell_namesakes_apart(sides_[0].symbols, sides_[1].symbols, changed_);
    std::vector<Cause> causes = find_causes(rounds, changed_, sides_[1].symbols);
    if (causes.empty() && !result_.method.empty() && profiler != profiler_) return;
    profiler_ = profiler;
    result_.causes = std::move(causes);
    result_.flames = flames_of(rounds.base, rounds.head);
    result_.flames_before = flames_of(rounds.head, rounds.base);
    if (result_.is_gain) std::swap(result_.flames, result_.flames_before);
    result_.method = fmt::format("{} of each side under {}", runs, profiler);
    write_file(folder_ / (sides_[0].name + ".folded"), folded(rounds.base, units));
    write_file(folder_ / (sides_[1].name + ".folded"), folded(rounds.head, units));
  }

  /// Until the same cause has stood out twice in a row.
  void sample(const Sampling& sampling) {
    constexpr size_t most_rounds = 24;
    constexpr double seconds_between_notes = 5;
    const Budget time(sampling.seconds);
    Budget until_note(seconds_between_notes);
    ProfiledRounds rounds{.base = {}, .head = {}, .cost_of_sample = sampling.cost_of_sample};
    std::string last_cause;
    for (size_t round = 1; round <= most_rounds; ++round) {
      for (const size_t side : {round % 2, 1 - round % 2}) {
        std::optional<Profile> profile = sampling.record(sides_[side]);
        if (!profile) return;
        (side == 0 ? rounds.base : rounds.head).push_back(std::move(*profile));
      }
      if (until_note.is_spent()) {
        progress_.note(fmt::format("profiled {} of each side under {}", counted(round, "run"), sampling.profiler()));
        until_note = Budget(seconds_between_notes);
      }
      if (round < std::max<size_t>(sampling.least_rounds - 1, 2)) continue;
      take(rounds, sampling.profiler(), counted(round, "run"), 1e6);
      const bool has_cause = !result_.causes.empty() && profiler_ == sampling.profiler();
      const std::string cause = has_cause ? result_.causes.front().function : "";
      if (std::exchange(last_cause, cause) == cause && has_cause) return;
      const double left = time.seconds_left().value_or(0);
      if (round >= sampling.least_rounds && left < (sampling.seconds - left) / static_cast<double>(round)) return;
    }
  }

  Profile record_with_perf(ProfiledSide& side, Clock clock, int rate, const Budget& time) {
    constexpr int most_tries = 8;
    // One profile that lacks callers after every try may be bad luck. After two, further tries are of no use.
    const bool may_repeat = profiles_without_callers_ < 2;
    const Path file = folder_ / (side.name + ".perf.data");
    for (int tries = 1;; ++tries) {
      std::filesystem::remove(file);
      require_ok(run_under(side, side.group, perf_words(file, clock, rate)), side, "perf", "");
      const Stacks stacks = read_perf(file, clock);
      const bool is_cut_short = ends_in_c_library(stacks);
      if (is_cut_short && may_repeat && tries < most_tries && !time.is_spent()) continue;
      if (is_cut_short) ++profiles_without_callers_;
      Profile profile = side.symbols.resolve(stacks);
      if (clock == Clock::running) return profile;
      side.seconds_asleep = std::min(side.seconds_asleep, stacks.seconds_asleep);
      std::erase_if(profile, [](const auto& each) { return only_awaits_child(each.first); });
      return profile;
    }
  }

  /// A supposed wait may turn out to be none, and that ends it.
  void sample_with_perf(Clock clock) {
    constexpr size_t least_rounds = 4;
    constexpr double seconds = 120;
    constexpr double samples_of_a_run = 3000;  // each holds 16 kB of stack
    const auto rate =
        static_cast<int>(std::clamp(samples_of_a_run / std::max(growth_.run_seconds(), 0.01), 20.0, 4000.0));
    const Budget time(seconds);
    const Explanation before = result_;
    size_t profiles = 0;
    const auto record = [&](ProfiledSide& side) -> std::optional<Profile> {
      Profile profile = record_with_perf(side, clock, rate, time);
      if (clock == Clock::running || ++profiles < 2 * (least_rounds - 1)) return profile;
      const Kind kind = growth_.kind_by_sleep(sides_[0].seconds_asleep, sides_[1].seconds_asleep);
      if (kind == Kind::waiting) return profile;
      result_ = before;
      result_.kind = kind;
      return std::nullopt;
    };
    sample({[] { return "perf"; }, 1.0 / rate, least_rounds, seconds, record});
  }

  InstructionCount count_of(ProfiledSide& side) {
    const Path folder = folder_ / (side.name + ".callgrind");
    for (InstructionCounter counter;;) {
      const Run run = run_under(side, side.group, counter.words(folder, callgrind_options()));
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
    const bool does_more = std::log(ratio) > growth_.least_that_explains();
    // A program that runs for a fixed time does whatever work fits, so its count says nothing.
    if (result_.kind == Kind::more_cpu || growth_.costly.metric->name == instructions) {
      result_.kind = does_more ? Kind::more_work : Kind::slower_instructions;
      result_.instructions_ratio = result_.is_gain ? 1 / ratio : ratio;
    }
    if ((!result_.causes.empty() && profiler_ == "perf") || (!does_more && !result_.method.empty())) return;
    const auto read = [&](size_t side) {
      return sides_.at(side).symbols.resolve(read_callgrind(counts.at(side).files));
    };
    take({{read(0)}, {read(1)}}, "callgrind", "one run", 1);
    if (!does_more) result_.causes.clear();
  }

  void add_remarks() {
    if (!sides_[1].code.opaque.empty() && result_.causes.empty())
      result_.remarks.push_back(cannot_see(sides_[1].code.opaque));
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
        !growth_.costly.output_keys.empty() && !sides_[1].group.variants.front().run.uses("undecided");
    if (is_one_of_many) result_.remarks.emplace_back("The whole command was profiled, and not this test alone.");
    if (result_.kind == Kind::unknown && result_.causes.empty()) {
      result_.remarks.emplace_back("If the program runs for a fixed time, give it a fixed amount of work.");
    }
  }

  CostGrowth growth_;
  std::array<ProfiledSide, 2> sides_;
  ChangedLines changed_;
  Path folder_;
  const Budget& budget_;
  Progress& progress_;
  TemporaryFolder scratch_;
  Host host_;
  Explanation result_;
  std::string profiler_;  ///< That the result is from.
  size_t runs_ = 0;
  int profiles_without_callers_ = 0;
};

}  // namespace

Explanation explain_comparison(Plan& plan, const Comparison& comparison, bool is_gain, const Budget& budget,
                               Progress& progress) {
  const auto refusal = [&](const std::string& why) {
    return Explanation{.kind = CostGrowth(comparison, is_gain).kind(), .is_gain = is_gain, .remarks = {why}};
  };
  std::optional<ProfiledSide> base = side_of(plan, "base", *comparison.baseline);
  std::optional<ProfiledSide> head = side_of(plan, "head", *comparison.variant);
  if (!base || !head || base->cell == head->cell) return refusal("Its sides are not two cells of the campaign.");
  if (comparison.variant->metric->unit == "B") return refusal("A profile of time cannot explain a size.");
  for (const ProfiledSide* side : {&*base, &*head}) {
    const Command& command = side->group.variants[side->variant].run;
    if (command.is_wrapped())
      return refusal(fmt::format("A command behind {} cannot be profiled from here.", command.wrapper()));
    if (side->cell->revision() != nullptr && side->cell->revision()->stored_runs_only)
      return refusal("One side has stored runs, and no build.");
  }
  if (is_gain) std::swap(base, head);
  if (const CodeThatRan& code = head->code;
      !code.opaque.empty() && !code.may_have_machine_code && !code.may_have_runtime)
    return refusal(cannot_see(code.opaque));
  progress.note("profiling " + comparison_name(comparison));
  return Explainer(plan, comparison, is_gain, {std::move(*base), std::move(*head)}, budget, progress).explain();
}

}  // namespace furlong
