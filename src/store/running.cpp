#include "store/running.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "model/layout.hpp"
#include "store/run_record.hpp"

namespace furlong {
RunningFolder::RunningFolder(const Path& results, size_t worker, std::string boot_id)
    : path_(layout::worker_folder(results, worker)), boot_id_(std::move(boot_id)) {
  make_folders(path_);
  note_ = Descriptor::open(path_ / layout::run_note_name, O_WRONLY | O_CREAT | O_TRUNC);
}

RunningFolder::~RunningFolder() {
  note_ = Descriptor();
  std::error_code ignored;
  if (!keep_) std::filesystem::remove_all(path_, ignored);
}

void RunningFolder::note(const Run& run) {
  // It is written over the last note, whose end may stay: only the first line is ever read.
  lseek(note_.get(), 0, SEEK_SET);
  note_.write(note_to_text({run, boot_id_}), (path_ / layout::run_note_name).native());
  if (const auto now = std::chrono::steady_clock::now(); now - synced_ >= std::chrono::seconds(1)) {
    fsync(note_.get());
    synced_ = now;
  }
}

std::vector<UnfinishedRun> noted_runs(const Path& folder) {
  std::vector<UnfinishedRun> found;
  for (const Path& file : layout::worker_files(folder, layout::run_note_name)) {
    std::optional<RunNote> note = note_from_text(read_if_possible(file));
    if (note) found.push_back({std::move(note->run), note->boot_id, file.parent_path()});
  }
  return found;
}

std::vector<UnfinishedRun> unfinished_runs(const Store& store) {
  std::vector<UnfinishedRun> found = noted_runs(store.folder());
  std::erase_if(found, [&](const UnfinishedRun& unfinished) { return store.has_run(unfinished.run.id); });
  return found;
}

Run settle_unfinished(UnfinishedRun unfinished, const Path& results, const std::string& status,
                      const std::string& why) {
  Run run = std::move(unfinished.run);
  run.end_as(status, why);
  for (const Path& log : find_files(unfinished.folder, "*.log")) {
    if (file_stamp(log).value_or(FileStamp{}).size == 0) continue;
    make_folders(results / run.logs.folder);
    std::filesystem::rename(log, results / run.logs.folder / log.filename());
  }
  run.logs.files = static_cast<int>(list_files(results / run.logs.folder).size());
  if (run.logs.files == 0) run.logs.folder.clear();
  return run;
}

std::vector<Run> recover_unfinished(StoreWriter& store, const std::string& boot_id) {
  std::vector<Run> recovered;
  for (const UnfinishedRun& unfinished : unfinished_runs(store)) {
    const bool lost = unfinished.boot_id != boot_id;
    if (unfinished.run.is_warm_up() && !lost) continue;
    const Run& run = recovered.emplace_back(
        settle_unfinished(unfinished, store.folder(), lost ? status::lost : status::interrupted,
                          lost ? "the machine went down during this run" : "furlong was killed during this run"));
    if (lost) store.replace_lost(run);
    store.add(run);
  }
  store.commit();
  for (const Path& file : layout::worker_files(store.folder(), layout::run_note_name)) {
    std::filesystem::remove_all(file.parent_path());
  }
  return recovered;
}

}  // namespace furlong
