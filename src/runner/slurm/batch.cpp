#include "runner/slurm/batch.hpp"

#include <dirent.h>
#include <unistd.h>

#include "model/layout.hpp"
#include "runner/store_recorder.hpp"

namespace furlong {
namespace {

const std::string manifest_name = "jobs.json";

/// A network file system remembers that a file was not there, until its folder is opened again.
void look_afresh(const Path& folder) {
  if (DIR* listing = opendir(folder.c_str())) closedir(listing);
}

void write_manifest(const Path& folder, const SlurmJobs& jobs, size_t tasks) {
  JsonWriter json(Audience::furlong);
  json.begin_object().member("name", jobs.name).member("user", jobs.user);
  json.member("clusters", jobs.clusters).member("tasks", tasks);
  write_file(folder / manifest_name, json.end_object().take(), true);
}

}  // namespace

RunRecord read_record(const Path& file) { return record_from_text(read_file(file, largest_batch_file)); }

SlurmBatch::SlurmBatch(Path folder) : folder_(std::move(folder)) {
  const Node manifest = parse_json(read_file(folder_ / manifest_name));
  jobs_ = {manifest.text_of("name"), manifest.text_of("user"), manifest.at("clusters").texts()};
  taken_.resize(manifest.at("tasks").count());
  done_.resize(taken_.size());
}

SlurmBatch SlurmBatch::create(const Path& results, const std::string& name, const Strings& clusters, size_t tasks) {
  const std::string id = new_id().substr(0, 20);
  const Path folder = layout::slurm_batches(results) / id;
  make_folders(folder);
  write_manifest(folder, {name + '-' + id, std::to_string(getuid()), clusters}, tasks);
  SlurmBatch batch(folder);
  write_file(batch.program(), read_file("/proc/self/exe", largest_batch_file), true);
  std::filesystem::permissions(batch.program(), std::filesystem::perms::owner_exec, std::filesystem::perm_options::add);
  return batch;
}

void SlurmBatch::add_cluster(const std::string& cluster) {
  if (cluster.empty() || contains(jobs_.clusters, cluster)) return;
  jobs_.clusters.push_back(cluster);
  write_manifest(folder_, jobs_, tasks());
}

std::vector<SlurmBatch> SlurmBatch::all_in(const Path& results) {
  std::vector<SlurmBatch> batches;
  for (const Path& manifest : find_files(layout::slurm_batches(results), "*/" + manifest_name)) {
    batches.emplace_back(manifest.parent_path());
  }
  return batches;
}

void SlurmBatch::collect(StoreWriter& store, const Stored& stored) {
  for (size_t task = 0; task < tasks(); ++task) {
    if (done_[task]) continue;
    look_afresh(task_folder(task));
    done_[task] = path_exists(task_folder(task) / "done");  // before the records, or the last could be missed
    for (size_t& next = taken_[task]; path_exists(record_file(task, next)); ++next) {
      const RunRecord record = read_record(record_file(task, next));
      was_disturbed_ |= record.run.status == status::lost;
      if (store_record(store, record)) stored(record);
    }
  }
  store.commit();
}

std::vector<Path> SlurmBatch::finish(StoreWriter& store, const Stored& stored) {
  collect(store, stored);
  const bool wanted = !is_cancelled();
  for (size_t task = 0; task < tasks(); ++task) {
    if (done_[task]) continue;
    for (const UnfinishedRun& unfinished : noted_runs(task_folder(task))) {
      if (store.has_run(unfinished.run.id) || (unfinished.run.is_warm_up() && !wanted)) continue;
      const Run run = settle_unfinished(
          unfinished, results(), wanted ? status::lost : status::interrupted,
          wanted ? "its Slurm job ended during this run: cancelled, out of time or memory, or its node failed"
                 : "the campaign was cancelled during this run");
      if (wanted) store.replace_lost(run);
      store.add(run);
      // The first time, it is tried again.
      stored({run, {}, run.attempt == 1 ? Strings{run.id} : Strings{}, {}});
    }
  }
  store.commit_to_disk();

  std::vector<Path> logs;
  for (const Path& log : find_files(folder_, "*.log")) {
    if (file_stamp(log).value_or(FileStamp{}).size == 0) continue;
    logs.push_back(layout::slurm_logs(results()) / log.filename());
    make_folders(logs.back().parent_path());
    std::filesystem::rename(log, logs.back());
  }
  // A network file system keeps a file that a node still has open, and without the manifest it does no harm.
  std::filesystem::remove(folder_ / manifest_name);
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
  std::filesystem::remove(folder_.parent_path(), ignored);
  return logs;
}

}  // namespace furlong
