#include "workflows/history/files/history_store.hpp"

#include <set>

#include "workflows/history/files/branch_history.hpp"
#include "workflows/history/files/records.hpp"

namespace furlong {
namespace {

/// In their order, since a later import may go back to an earlier reading.
void leave_out_replaced(History& history) {
  std::ranges::stable_sort(history.replacements, {}, &Replacement::made_ms);
  std::set<std::string> outdated;
  for (const Replacement& replacement : history.replacements) {
    outdated.insert(replacement.outdated.begin(), replacement.outdated.end());
    for (const std::string& record : replacement.current) outdated.erase(record);
  }
  std::erase_if(history.points, [&](const HistoryPoint& point) { return outdated.contains(point.record); });
}

}  // namespace

std::unique_ptr<HistoryStore> HistoryStore::open(const std::string& name, const Path& near, const std::string& remote) {
  constexpr std::string_view prefix = "git:";
  if (name.starts_with(prefix)) return std::make_unique<BranchHistory>(name.substr(prefix.size()), near, remote);
  if (name.empty() || file_stamp(name)) fail("--store: '{}' is no folder; name a folder, or git:BRANCH", name);
  return std::make_unique<FolderHistory>(absolute_path(name));
}

History HistoryStore::load() {
  History history;
  SeriesList list(history.series);
  for_each_file([&](const std::string& name, std::string_view text) { read_record(name, text, history, list); });
  leave_out_replaced(history);
  std::ranges::stable_sort(history.points, {}, &HistoryPoint::measured_ms);
  std::ranges::stable_sort(history.proofs, {}, &Proof::made_ms);
  std::ranges::stable_sort(history.acceptances, {}, &HistoryAcceptance::made_ms);
  return history;
}

size_t FolderHistory::add(const Strings& records) {
  size_t added = 0;
  for (const std::string& record : records) {
    const Path file = folder_ / record_name(record);
    if (read_if_possible(file) == record) continue;
    make_folders(file.parent_path());
    write_file(file, record, records.size() == 1);  // an import can be made again, and a measurement cannot
    ++added;
  }
  return added;
}

void FolderHistory::for_each_file(const VisitFile& visit) {
  for (const std::string& name : is_folder(folder_) ? list_files(folder_) : Strings{}) {
    if (!is_record_name(name)) continue;
    const std::string text = read_if_possible(folder_ / name);
    if (path_exists(folder_ / name)) visit(name, text);  // another job may just have pushed it
  }
}

}  // namespace furlong
