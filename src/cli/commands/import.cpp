#include "ingest/import.hpp"

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/results_flags.hpp"
#include "extract/log/name_pattern.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

/// Returns how many logs were read now.
size_t tell_summary(const ImportSummary& summary, const Path& results) {
  constexpr size_t most_listed = 10;
  for (size_t i = 0; i < std::min(most_listed, summary.unread.size()); ++i) {
    tell_warning("skipped " + summary.unread[i]);
  }
  if (summary.unread.size() > most_listed) {
    tell_warning(fmt::format("skipped {} more for such reasons", summary.unread.size() - most_listed));
  }
  if (!summary.unmatched.empty()) {
    tell_line(fmt::format("skipped {} that did not match --name: {}", counted(summary.unmatched.size(), "file"),
                          join_some(summary.unmatched, 3)));
  }
  if (!summary.promoted.empty()) {
    tell_line(fmt::format("rows of one log differ in {}, which became a key so that they are not averaged",
                          join(summary.promoted, " and ")));
  }
  for (const std::string& warning : summary.warnings.all()) tell_warning(warning);
  if (summary.under_other_keys > 0) {
    tell_warning(
        fmt::format("{} had been imported under other keys, and now count twice; to correct --name or --set, import "
                    "into a new folder",
                    counted(summary.under_other_keys, "log")));
  }
  if (!summary.superseded.empty()) {
    tell_warning(
        fmt::format("the results no longer show {} with the same names and keys: {}; to keep both sets, import "
                    "each into a new folder with a key of its own, as in --set day=monday",
                    counted(summary.superseded.size(), "earlier log"), join_some(summary.superseded, 3)));
  }
  size_t total = 0;
  Strings counts;
  for (const auto& [status, count] : summary.statuses) {
    total += count;
    counts.insert(status == status::ok ? counts.begin() : counts.end(), fmt::format("{} {}", count, status));
  }
  if (total + summary.unchanged > 0) {
    tell_line(fmt::format("imported {} into {}{}{}", counted(total, "log"), results.string(),
                          counts.empty() ? "" : ": " + join(counts),
                          summary.unchanged > 0 ? fmt::format("; {} unchanged", summary.unchanged) : ""));
  }
  return total;
}

ImportSummary import_showing_count(ImportRequest& request) {
  StatusLine line;
  request.on_progress = [&](size_t done, size_t files) {
    if (can_redraw() && line.is_due()) line.draw(fmt::format("read {} of {}", done, counted(files, "file")));
  };
  return import_logs(request, [] { return interrupt_signal() != 0; });
}

int import(const Arguments& arguments) {
  ImportRequest request{{arguments.operands.begin(), arguments.operands.end()},
                        arguments.text("read"),
                        arguments.text("name"),
                        arguments.assignments("set"),
                        arguments.text("results", "furlong.results"),
                        {}};
  Strings keys = request.name_pattern.empty() ? Strings{"file"}
                                              : NamePattern(request.name_pattern, Place::named("--name")).names();
  for (const std::string& name : request.keys.names()) add_once(keys, name);
  Selection selection = selection_of(arguments);
  selection.resolve(keys, {});
  request.wanted = [&](const std::string& benchmark, const Keys& cell) {
    return selection.keeps_cell(benchmark, cell);
  };

  catch_interrupts();
  const ImportSummary summary = import_showing_count(request);
  const size_t imported = tell_summary(summary, request.results);
  if (imported + summary.unchanged == 0 && !summary.stopped) {
    fail("nothing was imported{}",
         summary.unmatched.empty() && summary.unread.empty() ? ": no file was found or selected" : "");
  }
  return exit_status::fine;
}

}  // namespace

Subcommand import_command() {
  return {
      "import",
      "PATH...",
      "Read logs that were made elsewhere",
      "It runs nothing and leaves the logs untouched. Importing again changes nothing, unless a file or the reader has "
      "changed.",
      Options{
          {"read", "READER",
           "A built-in reader, or a YAML file with read, metrics and failures (default: detect each file's format)"},
          {"name", "PATTERN",
           "Take keys from the end of each path: {key}, [optional parts], {key=default}; {round} marks repeats"},
          {"set", "KEY=VALUE", "Add a key to every run"},
          {"results", "DIR", "The results folder (default furlong.results)", 'o'}} +
          selection_options(),
      {"furlong import logs/",
       "furlong import results/ --read llama-bench --name '{model}__{env}[__fa{fa=0}].log' -o strix.results"},
      import};
}

}  // namespace furlong
