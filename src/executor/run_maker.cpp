#include "executor/run_maker.hpp"

#include <fcntl.h>
#include <array>
#include <deque>

#include "base/averages.hpp"
#include "executor/undecided.hpp"
#include "model/cpu_use.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

using protocol::Ending;

void end_run(Run& run, const std::string& ending, std::string note) {
  run.ending.status = ending;
  run.ending.note = std::move(note);
}

const std::string& ending_of(const Outcome& outcome, bool wrapped, const RunSettings& settings) {
  switch (outcome.ending) {
    case Ending::cancelled: return status::interrupted;
    case Ending::paused: return status::lost;
    case Ending::timeout: return status::timeout;
    case Ending::output_limit: return status::output_limit;
    case Ending::no_program: return wrapped ? status::setup_error : status::runtime_error;
    case Ending::finished: break;
    default: return status::setup_error;
  }
  if (outcome.signal) return status::crash;
  return settings.accepts(outcome.exit_code.value_or(0)) ? status::ok : status::runtime_error;
}

/// `conclude` must run and the remote folder must go, whatever went wrong before.
void guarded(Run& run, const std::function<void()>& step) {
  try {
    step();
  } catch (const WrapperError& error) {
    if (run.ending.status != status::setup_error) end_run(run, status::setup_error, error.what());
  }
}

/// Logs and `{out}` exist only where they are not empty, and a warm-up leaves nothing.
void tidy_logs(Run& run, const Path& folder, bool has_logs) {
  if (has_logs) {
    std::error_code ignored;
    if (run.is_warm_up()) std::filesystem::remove_all(folder, ignored);
    run.logs.files = static_cast<int>(list_files(folder).size());
    for (const Path& path : {folder / run_file::out, folder, folder.parent_path()})
      std::filesystem::remove(path, ignored);
  }
  if (!has_logs || !path_exists(folder)) run.logs.folder.clear();
}

const std::string counts_folder = "counts";

}  // namespace

RunMaker::InHand::InHand(const GroupPlan& plan, Workplace& place, size_t variant, Turn its_turn, Path capture_folder)
    : index(variant),
      turn(std::move(its_turn)),
      run(place.new_run(plan.benchmark, plan.variants[index], turn)),
      capture(std::move(capture_folder)),
      folder(place.results / run.logs.folder),
      files(*plan.reading, plan.variants[index].reader_placeholders.with({{"round", std::to_string(turn.round)}}),
            plan.variants[index].run.base, folder),
      remote(place.probes, files, folder / run_file::out, run.id) {
  place.events.starting(run);
  const Variant& own = plan.variants[index];
  const auto uses_out = [](const std::optional<Command>& hook) { return hook && hook->uses("out"); };
  has_logs = own.run.uses("out") || uses_out(own.prepare) || uses_out(own.conclude);
  if (has_logs) make_folders(folder / run_file::out);
}

Command RunMaker::with_late_values(InHand& hand, const Command& command) {
  const Command bound =
      command.bind(Keys{{"out", hand.remote.out_for(command)}, {"round", std::to_string(hand.run.round)}});
  return bound.uses("undecided") ? with_undecided(bound, hand.turn.tests) : bound;
}

bool RunMaker::run_hook_of(InHand& hand, const Command& command, const std::string& name) {
  Run& run = hand.run;
  const Outcome outcome = place_.run_hook(place_.for_run_hooks, with_late_values(hand, command), name, plan_.settings,
                                          name == "conclude" ? 1 : 0);
  observer_.after_hook(hand.index);
  hand.has_logs |= place_.keep(name + ".log", hand.folder);
  if (!outcome.succeeded() && run.ending.status != status::interrupted && run.ending.status != status::setup_error) {
    end_run(run, outcome.cancelled() ? status::interrupted : status::setup_error, outcome.note);
  }
  return outcome.succeeded();
}

std::string RunMaker::next_iteration(const Run& run, size_t index) {
  return run.is_warm_up() ? fmt::format("warmup-{}", warm_ups_[index]++) : std::to_string(run.round - 1);
}

Supervision RunMaker::supervision_of(const InHand& hand) const {
  const Variant& variant = plan_.variants[hand.index];
  const RunSettings& settings = plan_.settings;
  const OutputTarget& output = settings.output_of(variant.cell);
  Supervision supervision{.timeout = variant.run.timeout};
  supervision.tick = [this] {
    observer_.tick();
    if (place_.events.tick) place_.events.tick();
  };
  supervision.ends_if_paused = !hand.run.is_warm_up();
  if (service_.is_started()) supervision.abandon = [this] { return service_.dies_within(0); };
  if (!settings.input.empty()) supervision.input = settings.input;
  switch (output.mode) {
    case OutputMode::keep:
      supervision.output = hand.capture / run_file::standard_output;
      supervision.error = hand.capture / run_file::standard_error;
      supervision.output_limit = settings.output_limit;
      break;
    case OutputMode::inherit:
      supervision.output = Path();
      supervision.error = Path();
      break;
    case OutputMode::pipe: supervision.discard_through_pipe = true; break;
    case OutputMode::file: supervision.output = output.file; break;
    case OutputMode::discard: break;
  }
  return supervision;
}

void RunMaker::cool_down() {
  if (std::exchange(place_.has_run, true) && plan_.settings.cooldown > 0) wait_for(-1, plan_.settings.cooldown);
  throw_if_interrupted();
}

void RunMaker::prepare(InHand& hand) {
  const Variant& variant = plan_.variants[hand.index];
  guarded(hand.run, [&] {
    if (variant.prepare && !run_hook_of(hand, *variant.prepare, "prepare")) return;
    hand.files.look_before();
    hand.remote.look_before(variant.run);
    hand.is_ready = true;
  });
}

const ProcessSpec& RunMaker::spec_of(InHand& hand) {
  const Command& command = plan_.variants[hand.index].run;
  std::optional<ProcessSpec>& spec = specs_[hand.index];
  if (!spec || !spec->mark.empty() || command.uses("out") || command.uses("round") || command.uses("undecided")) {
    spec = process_spec_of(with_late_values(hand, command));
  }
  hand.supervision = supervision_of(hand);
  if (plan_.settings.tells_iteration) set_variable(*spec, "HYPERFINE_ITERATION", next_iteration(hand.run, hand.index));
  if (!hand.turn.profiler.empty()) return hand.watched.emplace(started_under(hand.turn.profiler, *spec));
  if (measure() != Measure::instructions) return *spec;
  return hand.watched.emplace(started_under(counters_[hand.index].words(hand.capture / counts_folder), *spec));
}

void RunMaker::take_count(InHand& hand) {
  Run& run = hand.run;
  const InstructionCount account = counters_[hand.index].read(hand.capture / counts_folder);
  const bool is_ok = run.ending.status == status::ok;
  const bool has_failed = run.ending.status == status::runtime_error || run.ending.status == status::crash;
  hand.needs_repeat = is_ok && account.needs_repeat;
  if (is_ok && !account.total) end_run(run, status::setup_error, account.doubt);
  if (has_failed && !account.complaint.empty()) run.ending.note += ": " + account.complaint;
  if (run.ending.status != status::ok && !account.messages.empty()) {
    std::filesystem::rename(account.messages, hand.capture / "valgrind.log");
    hand.has_logs |= place_.keep(hand.capture / "valgrind.log", hand.folder);
  }
  const std::optional<double>& count = account.total;
  if (!count) return;
  Measurement& counted =
      run.measurements.emplace_back(Measurement{.metric = instructions, .value = count, .source = Source::counter});
  const auto earlier = warm_up_counts_.find(hand.index);
  if (run.is_warm_up()) {
    warm_up_counts_[hand.index] = *count;
  } else if (earlier != warm_up_counts_.end()) {
    counted.stddev = standard_deviation(std::array{earlier->second, *count});
    counted.n = 2;
  }
}

void RunMaker::take_outcome(InHand& hand, const Outcome& outcome) {
  Run& run = hand.run;
  std::optional<ProcessSpec>& spec = specs_[hand.index];
  hand.ran = true;
  observer_.after_command(hand.index);
  if (outcome.survivor != 0) place_.stuck = outcome;

  end_run(run, ending_of(outcome, spec->wrapped, plan_.settings), outcome.note);
  run.ending.exit_code = outcome.exit_code;
  run.ending.signal = outcome.signal;
  if (!outcome.started()) {
    spec.reset();  // a hook may yet make the program
    return;
  }
  const auto add = [&](const std::string& metric, double value, const std::string& unit) {
    run.measurements.push_back({.metric = metric, .value = value, .unit = unit, .source = Source::process});
  };
  add(wall_time, outcome.wall_seconds, "s");
  if (hand.watched && hand.turn.profiler.empty()) {
    take_count(hand);
  } else if (!spec->is_client) {
    add(user_time, outcome.user_seconds, "s");
    add(system_time, outcome.system_seconds, "s");
    add(peak_rss, static_cast<double>(outcome.peak_bytes), "B");
  }
  for (const std::string& name : {run_file::standard_output, run_file::standard_error}) {
    constexpr std::uintmax_t kept_of_endless_output = 1U << 20U;
    const Path file = hand.capture / name;
    if (run.ending.status == status::output_limit && std::filesystem::file_size(file) > kept_of_endless_output) {
      std::filesystem::resize_file(file, kept_of_endless_output);
    }
    if (plan_.settings.output.mode != OutputMode::keep || file_stamp(file).value_or(FileStamp{}).size == 0) continue;
    place_.fail_if_disk_is_full();
    hand.has_logs |= place_.keep(file, hand.folder);
  }
}

void RunMaker::keep_files(InHand& hand) {
  if (!hand.ran) return;
  hand.has_logs |= hand.files.keep_written();
  const std::string& ending = hand.run.ending.status;
  if (ending != status::interrupted && ending != status::setup_error) hand.has_logs |= hand.remote.bring_back();
}

void RunMaker::conclude(InHand& hand) {
  const Variant& variant = plan_.variants[hand.index];
  if (hand.ran) note_service(hand.run);
  guarded(hand.run, [&] { keep_files(hand); });  // before `conclude` can remove them
  if (variant.conclude) {
    guarded(hand.run, [&] {
      run_hook_of(hand, *variant.conclude, "conclude");
      keep_files(hand);  // and after, for what it collected
    });
  }
  if (hand.run.ending.status != status::interrupted) guarded(hand.run, [&] { hand.remote.tidy(); });
  if (hand.run.ending.status == status::ok && !hand.files.doubt().empty() && !hand.run.is_warm_up()) {
    end_run(hand.run, status::incomplete, hand.files.doubt());
  }
}

void RunMaker::note_service(Run& run) {
  // A client can see its server die sooner than furlong does.
  if (!service_.is_started() || interrupt_signal() != 0 ||
      !service_.dies_within(run.ending.status == status::ok ? 0.01 : 0.3)) {
    return;
  }
  end_run(run, status::setup_error, service_.stop());
}

void RunMaker::cut_unread_output(InHand& hand) const {
  Run& run = hand.run;
  constexpr size_t kept_of_each_end = size_t{128} << 10U;
  if (!hand.has_logs || !plan_.reading->readers.empty() || run.failed() || run.is_warm_up()) return;
  for (const std::string& name : {run_file::standard_output, run_file::standard_error}) {
    const Path file = hand.folder / name;
    const auto size = static_cast<size_t>(file_stamp(file).value_or(FileStamp{}).size);
    if (size <= 2 * kept_of_each_end) continue;
    const std::string start = Descriptor::open(file, O_RDONLY).read(kept_of_each_end, name);
    const std::string gap = fmt::format("\n[furlong left out {} bytes here, since no reader reads this output]\n",
                                        size - 2 * kept_of_each_end);
    write_file(file, start + gap + read_tail(file, kept_of_each_end));
    run.logs.cut = true;
  }
}

/// Only a run that had the machine to itself can tell.
void RunMaker::warn_if_unsuited(const Run& run) {
  const bool ran_alone = measure() == Measure::cpu || (measure() == Measure::duet && run.is_warm_up());
  if (!ran_alone || run.ending.status != status::ok) return;
  const CpuUse use = cpu_use_of(run);
  if (use == CpuUse::mostly_waits) {
    place_.warn_once(
        fmt::format("a command of {} mostly waits, which cpu_time does not see; use --measure wall", plan_.benchmark));
  } else if (use == CpuUse::several_cores && measure() == Measure::duet) {
    place_.warn_once(
        fmt::format("a command of {} uses several cores, and a duet gives it only one core; use --measure cpu or wall",
                    plan_.benchmark));
  }
}

Run RunMaker::finish(InHand& hand) {
  Run& run = hand.run;
  const Variant& variant = plan_.variants[hand.index];
  if (variant.prepare || variant.conclude) place_.for_run_hooks.sweep();
  if (!plan_.shares_service && !run.is_warm_up()) service_.stop();
  if (variant.service && !service_.is_started() && !run.is_warm_up())
    hand.has_logs |= place_.keep("service.log", hand.folder);
  if (run.ending.status != status::ok && run.ending.status != status::interrupted) place_.fail_if_disk_is_full();

  warn_if_unsuited(run);
  run.observation = observer_.observation(hand.index, run);
  run.status = run.ending.status;
  if (!run.is_warm_up()) {
    static const Output silence{};
    read_output(run, *plan_.reading, hand.has_logs || !plan_.reading->readers.empty() ? hand.files.output() : silence);
  }
  cut_unread_output(hand);
  tidy_logs(run, hand.folder, hand.has_logs);
  place_.load.note(run, place_.cpu_seconds());
  // The campaign's own work would pass for that of others.
  if (!variant.run.wrapper.empty() || variant.service || place_.job_facts.has("jobs")) run.load.other_cores.reset();
  return std::move(run);
}

Run RunMaker::make(size_t index, const Turn& turn, const std::string& service_failure) {
  cool_down();
  InHand hand(plan_, place_, index, turn, place_.capture);
  if (!service_failure.empty()) {
    end_run(hand.run, status::setup_error, service_failure);
    return finish(hand);
  }
  prepare(hand);
  if (hand.is_ready) {
    guarded(hand.run, [&] {
      const ProcessSpec& spec = spec_of(hand);
      take_outcome(hand, place_.for_runs.run(spec, hand.supervision));
    });
  }
  conclude(hand);
  if (!hand.needs_repeat) return finish(hand);
  place_.for_run_hooks.sweep();
  remove_tree(hand.folder);
  return make(index, turn, service_failure);
}

std::vector<Run> RunMaker::make_together(const std::vector<std::pair<size_t, Turn>>& turns) {
  cool_down();
  std::deque<InHand> hands;
  for (const auto& [index, turn] : turns) {
    const Path capture = place_.capture / fmt::format("seat-{}", hands.size());
    make_folders(capture);
    prepare(hands.emplace_back(plan_, place_, index, turn, capture));
  }
  // All is made ready first, so that they start as nearly together as can be.
  std::vector<std::pair<InHand*, const ProcessSpec*>> starters;
  for (InHand& hand : hands) {
    if (hand.is_ready) starters.emplace_back(&hand, &spec_of(hand));
  }
  if (place_.for_duets.size() < starters.size()) place_.for_duets.resize(starters.size());
  for (size_t seat = 0; seat < starters.size(); ++seat) place_.for_duets[seat].keep_to_one_cpu();
  for (size_t seat = 0; seat < starters.size(); ++seat) {
    place_.for_duets[seat].begin(*starters[seat].second, starters[seat].first->supervision);
  }
  std::vector<Outcome> outcomes;
  for (size_t seat = 0; seat < starters.size(); ++seat) outcomes.push_back(place_.for_duets[seat].wait());
  for (size_t seat = 0; seat < starters.size(); ++seat) take_outcome(*starters[seat].first, outcomes[seat]);

  observer_.pool();
  for (InHand& hand : hands) conclude(hand);
  std::vector<Run> runs;
  for (InHand& hand : hands) runs.push_back(finish(hand));
  return runs;
}

}  // namespace furlong
