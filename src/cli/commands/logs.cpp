#include <fcntl.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "extract/log/run_files.hpp"
#include "store/running.hpp"

namespace furlong {
namespace {

void print_file(const Path& path) {
  const Descriptor file = Descriptor::open(path, O_RDONLY);
  char last = '\n';
  while (true) {
    const std::string bytes = file.read(size_t{1} << 20U, path.native());
    if (bytes.empty()) break;
    print(bytes);
    last = bytes.back();
  }
  if (last != '\n') print("\n");
}

/// In the order in which they were written, then what else the run kept.
std::vector<Path> files_in(const Path& folder) {
  const Strings order{"build.log",  "setup.log",   "prepare.log", run_file::standard_output, run_file::standard_error,
                      "verify.log", "conclude.log"};
  Strings names = list_files(folder);
  std::erase_if(names, [&](const std::string& name) {
    return name == "run.json" || file_stamp(folder / name).value_or(FileStamp{}).size == 0;
  });
  std::ranges::stable_sort(names, {},
                           [&](const std::string& name) { return std::ranges::find(order, name) - order.begin(); });
  return mapped(names, [&](const std::string& name) { return folder / name; });
}

void print_logs(const Run& run, const std::string& state, const std::vector<Path>& files, bool only_paths) {
  const std::string label = fmt::format("{}, round {}: {}", cell_label(run.benchmark, run.cell), run.round, state);
  const auto heading = [&](const std::string& what) {
    print_line(fmt::format("==> {} ({}) <==", label, what), Tone::strong);
  };
  if (std::ssize(files) < run.logs.files && !path_exists(run.imported_path())) {
    tell_warning(label + ": some of its logs have been deleted");
  }
  if (files.empty() && !only_paths) heading("no output");
  for (const Path& file : files) {
    if (only_paths) {
      print(short_path(file) + '\n');
      continue;
    }
    heading(short_path(file));
    const bool is_text = !contains(Descriptor::open(file, O_RDONLY).read(4096, file.native()), '\0');
    if (is_text || file.extension() == ".log" || file == run.imported_path()) print_file(file);
  }
}

ExitStatus show_logs(const Arguments& arguments) {
  const Store store(collected_results(arguments));
  const Selection selection = selection_of(arguments, store);
  size_t shown = 0;
  store.for_each_run(arguments.has("all") ? Runs::all : Runs::current, [&](Run& run) {
    if (!selection.narrow(run) || (arguments.has("failed") && !run.failed())) return;
    ++shown;
    std::vector<Path> files =
        run.logs.folder.empty() ? std::vector<Path>{} : files_in(store.folder() / run.logs.folder);
    if (file_stamp(run.imported_path())) files.emplace_back(run.imported_path());
    if (!run.imported_path().empty() && files.empty()) {
      tell_warning("the imported log " + run.imported_path() + " has been moved or deleted");
    }
    print_logs(run, run.status, files, arguments.has("paths"));
  });
  const std::string state = FolderLock::holder(store.folder()).empty() ? status::interrupted : "running";
  for (const auto& [run, boot, folder] : unfinished_runs(store)) {
    if (arguments.has("failed") || !selection.keeps_cell(run.benchmark, run.cell)) continue;
    ++shown;
    print_logs(run, state, files_in(folder), arguments.has("paths"));
  }
  if (shown == 0) tell_line("no run matches");
  return ExitStatus::fine;
}

}  // namespace

Subcommand logs_command() {
  return {"logs",
          "[DIR]",
          "Print the output of selected runs",
          "DIR defaults to furlong.results. To follow a campaign as it runs: tail -F DIR/running/stdout.log",
          Options{{"failed", "", "Only the failed runs"},
                  {"all", "", "Add the out-of-date, interrupted and retried runs"},
                  {"paths", "", "Print the files' paths, not their content"}} +
              results_options(),
          {"furlong logs --failed", "furlong logs sweep.results --only model=gemma --only fa=1"},
          show_logs};
}

}  // namespace furlong
