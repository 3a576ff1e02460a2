#include "workflows/history/open_history.hpp"

#include "revisions/repository.hpp"
#include "workflows/history/files/reimport.hpp"

namespace furlong {

OpenHistory::OpenHistory(HistoryPlace place, const Path& folder, Progress& progress)
    : store(HistoryStore::open(place.name, folder, place.remote)), place_(std::move(place)), progress_(progress) {
  const bool is_in_repository = checked_out(folder).has_value();
  if (is_in_repository) keep_folder_private(folder, "{here}");
  history = store->load();
  if (!is_in_repository && !place_.branch) return;
  line = CommitLine(list_commits(git_.emplace(folder), place_.branch.value_or("HEAD"), Place::named("--branch")));
}

Commit OpenHistory::commit_named(const std::string& ref) const {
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
  if (shown.trends.empty()) fail("no series matches the selection; 'furlong history show' lists them all");
  if (std::ranges::any_of(shown.trends, [](const Trend& trend) { return trend.attached < trend.points.size(); })) {
    shown.remarks.push_back(
        {Remark::Kind::left_out,
         fmt::format("Some points are detached: their commits are not on {}, so no step is looked for among them.{}",
                     place_.branch.value_or("HEAD"),
                     git_ && git_->is_shallow() ? " This clone is shallow; fetch all of it." : "")});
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

void OpenHistory::accept(const HistoryAcceptance& acceptance) {
  if (acceptance.commit.hash.size() < 7)
    fail("git knows no commit '{}'; check its spelling, or give at least 7 digits of its hash", acceptance.commit.hash);
  const auto accepted = [&] {
    size_t count = 0;
    for (const Trend& trend : view(Selection(acceptance.only, acceptance.except)).trends) {
      count += std::ranges::count_if(trend.findings, [&](const Finding& each) {
        return each.acceptance != nullptr && (acceptance.is_undone || each.acceptance == &history.acceptances.back());
      });
    }
    return count;
  };
  const size_t before = acceptance.is_undone ? accepted() : 0;
  history.acceptances.push_back(acceptance);
  const size_t changed = acceptance.is_undone ? before - accepted() : accepted();
  if (changed == 0 && (acceptance.is_undone || acceptance.commit.tree.empty())) {
    fail("no selected {} came with {}; 'furlong history show' lists the commits",
         acceptance.is_undone ? "acceptance" : "step", short_hash(acceptance.commit.hash));
  }
  store->add({to_record(acceptance)});
  if (changed == 0)
    progress_.warn("no step is known at that commit yet; the acceptance holds for any that is found there");
  progress_.note(fmt::format("{} {} at {}", acceptance.is_undone ? "no longer accepted:" : "accepted",
                             counted(changed, "change"), short_hash(acceptance.commit.hash)));
}

}  // namespace furlong
