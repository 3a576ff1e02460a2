#include <unistd.h>

#include "analysis/warnings.hpp"
#include "base/averages.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_display.hpp"
#include "cli/shared.hpp"
#include "cli/time_campaign.hpp"
#include "process/interrupt.hpp"
#include "report/tables.hpp"
#include "report/timings.hpp"

namespace furlong {
namespace {

const Strings export_flags{"export-json", "export-csv", "export-markdown"};

std::vector<Timing> timings_of(const std::vector<TimedCommand>& commands, const Results& results) {
  const Analysis analysis(results);
  std::map<std::string, std::vector<const Run*>> runs;
  for (const CellResult& cell : analysis.cells()) {
    if (!cell.shown.empty()) runs[cell.stored->keys.get(command_axis)] = cell.shown;
  }
  std::vector<Timing> timings;
  for (const TimedCommand& command : commands) {
    if (runs.contains(command.label)) {
      timings.push_back({command.name, command.label, command.parameters, runs[command.label]});
    }
  }
  return timings;
}

/// Every other command against the baseline, which is the reference or the fastest.
void add_summary(Document& document, const Analysis& analysis, const std::vector<Timing>& timings,
                 const Timing& baseline, bool is_reference) {
  std::map<std::string, const Comparison*> paired;
  for (const Comparison& comparison : analysis.comparisons()) {
    if (comparison.paired && comparison.variant->metric->name == wall_time) {
      paired[comparison.variant->cell->stored->keys.get(command_axis)] = &comparison;
    }
  }
  Grid grid{{"Command", "Time", "Change [95%]", "Verdict"}, {false, true, true, false}, 1, {}};
  size_t beaten = 0;
  for (const Timing& timing : timings) {
    if (&timing == &baseline) continue;
    const Comparison* comparison = paired[timing.label];
    const Judgement judgement =
        comparison != nullptr
            ? comparison->judgement
            : Judgement{.ratio = median(timing.values(wall_time)) / median(baseline.values(wall_time))};
    const Metric metric{.name = wall_time, .unit = "s", .better = Better::lower};
    const Tone tone = verdict_tone(judgement.verdict);
    beaten += judgement.verdict == Verdict::worse ? 1 : 0;
    grid.rows.push_back({{{timing.label}},
                         {{fmt::format("{:.2f}×", judgement.ratio.value_or(1))}},
                         {{change_text(judgement, metric), tone}},
                         {{comparison != nullptr ? verdict_text(judgement, metric) : "none: not paired", tone}}});
  }
  const bool wins = !is_reference && beaten + 1 == timings.size();
  document.emplace_back(
      Heading{wins ? fmt::format("🏆 {} is the fastest. Against it:", baseline.label)
                   : fmt::format("Against {} ({}):", baseline.label,
                                 is_reference ? "the reference" : "the lowest median, not a proven winner")});
  document.emplace_back(std::move(grid));
}

Document time_document(const Arguments& arguments, const Results& results, const std::vector<Timing>& timings,
                       const std::string& unit) {
  Document document;
  if (!timings.empty()) document.emplace_back(timing_grid(timings, unit));
  const Keys& reference = results.definition("time").baseline;
  auto baseline = std::ranges::find(timings, reference.get(command_axis), &Timing::label);
  const bool has_reference = !reference.empty() && baseline != timings.end();
  if (!has_reference) {
    baseline =
        std::ranges::min_element(timings, {}, [](const Timing& timing) { return median(timing.values(wall_time)); });
  }

  const bool summarises = timings.size() > 1 && !arguments.has("read");
  const Analysis analysis(results, summarises ? Keys{{command_axis, baseline->label}} : Keys{});
  const Report report = make_report(analysis, {}, {});
  if (arguments.has("read")) {
    for (Block& block : report_document(report)) document.push_back(std::move(block));
    return document;
  }
  if (summarises) add_summary(document, analysis, timings, *baseline, has_reference);
  add_failures(document, report);
  Strings notes;
  if (!report.failures.empty()) {
    const bool would_pass = !arguments.has("ignore-failure") &&
                            std::ranges::count(report.failures, status::runtime_error, &Run::status) > 0;
    notes.push_back(fmt::format("--show-output shows what a command prints{}.",
                                would_pass ? ", and -i takes any exit status for success" : ""));
  }
  const auto is_undecided = [](const Comparison& c) {
    return c.paired && c.judgement.verdict == Verdict::inconclusive;
  };
  if (std::ranges::any_of(analysis.comparisons(), is_undecided)) {
    notes.emplace_back(
        "More rounds (-M, --budget), a larger --threshold or a quieter machine would settle what is inconclusive.");
  }
  add_remarks(document, notes, report.warnings);
  return document;
}

ProgressDisplay::Style progress_style(const Arguments& arguments) {
  const std::string style = arguments.text("style", "auto");
  if (style != "auto") force_colour(style == "full" || style == "color");
  const bool shows_output = arguments.has("show-output") || arguments.text("output") == "inherit";
  const bool wants_bar = style == "full" || style == "nocolor" || (style == "auto" && can_redraw() && !shows_output);
  return wants_bar ? ProgressDisplay::Style::bar : ProgressDisplay::Style::quiet;
}

/// Its plan would take the place of the campaign's, and hide those runs.
void refuse_results_of_a_campaign(const Path& folder) {
  if (!Store::exists(folder)) return;
  for (const StoredCell& cell : Store(folder).cells()) {
    if (cell.fingerprint.empty() || cell.benchmark == "time") continue;
    fail("-o: {} holds the results of the benchmark '{}'; name another folder", short_path(folder), cell.benchmark);
  }
}

void warn_of_failures(const Results& results) {
  Strings warnings;
  for (const Run& run : results.runs) {
    if (run.failed())
      add_once(warnings, fmt::format("{}: {}: {}", run.cell.get(command_axis), run.status, run.evidence));
  }
  std::ranges::for_each(warnings, tell_warning);
}

int time_commands(const Arguments& arguments) {
  for (const std::string& flag : export_flags) {  // before the time is spent
    const Path file = arguments.text(flag, "-");
    if (file != "-" && (is_folder(file) ||
                        access((path_exists(file) ? file : absolute_path(file).parent_path()).c_str(), W_OK) != 0)) {
      fail("--{}: cannot write {}; name a file in a folder that exists", flag, file.string());
    }
  }
  const std::vector<TimedCommand> commands = timed_commands(arguments);
  catch_interrupts();
  std::optional<TemporaryFolder> scratch;
  const Path folder = arguments.has("results") ? Path(arguments.text("results")) : scratch.emplace().path();
  refuse_results_of_a_campaign(folder);
  Plan plan(time_campaign(arguments, commands), selection_of(arguments), folder, {});
  StoreWriter store(folder, scratch ? StoreWriter::Keep::in_memory : StoreWriter::Keep::on_disk);
  if (plan.groups().size() > 1) {
    tell_warning(
        "--setup or --cleanup differs between the commands, so they run in blocks and the result is not paired; use "
        "--prepare to get a verdict");
  }
  const int64_t started = now_ms();
  try {
    ProgressDisplay progress(progress_style(arguments));
    Session(plan, store, {.fresh = arguments.has("fresh")}, progress).run();
  } catch (const Interrupted&) {
    tell_line("interrupted; this is what was measured so far");
  }

  const Results results = store.load();
  if (!results.runs.empty() && results.runs.back().started_ms < started && interrupt_signal() == 0) {
    tell_line(
        fmt::format("{} already has these results, so nothing ran; --fresh measures them again", short_path(folder)));
  }
  const std::vector<Timing> timings = timings_of(commands, results);
  const std::string unit =
      Keys{{"microsecond", "µs"}, {"millisecond", "ms"}, {"second", "s"}}.get(arguments.text("time-unit"));
  const bool exports_to_stdout =
      std::ranges::any_of(export_flags, [&](const std::string& flag) { return arguments.text(flag) == "-"; });
  if (const std::string format = arguments.text("format", "text"); format == "json" || format == "csv") {
    print_report(store, arguments, plan.selection());
  } else if (arguments.text("style") != "none" && !exports_to_stdout) {
    print(time_document(arguments, results, timings, unit), format);
  } else {
    warn_of_failures(results);
  }
  for (const std::string& flag : export_flags) {
    if (!arguments.has(flag)) continue;
    const std::string text = flag == "export-json"  ? hyperfine_json(timings)
                             : flag == "export-csv" ? hyperfine_csv(timings)
                                                    : hyperfine_markdown(timings, unit);
    arguments.text(flag) == "-" ? print(text) : write_file(arguments.text(flag), text);
  }
  return any_selected_run_failed(store, plan.selection()) ? exit_status::failed : exit_status::fine;
}

}  // namespace

Subcommand time_command() {
  return {
      "time",
      "COMMAND...",
      "Compare commands without a file, with hyperfine's flags",
      "The commands run in shuffled rounds: at least 10, and then until there is a verdict, 1000 rounds or 30 s. A "
      "single command "
      "runs until its median is known to 2%, or for 3 s.",
      Options{{"warmup", "N", "Unrecorded runs of each command (default 1)", 'w'},
              {"runs", "N", "Exactly this many rounds", 'r', {"rounds"}},
              {"min-runs", "N", "At least this many rounds (default 10)", 'm'},
              {"max-runs", "N", "At most this many rounds (default 1000)", 'M', {"max-rounds"}},
              {"parameter-list", "VAR VALUES", "Paste each of these comma-separated values in for {VAR}", 'L'},
              {"parameter-scan", "VAR MIN MAX", "Paste each number from MIN to MAX in for {VAR}", 'P'},
              {"parameter-step-size", "STEP", "The step of --parameter-scan (default 1)", 'D'},
              {"no-shell", "", "Start the commands directly, as --shell none does", 'N'},
              {"shell", "SHELL", "Always use this shell (default: sh, if any command needs a shell)", 'S'},
              {"command-name", "NAME", "A name for each command, in order", 'n'},
              {"ignore-failure", "", "Take any exit status for success", 'i'},
              {"setup", "COMMAND", "Run before the first run; what it starts lives until --cleanup", 's'},
              {"prepare", "COMMAND", "Run before each run; give it once, or once for each command", 'p'},
              {"conclude", "COMMAND", "Run after each run; give it once, or once for each command", 'C'},
              {"cleanup", "COMMAND", "Run after the last run", 'c'},
              {"reference", "COMMAND", "Compare the others with this one"},
              {"reference-name", "NAME", "A name for it"},
              {"input", "WHERE", "null (default), or a file for stdin"},
              {"output", "WHERE", "null (default), pipe, inherit, or a file for stdout"},
              {"show-output", "", "Let the commands print"},
              {"time-unit", "microsecond|millisecond|second", "The unit of the table and of --export-markdown", 'u'},
              {"style", "auto|basic|full|nocolor|color|none", "Colours and the progress bar; none prints nothing"},
              {"export-json", "FILE", "Write hyperfine's JSON; - is stdout"},
              {"export-csv", "FILE", "Write hyperfine's CSV"},
              {"export-markdown", "FILE", "Write hyperfine's Markdown table"},
              {"timeout", "DURATION", "The longest that one run may take, such as 90s"},
              {"read", "READER", "Judge the numbers in the output, with a built-in reader or a YAML file"},
              {"threshold", "PERCENT", "The least change that matters (default 2%)"},
              {"budget", "DURATION", "The time for the whole command, in place of 30 s or 3 s"},
              {"quick", "", "Give up early on comparisons that show no sign of a change"},
              {"results", "DIR", "Keep the results in this folder, for report, check and export", 'o'},
              {"fresh", "", "Measure again what that folder has already"},
              {"format", "text|md|csv|json", "The form of the result; csv and json are those of report"}} +
          selection_options(),
      {"furlong time 'gzip -1 -c data' 'gzip -9 -c data'",
       "furlong time -L level 1,6,9 'gzip -{level} -c data' --export-json times.json"},
      time_commands};
}

}  // namespace furlong
