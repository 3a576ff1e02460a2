#include "executor/run_maker.hpp"

#include <fcntl.h>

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

}  // namespace

bool RunMaker::run_hook_of(Run& run, size_t index, const Command& command, const std::string& name) {
  const Outcome outcome =
      place_.run_hook(place_.for_run_hooks, command, name, plan_.settings, name == "conclude" ? 1 : 0);
  observer_.after_hook(index);
  has_logs_ |= place_.keep(name + ".log", place_.results / run.logs.folder);
  if (!outcome.succeeded() && run.ending.status != status::interrupted && run.ending.status != status::setup_error) {
    end_run(run, outcome.cancelled() ? status::interrupted : status::setup_error, outcome.note);
  }
  return outcome.succeeded();
}

std::string RunMaker::next_iteration(const Run& run, size_t index) {
  return run.is_warm_up() ? fmt::format("warmup-{}", warm_ups_[index]++) : std::to_string(run.round - 1);
}

Supervision RunMaker::supervision_of(const Variant& variant) const {
  const RunSettings& settings = plan_.settings;
  const OutputTarget& output = settings.output_of(variant.cell);
  Supervision supervision{.timeout = variant.run.timeout};
  supervision.tick = [this] {
    observer_.tick();
    if (place_.events.tick) place_.events.tick();
  };
  if (service_.is_started()) supervision.abandon = [this] { return service_.dies_within(0); };
  if (!settings.input.empty()) supervision.input = settings.input;
  switch (output.mode) {
    case OutputMode::keep:
      supervision.output = place_.capture / run_file::standard_output;
      supervision.error = place_.capture / run_file::standard_error;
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

void RunMaker::measure(Run& run, size_t index, const Keys& late) {
  const Command& command = plan_.variants[index].run;
  std::optional<ProcessSpec>& spec = specs_[index];
  if (!spec || !spec->mark.empty() || command.uses("out") || command.uses("round")) {
    spec = process_spec_of(command.bind(late));
  }
  Supervision supervision = supervision_of(plan_.variants[index]);
  supervision.ends_if_paused = !run.is_warm_up();
  if (plan_.settings.tells_iteration) set_variable(*spec, "HYPERFINE_ITERATION", next_iteration(run, index));
  const Outcome outcome = place_.for_runs.run(*spec, supervision);
  observer_.after_command(index);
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
  if (!spec->is_client) {
    add(user_time, outcome.user_seconds, "s");
    add(system_time, outcome.system_seconds, "s");
    add(peak_rss, static_cast<double>(outcome.peak_bytes), "B");
  }
  for (const std::string& name : {run_file::standard_output, run_file::standard_error}) {
    constexpr std::uintmax_t kept_of_endless_output = 1U << 20U;
    const Path file = place_.capture / name;
    if (run.ending.status == status::output_limit && std::filesystem::file_size(file) > kept_of_endless_output) {
      std::filesystem::resize_file(file, kept_of_endless_output);
    }
    if (plan_.settings.output.mode != OutputMode::keep || file_stamp(file).value_or(FileStamp{}).size == 0) continue;
    place_.fail_if_disk_is_full();
    has_logs_ |= place_.keep(name, place_.results / run.logs.folder);
  }
}

void RunMaker::cut_unread_output(Run& run) const {
  constexpr size_t kept_of_each_end = size_t{128} << 10U;
  if (!has_logs_ || !plan_.reading->readers.empty() || run.failed() || run.is_warm_up()) return;
  for (const std::string& name : {run_file::standard_output, run_file::standard_error}) {
    const Path file = place_.results / run.logs.folder / name;
    const auto size = static_cast<size_t>(file_stamp(file).value_or(FileStamp{}).size);
    if (size <= 2 * kept_of_each_end) continue;
    const std::string start = Descriptor::open(file, O_RDONLY).read(kept_of_each_end, name);
    const std::string gap = fmt::format("\n[furlong left out {} bytes here, since no reader reads this output]\n",
                                        size - 2 * kept_of_each_end);
    write_file(file, start + gap + read_tail(file, kept_of_each_end));
    run.logs.cut = true;
  }
}

/// Logs and `{out}` exist only where they are not empty, and a warm-up leaves nothing.
void RunMaker::tidy_logs(Run& run) const {
  const Path folder = place_.results / run.logs.folder;
  if (has_logs_) {
    std::error_code ignored;
    if (run.is_warm_up()) std::filesystem::remove_all(folder, ignored);
    run.logs.files = static_cast<int>(list_files(folder).size());
    for (const Path& path : {folder / run_file::out, folder, folder.parent_path()}) {
      std::filesystem::remove(path, ignored);
    }
  }
  if (!has_logs_ || !path_exists(folder)) run.logs.folder.clear();
}

void RunMaker::run_commands(Run& run, size_t index, RunFiles& files, RemoteFiles& remote) {
  const Variant& variant = plan_.variants[index];
  const auto late = [&](const Command& command) {
    return Keys{{"out", remote.out_for(command)}, {"round", std::to_string(run.round)}};
  };
  // `conclude` must run and the remote folder must go, whatever went wrong before.
  const auto guarded = [&](const std::function<void()>& step) {
    try {
      step();
    } catch (const WrapperError& error) {
      if (run.ending.status != status::setup_error) end_run(run, status::setup_error, error.what());
    }
  };
  bool ran = false;
  const auto keep_files = [&] {
    has_logs_ |= ran && files.keep_written();
    if (ran && run.ending.status != status::interrupted && run.ending.status != status::setup_error)
      has_logs_ |= remote.bring_back();
  };
  guarded([&] {
    if (variant.prepare && !run_hook_of(run, index, variant.prepare->bind(late(*variant.prepare)), "prepare")) return;
    files.look_before();
    remote.look_before(variant.run);
    measure(run, index, late(variant.run));
    ran = true;
    note_service(run);
    keep_files();  // before `conclude` can remove them
  });
  if (variant.conclude) {
    guarded([&] {
      run_hook_of(run, index, variant.conclude->bind(late(*variant.conclude)), "conclude");
      keep_files();  // and after, for what it collected
    });
  }
  if (run.ending.status != status::interrupted) guarded([&] { remote.tidy(); });
  for (const std::string& file : files.grown()) {
    if (!place_.grown_files.insert(file).second) continue;
    place_.events.warn(
        fmt::format("{} only grew during a run, and is read whole. If runs append to it, each also gets the numbers of "
                    "earlier ones: write to {{out}}, or remove it in 'prepare', and run with --fresh",
                    file));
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

Run RunMaker::make(size_t index, const Turn& turn, const std::string& service_failure) {
  if (std::exchange(place_.has_run, true) && plan_.settings.cooldown > 0) wait_for(-1, plan_.settings.cooldown);
  throw_if_interrupted();
  const Variant& variant = plan_.variants[index];
  Run run = place_.new_run(plan_.benchmark, variant, turn);
  place_.events.starting(run);

  const Path folder = place_.results / run.logs.folder;
  const auto uses_out = [](const std::optional<Command>& hook) { return hook && hook->uses("out"); };
  has_logs_ = variant.run.uses("out") || uses_out(variant.prepare) || uses_out(variant.conclude);
  if (has_logs_) make_folders(folder / run_file::out);
  RunFiles files(*plan_.reading, variant.reader_placeholders.with({{"round", std::to_string(turn.round)}}),
                 variant.run.base, folder);
  RemoteFiles remote(place_.probes, files, folder / run_file::out, run.id);
  if (service_failure.empty()) {
    run_commands(run, index, files, remote);
  } else {
    end_run(run, status::setup_error, service_failure);
  }
  if (variant.prepare || variant.conclude) place_.for_run_hooks.sweep();
  if (!plan_.shares_service && !run.is_warm_up()) service_.stop();
  if (variant.service && !service_.is_started() && !run.is_warm_up()) has_logs_ |= place_.keep("service.log", folder);
  if (run.ending.status != status::ok && run.ending.status != status::interrupted) place_.fail_if_disk_is_full();

  run.observation = observer_.observation(index, run);
  run.status = run.ending.status;
  if (!run.is_warm_up()) {
    static const Output silence{};
    read_output(run, *plan_.reading, has_logs_ || !plan_.reading->readers.empty() ? files.output() : silence);
  }
  cut_unread_output(run);
  tidy_logs(run);
  place_.load.note(
      run, place_.for_runs.cpu_seconds() + place_.for_run_hooks.cpu_seconds() + place_.for_group_hooks.cpu_seconds());
  // The campaign's own work would pass for that of others.
  if (!variant.run.wrapper.empty() || variant.service || place_.job_facts.has("jobs")) run.load.other_cores.reset();
  return run;
}

}  // namespace furlong
