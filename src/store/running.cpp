#include "store/running.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/json.hpp"

namespace furlong {
namespace {

const std::string running_name = "running";
const std::string note_name = "run.json";

}  // namespace

RunningFolder::RunningFolder(const Path& results, size_t worker, std::string boot_id)
    : path_(results / (worker == 0 ? running_name : fmt::format("{}-{}", running_name, worker + 1))),
      boot_id_(std::move(boot_id)) {
  make_folders(path_);
  note_ = Descriptor::open(path_ / note_name, O_WRONLY | O_CREAT | O_TRUNC);
}

RunningFolder::~RunningFolder() {
  note_ = Descriptor();
  std::error_code ignored;
  if (!keep_) std::filesystem::remove_all(path_, ignored);
}

void RunningFolder::note(const Run& run) {
  JsonWriter json;
  json.begin_object().member("id", run.id).member("benchmark", run.benchmark).member("cell", run.cell);
  json.member("fingerprint", run.fingerprint)
      .member("commit", run.commit)
      .member("round", run.round)
      .member("attempt", run.attempt);
  json.member("started_ms", run.started_ms)
      .member("host", run.host)
      .member("machine", run.machine)
      .member("logs", run.logs);
  // It is written over the last note, whose end may stay: only the first value is ever read.
  lseek(note_.get(), 0, SEEK_SET);
  note_.write(json.member("boot_id", boot_id_).end_object().take() + '\n', (path_ / note_name).native());
  if (const auto now = std::chrono::steady_clock::now(); now - synced_ >= std::chrono::seconds(1)) {
    fsync(note_.get());
    synced_ = now;
  }
}

std::vector<UnfinishedRun> noted_runs(const Path& folder) {
  std::vector<UnfinishedRun> found;
  for (const Path& file : find_files(folder, running_name + "*/" + note_name)) {
    const JsonPrefix parsed = parse_json_prefix(read_if_possible(file));
    const Node& note = parsed.value;
    if (!parsed.whole || note.find("boot_id") == nullptr) continue;
    Run run;
    run.id = note.text_of("id");
    run.benchmark = note.text_of("benchmark");
    run.cell = note.at("cell").keys();
    run.fingerprint = note.text_of("fingerprint");
    run.commit = note.text_of("commit");
    run.round = note.at("round").count();
    run.attempt = note.at("attempt").count();
    run.started_ms = std::stoll(note.text_of("started_ms"));
    run.host = note.text_of("host");
    run.machine = note.text_of("machine");
    run.logs = note.text_of("logs");
    found.push_back({std::move(run), note.text_of("boot_id"), file.parent_path()});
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
  run.status = run.ending = status;
  run.evidence = run.ending_note = why;
  for (const Path& log : find_files(unfinished.folder, "*.log")) {
    if (file_stamp(log).value_or(FileStamp{}).size == 0) continue;
    make_folders(results / run.logs);
    std::filesystem::rename(log, results / run.logs / log.filename());
  }
  run.log_files = static_cast<int>(list_files(results / run.logs).size());
  if (run.log_files == 0) run.logs.clear();
  return run;
}

std::vector<Run> recover_unfinished(StoreWriter& store, const std::string& boot_id) {
  std::vector<Run> recovered;
  for (const UnfinishedRun& unfinished : unfinished_runs(store)) {
    const bool lost = unfinished.boot_id != boot_id;
    if (unfinished.run.round == 0 && !lost) continue;  // a warm-up
    const Run& run = recovered.emplace_back(
        settle_unfinished(unfinished, store.folder(), lost ? status::lost : status::interrupted,
                          lost ? "the machine went down during this run" : "furlong was killed during this run"));
    if (lost) store.replace_lost(run);
    store.add(run);
  }
  store.commit();
  for (const Path& file : find_files(store.folder(), running_name + "*/" + note_name)) {
    std::filesystem::remove_all(file.parent_path());
  }
  return recovered;
}

}  // namespace furlong
