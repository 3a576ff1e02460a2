#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "extract/log/name_pattern.hpp"
#include "process/interrupt.hpp"
#include "workflows/adopt/adopt.hpp"

namespace furlong {
namespace {

/// Returns how many logs were read now.
size_t tell_summary(const ImportSummary& summary, const Path& results, std::string_view verb) {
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
  if (!summary.older.empty()) {
    tell_line(fmt::format(
        "left out {} than the runs that the results have: {}; to compare with older logs, import them into "
        "a new folder, and name that with 'furlong report --against'",
        summary.older.size() == 1 ? "1 log that is older" : fmt::format("{} logs that are older", summary.older.size()),
        join_some(summary.older, 3)));
  }
  size_t total = 0;
  Strings counts;
  for (const auto& [status, count] : summary.statuses) {
    total += count;
    counts.insert(status == status::ok ? counts.begin() : counts.end(), fmt::format("{} {}", count, status));
  }
  if (total + summary.unchanged > 0) {
    tell_line(fmt::format("{} {} into {}{}{}", verb, counted(total, "log"), short_path(absolute_path(results)),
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

/// The lists are the result of the command, so they go to stdout.
void print_list(const Strings& items, std::string_view noun, std::string_view what, size_t most = SIZE_MAX) {
  if (items.empty()) return;
  print(fmt::format("{} {}:\n", counted(items.size(), noun), what));
  for (const std::string& item : std::span(items).first(std::min(most, items.size()))) print_line("  " + item);
}

ExitStatus adopt(ImportRequest request, const Arguments& arguments) {
  if (arguments.has("read")) fail("--adopt reads the logs with the campaign's readers; leave out --read");
  const CampaignText text = CampaignText::read(arguments.text("adopt"));
  request.results = results_of(text, arguments);
  const std::unique_ptr<Plan> plan =
      plan_of(campaign_of(text, {}, request.results), selection_of(arguments), request.results);
  catch_interrupts();
  StoreWriter store(plan->results());
  ProgressDisplay progress(ProgressDisplay::usual_style());
  const Adoption adoption = adopt_logs(request, build_plan(*plan, store, {}, progress));
  print_list(adoption.without_cell, "log", "without a cell in the campaign");
  print_list(adoption.ambiguous, "log", "that cannot be placed");
  print_list(adoption.measured, "log", "whose cell has been measured, and keeps its runs");
  // Only this list is cut, since no other command can name the logs that were left.
  constexpr size_t most_cells = 10;
  print_list(adoption.without_log, "cell", "without a log", most_cells);
  if (const size_t cells = adoption.without_log.size(); cells > most_cells)
    print_line(fmt::format("  and {} more; 'furlong plan --pending' lists them", cells - most_cells));
  flush_results();
  for (const std::string& warning : adoption.warnings) tell_warning(warning);
  const size_t adopted = tell_summary(adoption.logs, request.results, "adopted");
  if (adopted + adoption.logs.unchanged + adoption.logs.older.size() + adoption.measured.size() == 0 &&
      !adoption.logs.stopped) {
    fail(
        "nothing was adopted; give --name a pattern whose keys are the campaign's axes, as in "
        "'{{model}}__{{backend}}.log'");
  }
  return ExitStatus::fine;
}

ExitStatus import(const Arguments& arguments) {
  ImportRequest request{{arguments.operands.begin(), arguments.operands.end()},
                        arguments.text("read"),
                        arguments.text("name"),
                        arguments.assignments("set"),
                        arguments.text("results", "furlong.results"),
                        {}};
  if (arguments.has("adopt")) return adopt(std::move(request), arguments);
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
  const size_t imported = tell_summary(summary, request.results, "imported");
  if (imported + summary.unchanged + summary.older.size() == 0 && !summary.stopped) {
    fail("nothing was imported{}",
         summary.unmatched.empty() && summary.unread.empty() ? ": no file was found or selected" : "");
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand import_command() {
  return {
      "import",
      "PATH...",
      "Read logs that were made elsewhere",
      "This command runs nothing, and leaves the logs untouched. Importing again changes nothing, unless a file or the "
      "reader has changed.",
      Options{
          {"read", "READER",
           "A built-in reader, or a YAML file with read, metrics and failures (default: detect each file's format)"},
          {"name", "PATTERN",
           "Take keys from the end of each path: {key}, [optional parts], {key=default}; {round} marks repeats"},
          {"adopt", "FILE", "Make the logs the finished runs of this campaign's cells, in its results folder"},
          {"set", "KEY=VALUE", "Add a key to every run"},
          {"results", "DIR", "The results folder (default furlong.results)", 'o'}} +
          selection_options(),
      {"furlong import logs/",
       "furlong import results/ --read llama-bench --name '{model}__{env}[__fa{fa=0}].log' -o strix.results",
       "furlong import old/ --adopt sweep.yaml --name '{model}__{backend}.log'"},
      import};
}

}  // namespace furlong
