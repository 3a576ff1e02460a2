#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/results_flags.hpp"
#include "pictures/picture_folder.hpp"
#include "process/interrupt.hpp"
#include "shell/words.hpp"
#include "workflows/history/accept.hpp"
#include "workflows/history/points.hpp"
#include "workflows/history/points_of_results.hpp"

namespace furlong {
namespace {

std::string operand(const Arguments& arguments, size_t position) {
  return position < arguments.operands.size() ? arguments.operands[position] : "";
}

HistoryPlace place_of(const Arguments& arguments) {
  HistoryPlace place{arguments.text("store", "furlong.history"), arguments.text("remote"), arguments.find("branch")};
  for (const std::string name : {"store", "remote", "branch"}) {
    if (arguments.has(name)) place.flags += fmt::format(" --{} {}", name, shell_quote(arguments.text(name)));
  }
  return place;
}

HistoryView view_of(const OpenHistory& open, const Arguments& arguments) {
  return open.view(selection_of(arguments), arguments.text("title", "Benchmark history"));
}

/// The campaign and the repository, for the actions that measure.
struct Measuring {
  Measuring(const Arguments& arguments, const std::string& file)
      : text(revision_campaign(arguments, file, "history")),
        repository(text.folder, text.file, arguments.text("remote")),
        open(place_of(arguments), text.folder, progress),
        job{text,
            revision_overrides(arguments),
            repository,
            open.line,
            *open.store,
            progress,
            selection_of(arguments),
            run_options_of(arguments),
            join(arguments.all("build-args"), " "),
            arguments.text("testbed"),
            arguments.find("results")} {
    catch_interrupts();
    Overrides trial = job.overrides;
    trial.revisions = {commit_value("HEAD", job.build_args)};
    const Campaign campaign = make_campaign(text, trial, {});
    job.budget = Budget(campaign.budget);
    const std::optional<int> own = campaign.benchmarks.front().policy.rounds;
    if (own > 1) rounds = *own;
    if (arguments.has("rounds")) rounds = arguments.node("rounds").count(2);
  }

  PointRecorder recorder() {
    for (const std::string& warning : open.history.warnings) tell_warning(warning);
    return {job, open.history, rounds};
  }

  [[nodiscard]] Commit commit(const std::string& ref, const std::string& place) const {
    return look_up_commit(repository.git(), repository.commit_of(ref, Place::named(place)));
  }

  CampaignText text;
  Repository repository;
  ProgressDisplay progress{ProgressDisplay::usual_style()};
  OpenHistory open;
  HistoryJob job;
  int rounds = 20;
};

void print_history(const HistoryView& view, const std::string& format, bool all) {
  const Sink sink = [](std::string_view text) { print(text); };
  if (format == "json" || format == "csv" || format == "html") {
    for (const std::string& warning : warnings_in(view.remarks)) tell_warning(warning);
  }
  if (format == "json") {
    history_json(view, all, sink);
  } else if (format == "csv") {
    history_csv(view, sink);
  } else if (format == "html") {
    print(html_page(view));
  } else if (format == "github") {
    print(history_comment(view, all));
  } else {
    print(history_document(view, all), format);
  }
}

ExitStatus record_results(const Arguments& arguments) {
  const Store results(arguments.text("from"));
  ProgressDisplay progress(ProgressDisplay::Style::lines);
  const OpenHistory open(place_of(arguments), absolute_path("."), progress);
  const auto [added, failures] = points_of_results(results, selection_of(arguments, results), open,
                                                   arguments.text("testbed"), arguments.find("commit"));
  if (added.points.empty() && failures.empty())
    fail("{} has no selected result of a judged metric; set 'better' under 'metrics', or widen the selection",
         arguments.text("from"));
  if (added.points.size() > 1 && arguments.has("commit"))
    fail("these results are of several commits; leave out --commit");
  for (const std::string& failure : failures) progress.warn(failure);
  add_points(*open.store, place_of(arguments).name, added, progress);
  return exit_status_of({.has_failure = !failures.empty()});
}

ExitStatus record_history(const Arguments& arguments) {
  if (arguments.has("from")) return record_results(arguments);
  Measuring measuring(arguments, operand(arguments, 0));
  if (!arguments.has("commit") && checked_out(measuring.text.folder).value_or(CheckedOut{}).dirty) {
    tell_line("HEAD is measured as it was committed, without the working tree's changes");
  }
  return exit_status_of(
      {.has_failure = !measuring.recorder().record(measuring.commit(arguments.text("commit", "HEAD"), "--commit"))});
}

ExitStatus backfill_history(const Arguments& arguments) {
  Measuring measuring(arguments, operand(arguments, 1));
  const std::vector<Commit> commits =
      list_commits(measuring.repository.git(), operand(arguments, 0), Place::named("RANGE"));
  return exit_status_of({.has_failure = !measuring.recorder().backfill(commits)});
}

ExitStatus move_history_anchor(const Arguments& arguments) {
  Measuring measuring(arguments, operand(arguments, 1));
  measuring.recorder().move_anchor(measuring.commit(operand(arguments, 0), "REF"));
  return ExitStatus::fine;
}

ExitStatus print_suspects(const OpenHistory& open, const Arguments& arguments, const Remarks& of_proofs = {}) {
  HistoryView view = view_of(open, arguments);
  view.remarks += of_proofs;
  print_history(view, arguments.text("format", "text"), false);
  return view.status();
}

ExitStatus check_history(const Arguments& arguments) {
  const std::string file = operand(arguments, 0);
  const auto apply_threshold = [&](History& history) {
    for (SeriesName& series : history.series) series.threshold = threshold_of(arguments).value_or(series.threshold);
  };
  if (!arguments.has("prove")) {
    ProgressDisplay progress(ProgressDisplay::Style::lines);
    OpenHistory open(place_of(arguments), file.empty() ? absolute_path(".") : absolute_path(file).parent_path(),
                     progress);
    apply_threshold(open.history);
    return print_suspects(open, arguments);
  }
  Measuring measuring(arguments, file);
  apply_threshold(measuring.open.history);
  measuring.job.selection = measuring.open.resolved(selection_of(arguments));
  const Remarks of_proofs = prove_suspects(measuring.job, measuring.open.history);
  measuring.progress.finish();
  return print_suspects(measuring.open, arguments, of_proofs);
}

ExitStatus accept_in_history(const Arguments& arguments) {
  if (!arguments.has("undo") && trim(arguments.text("reason")).empty())
    fail("say why with --reason TEXT, which is shown beside the regression");
  ProgressDisplay progress(ProgressDisplay::Style::lines);
  OpenHistory open(place_of(arguments), absolute_path("."), progress);
  accept_changes(open, operand(arguments, 0),
                 {.reason = arguments.text("reason"),
                  .only = arguments.all("only"),
                  .except = arguments.all("except"),
                  .is_undone = arguments.has("undo"),
                  .made_ms = now_ms()},
                 progress);
  return ExitStatus::fine;
}

ExitStatus show_history(const Arguments& arguments) {
  ProgressDisplay progress(ProgressDisplay::Style::lines);
  const OpenHistory open(place_of(arguments), absolute_path("."), progress);
  const HistoryView view = view_of(open, arguments);
  if (arguments.has("outdir")) {
    tell_line("wrote the page " + short_path(absolute_path(write_page(arguments.text("outdir"), html_page(view)))));
  }
  print_history(view, arguments.text("format", "text"), true);
  return ExitStatus::fine;
}

ExitStatus import_into_history(const Arguments& arguments) {
  ProgressDisplay progress(ProgressDisplay::Style::lines);
  import_histories(arguments.operands, {arguments.all("key"), arguments.all("ignore"), arguments.assignments("better")},
                   arguments.find("testbed"), place_of(arguments), progress);
  return ExitStatus::fine;
}

Options measuring_options() {
  Options options = Options{{"testbed", "NAME", "Keep these series apart from those of other kinds of machine"},
                            {"rounds", "N", "The rounds of a point (default: the campaign's number, or else 20)"},
                            {"results", "DIR", "Keep the runs and their logs in this folder", 'o'}} +
                    revision_options();
  std::erase_if(options, [](const Option& option) {
    return contains(Strings{"fresh", "retry-failed", "quick", "stop-after"}, option.name);
  });
  return options;
}

Options store_options() {
  return {{"store", "FOLDER", "Where the history is: a folder (default furlong.history), or git:BRANCH on the remote"},
          {"remote", "NAME", "The remote for git:BRANCH (default origin)"},
          {"branch", "REF", "The branch whose first parents order the points (default HEAD)"}};
}

std::vector<Subcommand> history_actions() {
  const Options format{
      {"format", "text|md|github|csv|json|html", "For check and show, the form of the answer; html is a page"},
      {"title", "TEXT", "The title of the page"}};
  return {
      {"history record",
       "[FILE]",
       "Add a point for HEAD",
       "The commit is measured beside the anchor. It exits 1 if a benchmark fails, or a result has vanished.",
       Options{{"from", "RESULTS", "For record: add the values of this results folder, and measure nothing"},
               {"commit", "REF", "For record: this commit, in place of HEAD or that of the results"}} +
           measuring_options(),
       {"furlong history record --store git:benchmarks"},
       record_history},
      {"history backfill",
       "RANGE [FILE]",
       "Add points for past commits, or for a glob of tags",
       "Commits that have a point are passed over.",
       measuring_options(),
       {"furlong history backfill 'v*'"},
       backfill_history},
      {"history anchor",
       "REF [FILE]",
       "Move the anchor",
       "The new anchor is measured beside the old one.",
       measuring_options(),
       {"furlong history anchor v2.0"},
       move_history_anchor},
      {"history check",
       "[FILE]",
       "List the suspected steps and creep",
       "It exits 1 if a proven regression is neither accepted nor fixed, and 3 while one is suspected or a part of the "
       "history cannot be seen.",
       Options{{"prove", "", "For check: measure each suspect again, and find its commit"}} + format +
           measuring_options(),
       {"furlong history check --prove --budget 1h"},
       check_history},
      {"history accept",
       "COMMIT",
       "Accept the change that came with a commit",
       "The change then no longer fails 'history check'. Name a creep, or a change whose commit is not known, by the "
       "range that 'history check' gives for it, as in 1a2b3c4..5d6e7f8.",
       Options{{"reason", "TEXT", "For accept: why the change is wanted"},
               {"undo", "", "For accept: take the acceptance back"}} +
           selection_options(),
       {"furlong history accept 1a2b3c4 --reason 'bounds checks'"},
       accept_in_history},
      {"history show",
       "",
       "Show every series",
       "It measures nothing.",
       Options{{"outdir", "DIR", "For show: also write the page to this folder, as index.html"}} + format +
           selection_options(),
       {"furlong history show --outdir public"},
       show_history},
      {"history import",
       "PATH...",
       "Read asv's results, github-action-benchmark's data.js, or CSV",
       "Importing a file again adds only what is new.",
       {measuring_options().front(),
        {"key", "COLUMN", "For import: each value of this CSV column names a series"},
        {"ignore", "COLUMN", "For import: leave this CSV column out"},
        {"better", "METRIC=WAY", "For import: whether this metric of a CSV file is better higher, lower or neither"}},
       {"furlong history import results.csv"},
       import_into_history}};
}

}  // namespace

Subcommand history_command() {
  Subcommand history{
      "history",
      "ACTION [ARGUMENT...]",
      "Follow a branch over months, and prove which commit changed it",
      "A point of a history is a commit that was measured beside a fixed commit, the anchor. The actions are:",
      {},
      {},
      nullptr,
      history_actions()};
  for (Subcommand& action : history.actions) {
    action.options = store_options() + action.options;
    history.options = history.options + action.options;
    history.details += fmt::format("\n  {:<23}{}.", action.name.substr(history.name.size() + 1) + ' ' + action.operands,
                                   action.summary);
    history.examples.push_back(action.examples.front());
  }
  history.details += "\n'furlong history ACTION --help' tells more.";
  return history;
}

}  // namespace furlong
