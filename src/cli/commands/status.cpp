#include <unistd.h>
#include <thread>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "workflows/status/status.hpp"

namespace furlong {
namespace {

Status look(const Arguments& arguments) {
  const Path folder = collected_results(arguments);
  const std::string writer = FolderLock::holder(folder);  // first, so that the last look is after the last run
  const Store store(folder);
  return status_of(store, selection_of(arguments, store), writer);
}

void print_status(const Status& state, const std::string& format) {
  if (format == "json") {
    print(status_json(state));
  } else {
    print(status_document(state), format);
  }
  flush_results();
}

/// On a terminal one screen is drawn over and over. Elsewhere each change is added, so that a log stays short.
void watch(const Arguments& arguments) {
  const std::string format = arguments.text("format");
  const bool redraws = isatty(STDOUT_FILENO) != 0 && format != "json";
  std::optional<std::map<std::string, size_t>> shown;
  while (true) {
    const auto start = std::chrono::steady_clock::now();
    const Status state = look(arguments);
    const bool goes_on = !state.writer.empty() || (state.jobs && state.jobs->running + state.jobs->queued > 0);
    if (redraws) print("\x1b[H\x1b[2J");
    if (redraws || !goes_on || shown != state.progress.statuses) print_status(state, format);
    if (!goes_on) return;
    shown = state.progress.statuses;
    // Looking takes a core from the benchmark, so it fills at most a fiftieth of the time. Slurm is asked seldom.
    const std::chrono::duration<double> least(state.jobs ? 30 : 1);
    std::this_thread::sleep_for(
        std::max<std::chrono::duration<double>>(least, 50 * (std::chrono::steady_clock::now() - start)));
  }
}

ExitStatus show_status(const Arguments& arguments) {
  if (arguments.has("watch")) {
    watch(arguments);
  } else {
    print_status(look(arguments), arguments.text("format"));
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand status_command() {
  return {"status",
          "[DIR]",
          "Show progress and failures, also during a run",
          "DIR defaults to furlong.results.",
          Options{{"format", "text|md|json", "The form of the answer"},
                  {"watch", "", "Follow the campaign until it has stopped running"}} +
              results_options(),
          {"furlong status sweep.results"},
          show_status};
}

}  // namespace furlong
