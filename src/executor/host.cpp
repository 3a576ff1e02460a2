#include "executor/host.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include "extract/log/log.hpp"
#include "model/layout.hpp"

namespace furlong {

Run Host::new_run(const std::string& benchmark, const Variant& variant, const RunRequest& request) {
  const Command& command = variant.run;
  const std::string wrapper = !command.is_wrapped() ? "" : join(command.wrapper_words());
  if (!machines.contains(wrapper)) {
    const Keys inside = wrapper.empty() ? Keys{} : probes.of(command).facts;
    const Keys facts = (inside.empty() ? machine_facts() : inside).with(job_facts);
    machines[wrapper] = {facts.get("host"), events.save_machine(facts)};
  }
  Run run;
  run.id = new_id();
  run.benchmark = benchmark;
  run.cell = variant.cell;
  run.fingerprint = variant.fingerprint;
  run.commit = variant.commit.empty() ? invocation.commit_label() : variant.commit;
  run.invocation = invocation.id;
  run.purpose = request.purpose;
  run.round = request.round;
  run.attempt = request.attempt;
  run.started_ms = now_ms();
  std::tie(run.host, run.machine) = machines[wrapper];
  run.logs.folder = layout::run_logs(benchmark, variant.cell, request.round, run.id);
  return run;
}

Run Host::unstarted_run(const std::string& benchmark, const Variant& variant, const Run::Ending& ending,
                        const Path& log) {
  Run run = new_run(benchmark, variant, {});
  run.ending = ending;
  run.end_as(ending.status, ending.note);
  if (const std::string text = read_tail(log, size_t{1} << 20U); text.empty()) {
    run.logs.folder.clear();
  } else {
    make_folders(results / run.logs.folder);
    write_file(results / run.logs.folder / log.filename(), text);
    run.logs.files = 1;
  }
  return run;
}

double Host::lap() {
  const auto now = std::chrono::steady_clock::now();
  return std::chrono::duration<double>(now - std::exchange(lap_started, now).value_or(now)).count();
}

void Host::warn_once(const std::string& warning) {
  if (warnings.insert(warning).second) events.warn(warning);
}

double Host::cpu_seconds() const {
  double seconds = for_runs.cpu_seconds() + for_run_hooks.cpu_seconds() + for_group_hooks.cpu_seconds();
  for (const Launcher& launcher : for_duets) seconds += launcher.cpu_seconds();
  return seconds;
}

bool Host::keep(const Path& name, const Path& folder) const {
  const Path file = capture / name;
  if (file_stamp(file).value_or(FileStamp{}).size == 0) return false;
  make_folders(folder);
  const Path kept = folder / name.filename();
  if (rename(file.c_str(), kept.c_str()) != 0) fail_system("write", short_path(kept));
  return true;
}

void Host::fail_if_disk_is_full() const {
  struct statvfs disk{};
  if (statvfs(results.c_str(), &disk) != 0 || disk.f_blocks == 0) return;
  if ((geteuid() == 0 ? disk.f_bfree : disk.f_bavail) * disk.f_frsize >= 32768) return;
  errno = ENOSPC;
  fail_system("keep the output of a run in", short_path(results));
}

std::string failure_note(const std::string& name, const Outcome& outcome, const Path& log, size_t most_lines) {
  const std::string lines = Log(name, log).last_lines(most_lines);
  return fmt::format("{} failed ({}){}{}", name, outcome.note, lines.empty() ? "" : "\n", lines);
}

Outcome Host::run_hook(Launcher& launcher, const Hook& hook, const RunSettings& settings, bool is_traced) {
  const auto& [command, name, input] = hook;
  const int tolerated_interrupts = name == "conclude" || name == "cleanup" ? 1 : 0;
  const Path log = settings.output.mode == OutputMode::inherit ? Path() : capture / (name + ".log");
  Outcome outcome =
      launcher.run_to_its_end(process_spec_of(command, true), {.output = log,
                                                               .error = log,
                                                               .input = input,
                                                               .timeout = command.timeout,
                                                               .output_limit = log.empty() ? 0 : settings.output_limit,
                                                               .keep_leftovers = true,
                                                               .is_traced = is_traced,
                                                               .tolerated_interrupts = tolerated_interrupts,
                                                               .tick = events.tick});
  if (outcome.survivor != 0) stuck = outcome;
  if (!outcome.succeeded()) outcome.note = failure_note(name, outcome, log);
  return outcome;
}

}  // namespace furlong
