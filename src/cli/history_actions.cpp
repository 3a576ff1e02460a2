#include "cli/history_actions.hpp"

#include "base/unicode.hpp"
#include "cli/commands.hpp"
#include "cli/progress_display.hpp"
#include "cli/revision_flags.hpp"
#include "executor/campaign_scheduler.hpp"
#include "pictures/picture_folder.hpp"
#include "pictures/pictures.hpp"
#include "process/interrupt.hpp"
#include "revisions/checked_out.hpp"
#include "revisions/commit_lists.hpp"
#include "workflows/history/files/reimport.hpp"
#include "workflows/history/history_formats.hpp"
#include "workflows/history/points.hpp"
#include "workflows/history/proofs.hpp"

namespace furlong {
namespace {

std::string operand(const Arguments& arguments, size_t position) {
  return position < arguments.operands.size() ? arguments.operands[position] : "";
}

/// A history with the branch that orders it, if there is a repository here.
struct OpenHistory {
  OpenHistory(const Arguments& arguments, const Path& folder)
      : name(arguments.text("store", "furlong.history")),
        store(HistoryStore::open(name, folder, arguments.text("remote"))) {
    const bool is_in_repository = checked_out(folder).has_value();
    if (is_in_repository) keep_folder_private(folder, "{here}");
    history = store->load();
    if (!is_in_repository && !arguments.has("branch")) return;
    git.emplace(folder);
    line = CommitLine(list_commits(*git, arguments.text("branch", "HEAD"), Place::named("--branch")));
  }

  /// Only the hash, if git does not know it.
  [[nodiscard]] Commit commit_named(const std::string& ref) const {
    const std::optional<std::string> hash = git && !ref.empty() ? git->find_commit(ref) : std::nullopt;
    return git && hash ? look_up_commit(*git, *hash) : Commit{ref};
  }

  [[nodiscard]] Selection selection(const Arguments& arguments) const {
    Strings keys;
    for (const SeriesName& series : history.series) {
      for (const auto& [key, value] : series.keys) add_once(keys, key);
    }
    Selection selected = selection_of(arguments);
    selected.resolve(keys, {});
    return selected;
  }

  [[nodiscard]] HistoryView view(const Arguments& arguments) const {
    if (history.points.empty()) {
      for (const std::string& warning : history.warnings) tell_warning(warning);
      fail("the history {} has no points; name another with --store, or add some with 'furlong history record'", name);
    }
    HistoryView shown{arguments.text("title", "Benchmark history"), trends_of(history, line, selection(arguments)),
                      &line, history.warnings};
    if (shown.trends.empty()) fail("no series matches the selection; 'furlong history show' lists them all");
    const bool has_detached =
        std::ranges::any_of(shown.trends, [](const Trend& trend) { return trend.attached < trend.points.size(); });
    if (has_detached) {
      shown.warnings.push_back(
          fmt::format("Some points are detached: their commits are not on {}, so no step is looked for among them.{}",
                      arguments.text("branch", "HEAD"),
                      git && git->is_shallow() ? " This clone is shallow; fetch all of it." : ""));
    }
    return shown;
  }

  std::string name;
  std::unique_ptr<HistoryStore> store;
  History history;
  std::optional<Git> git;
  CommitLine line;
};

/// The campaign and the repository, for the actions that measure.
struct Measuring {
  Measuring(const Arguments& arguments, const std::string& file)
      : text(revision_campaign(arguments, file, "history")),
        repository(text.folder, text.file, arguments.text("remote")),
        open(arguments, text.folder),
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
    trial.revisions = {commit_value("HEAD", "")};
    const Campaign campaign = make_campaign(text, trial, {});
    for (const std::string& warning : campaign.warnings) tell_warning(warning);
    job.deadline = deadline_after(campaign.budget);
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
  OpenHistory open;
  ProgressDisplay progress{ProgressDisplay::usual_style()};
  HistoryJob job;
  int rounds = 20;
};

void add_points(const History& added, const Arguments& arguments, size_t known = 0) {
  for (const std::string& warning : added.warnings) tell_warning(warning);
  Strings records;
  for (const HistoryPoint& point : added.points) records.push_back(to_record(point, added.series));
  const std::string name = arguments.text("store", "furlong.history");
  const size_t fresh = HistoryStore::open(name, absolute_path("."), arguments.text("remote"))->add(records);
  known += records.size() - fresh;
  tell_line(fmt::format("added {} to {}{}", counted(fresh, "point"), name,
                        known > 0 ? fmt::format("; it had {} already", known) : ""));
}

int record_results(const Arguments& arguments) {
  const Store results(arguments.text("from"));
  const OpenHistory open(arguments, absolute_path("."));
  const History added =
      points_of_results(results.load(), selection_of(arguments, results), arguments.text("testbed"),
                        [&](const std::string& hash) { return open.commit_named(arguments.text("commit", hash)); });
  if (added.points.empty())
    fail("{} has no selected result of a judged metric; set 'better' under 'metrics', or widen the selection",
         arguments.text("from"));
  if (added.points.size() > 1 && arguments.has("commit"))
    fail("these results are of several commits; leave out --commit");
  add_points(added, arguments);
  return exit_status::fine;
}

int print_history(const HistoryView& view, const std::string& format, bool all) {
  const Sink sink = [](std::string_view text) { print(text); };
  if (format == "json" || format == "csv" || format == "html") {
    for (const std::string& warning : view.warnings) tell_warning(warning);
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
  return view.has_open_regression() && !all ? exit_status::failed : exit_status::fine;
}

}  // namespace

int record_history(const Arguments& arguments) {
  if (arguments.has("from")) return record_results(arguments);
  Measuring measuring(arguments, operand(arguments, 1));
  if (!arguments.has("commit") && checked_out(measuring.text.folder).value_or(CheckedOut{}).dirty) {
    tell_line("HEAD is measured as it was committed, without the working tree's changes");
  }
  return measuring.recorder().record(measuring.commit(arguments.text("commit", "HEAD"), "--commit"))
             ? exit_status::fine
             : exit_status::failed;
}

int backfill_history(const Arguments& arguments) {
  Measuring measuring(arguments, operand(arguments, 2));
  const std::vector<Commit> commits =
      list_commits(measuring.repository.git(), operand(arguments, 1), Place::named("RANGE"));
  PointRecorder recorder = measuring.recorder();
  size_t left = 0;
  size_t failed = 0;
  std::vector<size_t> order = coarse_to_fine(commits.size());
  std::erase_if(order, [&](size_t i) { return recorder.has_point(commits[i]); });
  for (const size_t i : order) {
    if (measuring.job.is_out_of_budget()) {
      ++left;
    } else if (!recorder.fill_in(commits[i])) {
      ++failed;
    }
  }
  const size_t done = commits.size() - left - failed;
  measuring.progress.note(fmt::format("{} of {} have a point{}", done, counted(commits.size(), "commit"),
                                      left > 0 ? "; the budget ran out, and the same command goes on from here" : ""));
  return done == 0 && failed > 0 ? exit_status::failed : exit_status::fine;
}

int move_history_anchor(const Arguments& arguments) {
  Measuring measuring(arguments, operand(arguments, 2));
  measuring.recorder().move_anchor(measuring.commit(operand(arguments, 1), "REF"));
  return exit_status::fine;
}

int check_history(const Arguments& arguments) {
  const std::string format = arguments.text("format", "text");
  if (!arguments.has("prove")) {
    const OpenHistory open(
        arguments,
        absolute_path(operand(arguments, 1).empty() ? "." : absolute_path(operand(arguments, 1)).parent_path()));
    return print_history(open.view(arguments), format, false);
  }
  Measuring measuring(arguments, operand(arguments, 1));
  measuring.job.selection = measuring.open.selection(arguments);
  prove_suspects(measuring.job, measuring.open.history);
  HistoryView view = measuring.open.view(arguments);
  if (std::ranges::any_of(
          view.trends, [](const Trend& trend) { return std::ranges::any_of(trend.findings, &Finding::needs_proof); })) {
    view.warnings.emplace_back(measuring.job.is_out_of_budget()
                                   ? "The budget ran out; the same command goes on from here."
                                   : "Some suspects are of another campaign or testbed, or of commits that are not "
                                     "here, so they were not measured.");
  }
  measuring.progress.finish();
  return print_history(view, format, false);
}

int accept_in_history(const Arguments& arguments) {
  OpenHistory open(arguments, absolute_path("."));
  const HistoryAcceptance acceptance{open.commit_named(operand(arguments, 1)),
                                     arguments.text("reason"),
                                     arguments.all("only"),
                                     arguments.all("except"),
                                     arguments.has("undo"),
                                     now_ms()};
  if (!acceptance.is_undone && trim(acceptance.reason).empty())
    fail("say why with --reason TEXT, which is shown beside the regression");
  if (acceptance.commit.hash.size() < 7)
    fail("git knows no commit '{}'; check its spelling, or give at least 7 digits of its hash", acceptance.commit.hash);
  const auto accepted = [&] {
    size_t count = 0;
    for (const Trend& trend : open.view(arguments).trends) {
      count += std::ranges::count_if(trend.findings, [&](const Finding& each) {
        return each.acceptance != nullptr &&
               (acceptance.is_undone || each.acceptance == &open.history.acceptances.back());
      });
    }
    return count;
  };
  const size_t before = acceptance.is_undone ? accepted() : 0;
  open.history.acceptances.push_back(acceptance);
  const size_t changed = acceptance.is_undone ? before - accepted() : accepted();
  if (changed == 0 && (acceptance.is_undone || acceptance.commit.tree.empty())) {
    fail("no selected {} came with {}; 'furlong history show' lists the commits",
         acceptance.is_undone ? "acceptance" : "step", short_hash(acceptance.commit.hash));
  }
  open.store->add({to_record(acceptance)});
  if (changed == 0)
    tell_warning("no step is known at that commit yet; the acceptance holds for any that is found there");
  tell_line(fmt::format("{} {} at {}", acceptance.is_undone ? "no longer accepted:" : "accepted",
                        counted(changed, "change"), short_hash(acceptance.commit.hash)));
  return exit_status::fine;
}

int show_history(const Arguments& arguments) {
  const OpenHistory open(arguments, absolute_path("."));
  const HistoryView view = open.view(arguments);
  if (arguments.has("outdir")) {
    const Path page = write_page(arguments.text("outdir"), html_page(view));
    tell_line("wrote the page " + short_path(absolute_path(page)));
  }
  return print_history(view, arguments.text("format", "text"), true);
}

int import_into_history(const Arguments& arguments) {
  ColumnChoices choices{arguments.all("key"), arguments.all("ignore")};
  for (const std::string& text : arguments.all("better")) {
    auto [metric, direction] = split_assignment(text, "--better");
    choices.directions.set(metric, std::move(direction));
  }
  std::vector<ImportedHistory> imported;
  for (const std::string& path : std::span(arguments.operands).subspan(1)) {
    History& added = imported.emplace_back(import_history(path, choices)).history;
    if (added.points.empty())
      fail("{} holds no value, so nothing was imported{}", path,
           added.warnings.empty() ? "" : '\n' + join(added.warnings, "\n"));
    for (SeriesName& series : added.series) {
      if (arguments.has("testbed")) series.keys.set(testbed_key, arguments.text("testbed"));
    }
  }
  const std::unique_ptr<HistoryStore> store =
      HistoryStore::open(arguments.text("store", "furlong.history"), absolute_path("."), arguments.text("remote"));
  for (ImportedHistory& each : imported) {
    const Reimport reimport(std::move(each), store->load());
    add_points(reimport.additions(), arguments, reimport.known_points());
    if (const std::optional<Replacement> replacement = reimport.replacement()) {
      store->add({to_record(*replacement)});
      if (replacement->outdated.empty()) continue;
      tell_line(fmt::format("they replace {} that an earlier import read otherwise",
                            counted(replacement->outdated.size(), "point")));
    }
  }
  return exit_status::fine;
}

}  // namespace furlong
