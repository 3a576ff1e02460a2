#include "workflows/history/open_history.hpp"

#include "revisions/repository.hpp"
#include "workflows/history/files/reimport.hpp"

namespace furlong {
namespace {

/// After an amended commit, the last word on the code may be a detached point, while the branch's tip has none.
bool may_hide_a_worsening(const Trend& trend, const CommitLine& line) {
  if (trend.attached == trend.points.size()) return false;
  const TrendPoint& last = trend.points[trend.attached - 1];
  const TrendPoint latest =
      std::ranges::max(trend.points, {}, [](const TrendPoint& each) { return each.point->measured_ms; });
  const double worsening = trend.name.worsening(latest.level - last.level);
  return !latest.position && latest.point->was_measured() && !line.ends_with(last.point->commit) &&
         worsening > trend.name.threshold * std::abs(last.level) &&
         std::ranges::none_of(trend.findings, &Finding::is_rebased);
}

}  // namespace

OpenHistory::OpenHistory(HistoryPlace place, const Path& folder, Progress& progress)
    : store(HistoryStore::open(place.name, folder, place.remote)), place_(std::move(place)), progress_(progress) {
  const bool is_in_repository = checked_out(folder).has_value();
  if (is_in_repository) keep_folder_private(folder, "{here}");
  history = store->load();
  if (!is_in_repository && !place_.branch) return;
  line = CommitLine(list_commits(git_.emplace(folder), place_.branch.value_or("HEAD"), Place::named("--branch")));
  for (const HistoryPoint& point : history.points) {
    const Commit& commit = point.commit;
    if (commit.tag.empty() || &line.present(commit) != &commit) continue;
    const ToolAnswer fork = git_->ask({"merge-base", "--end-of-options", commit.hash, place_.branch.value_or("HEAD")});
    // A tag that is not here has no merge base, and one that was merged is its own. Both stay at their date.
    if (fork) line.add_fork(commit.hash, std::string(trim(fork.output)));
  }
}

Commit OpenHistory::commit_named(const std::string& ref) const {
  for (const HistoryPoint& point : history.points | std::views::reverse) {
    if (point.commit.hash.empty() && point.was_measured() && iso_time(point.commit.date_ms) == ref) return point.commit;
  }
  const std::optional<std::string> hash = git_ && !ref.empty() ? git_->find_commit(ref) : std::nullopt;
  return git_ && hash ? look_up_commit(*git_, *hash) : Commit{ref};
}

Selection OpenHistory::resolved(Selection selection) const {
  Strings keys;
  for (const SeriesName& series : history.series) {
    for (const auto& [key, value] : series.keys) add_once(keys, key);
  }
  selection.resolve(keys, {});
  return selection;
}

HistoryView OpenHistory::view(const Selection& selection, const std::string& title) const {
  if (history.points.empty()) {
    for (const std::string& warning : history.warnings) progress_.warn(warning);
    fail("the history {} has no points; name another with --store, or add some with 'furlong history record'",
         place_.name);
  }
  HistoryView shown{title, trends_of(history, line, resolved(selection)), &line,
                    remarks_of(Remark::Kind::unread, history.warnings)};
  shown.store_flags = place_.flags;
  if (shown.trends.empty()) fail("no series matches the selection; 'furlong history show' lists them all");
  const auto is_cut_off = [&](const Trend& trend) {
    return std::ranges::any_of(trend.points, [](const TrendPoint& each) {
      return !each.position && each.point->was_measured() && !each.point->commit.hash.empty();
    });
  };
  if (std::ranges::any_of(shown.trends, [&](const Trend& trend) { return may_hide_a_worsening(trend, line); })) {
    shown.remarks.push_back(
        {Remark::Kind::unread, fmt::format("The latest point is worse than the last one on {0}, and is detached. {0} "
                                           "may have that change too; measure it with 'furlong history record'.",
                                           place_.branch.value_or("HEAD"))});
  }
  if (git_ && git_->is_shallow() && std::ranges::any_of(shown.trends, is_cut_off)) {
    shown.remarks.push_back(
        {Remark::Kind::unread, "The commits of some points are not here." + git_->advice_if_shallow(place_.remote)});
  } else if (std::ranges::any_of(shown.trends,
                                 [](const Trend& trend) { return trend.attached < trend.points.size(); })) {
    shown.remarks.push_back(
        {Remark::Kind::left_out,
         fmt::format("Some points are detached: their commits are not on {}, so no step is looked for among them.",
                     place_.branch.value_or("HEAD"))});
  }
  return shown;
}

void add_points(HistoryStore& store, const std::string& name, const History& added, Progress& progress, size_t known) {
  for (const std::string& warning : added.warnings) progress.warn(warning);
  Strings records;
  for (const HistoryPoint& point : added.points) records.push_back(to_record(point, added.series));
  const size_t fresh = store.add(records);
  known += records.size() - fresh;
  progress.note(fmt::format("added {} to {}{}", counted(fresh, "point"), name,
                            known > 0 ? fmt::format("; it had {} already", known) : ""));
}

void import_histories(const Strings& paths, const ColumnChoices& choices, const std::optional<std::string>& testbed,
                      const HistoryPlace& place, Progress& progress) {
  std::vector<ImportedHistory> imported;
  for (const std::string& path : paths) {
    History& added = imported.emplace_back(import_history(path, choices)).history;
    if (added.points.empty())
      fail("{} holds no value, so nothing was imported{}", path,
           added.warnings.empty() ? "" : '\n' + join(added.warnings, "\n"));
    for (SeriesName& series : added.series) {
      if (testbed) series.keys.set(testbed_key, *testbed);
    }
  }
  const std::unique_ptr<HistoryStore> store = HistoryStore::open(place.name, absolute_path("."), place.remote);
  for (ImportedHistory& each : imported) {
    const Reimport reimport(std::move(each), store->load());
    add_points(*store, place.name, reimport.additions(), progress, reimport.known_points());
    const std::optional<Replacement> replacement = reimport.replacement();
    if (!replacement) continue;
    store->add({to_record(*replacement)});
    if (!replacement->outdated.empty())
      progress.note(fmt::format("they replace {} that an earlier import read otherwise",
                                counted(replacement->outdated.size(), "point")));
  }
}

}  // namespace furlong
