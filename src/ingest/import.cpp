#include "ingest/import.hpp"

#include <unistd.h>

#include <deque>
#include <future>
#include <mutex>
#include <thread>
#include <unordered_set>
#include "base/hash.hpp"
#include "base/unicode.hpp"
#include "extract/builtin.hpp"
#include "ingest/log_files.hpp"
#include "model/layout.hpp"

namespace furlong {
namespace {

class Importer {
 public:
  Importer(const ImportRequest& request, ImportSummary& summary) : request_(request), summary_(summary) {
    if (!request.reader.empty()) reading_of(request.reader);
    check_results_folder(request.results);
    if (!Store::exists(request.results)) return;
    open_store().for_each_run(Runs::reusable, [&](Run& run) {
      if (!run.imported) return;
      known_[run.imported->identity] = {run.id, run.fingerprint, run.imported->path};
      logs_.insert(log_identity(run));
      origins_[placed_identity(run)] = run.imported->identity;
    });
  }

  /// What became of one file.
  struct FileOutcome {
    std::optional<Run> run{};
    const ReaderConfig* reading = nullptr;
    std::string why_unread{};
    bool unchanged = false;
  };

  /// Several threads may read at once.
  FileOutcome read(const LogFile& file) {
    if (access(file.path.c_str(), R_OK) != 0) {
      return {.why_unread = fmt::format("{}: {}", short_path(file.path), errno_text(errno))};
    }
    const Output output{{Log(valid_utf8(file.relative), file.path)}};
    std::string why_not;
    const std::string reader =
        request_.reader.empty() ? detect_reader(output.streams.front(), why_not) : request_.reader;
    if (reader.empty()) return {.why_unread = short_path(file.path) + ": " + why_not};
    const ReaderConfig& reading = reading_of(reader);
    Run run = identify(file, reader, reading);
    run.invocation = invocation_.id;
    if (const auto same = origins_.empty() ? origins_.end() : origins_.find(placed_identity(run));
        same != origins_.end())
      run.imported->identity = same->second;
    if (request_.wanted && !request_.wanted(run.benchmark, run.cell)) return {};
    if (const auto known = known_.find(run.imported->identity);
        known != known_.end() && is_same_log(known->second, run)) {
      return {.unchanged = true};
    }
    read_output(run, reading, output);
    return {std::move(run), &reading};
  }

  void keep(const FileOutcome& outcome) {
    summary_.unchanged += outcome.unchanged ? 1 : 0;
    if (!outcome.why_unread.empty()) summary_.unread.push_back(outcome.why_unread);
    if (!outcome.run) return;
    const Run& run = *outcome.run;
    StoreWriter& store = open_store();
    define(run.benchmark, *outcome.reading);
    if (const auto known = known_.find(run.imported->identity); known != known_.end()) {
      store.set_aside(known->second.id, invocation_.id);
      if (known->second.source != run.imported->path) summary_.superseded.push_back(short_path(known->second.source));
    } else if (logs_.contains(log_identity(run))) {
      ++summary_.under_other_keys;
    }
    if (added_ == 0) store.add(invocation_);
    store.add(run);
    ++summary_.statuses[run.status];
    summary_.warnings.add(run);
    for (const std::string& fact : run.promoted) add_once(summary_.promoted, fact);
    if (++added_ % 5000 == 0) store.commit();
  }

  void finish() {
    if (store_) store_->commit();
  }

 private:
  struct Known {
    std::string id;
    std::string fingerprint;
    std::string source;
  };

  /// A file that is written anew for each import is a new log each time.
  static std::string log_identity(const Run& run) { return fmt::format("{} {}", run.started_ms, run.imported->path); }

  /// The same file with the same keys is one run, whichever of the folders above it was named.
  static std::string placed_identity(const Run& run) {
    return fmt::format("{} {} {}", cell_identity(run.benchmark, run.cell), run.round, run.imported->path);
  }

  /// Logs that were unpacked together can have one size and date, so a namesake that is still there is compared.
  static bool is_same_log(const Known& known, const Run& run) {
    return known.fingerprint == run.fingerprint && (known.source == run.imported->path || !path_exists(known.source) ||
                                                    file_digest(known.source) == file_digest(run.imported->path));
  }

  static Run identify(const LogFile& file, const std::string& reader, const ReaderConfig& reading) {
    const FileStamp stamp = file_stamp(file.path).value_or(FileStamp{});
    const std::string round = file.keys.get("round", "1");
    Run run;
    run.id = new_id();
    run.benchmark = file.keys.get(benchmark_key, is_reader_file(reader) ? Path(reader).stem().string() : reader);
    run.cell = file.keys.without({"round", benchmark_key});
    run.round = static_cast<int>(parse_integer(round).value_or(1));
    run.started_ms = stamp.modified_ns / 1'000'000;
    run.imported = {file.path, file.keys.identity() + file.relative};
    run.fingerprint = digest(fmt::format("{} {} {}", stamp.size, stamp.modified_ns, reading.digest));
    return run;
  }

  const ReaderConfig& reading_of(const std::string& reader) {
    const std::lock_guard lock(readings_lock_);
    const auto found = readings_.find(reader);
    return found != readings_.end() ? found->second : readings_.emplace(reader, load_reading(reader)).first->second;
  }

  /// Not before there is something to store, so that a failed import leaves no folder behind.
  StoreWriter& open_store() {
    if (store_) return *store_;
    store_.emplace(request_.results);
    definitions_ = store_->definitions();
    return *store_;
  }

  void define(const std::string& benchmark, const ReaderConfig& reading) {
    if (contains(defined_, benchmark)) return;
    defined_.push_back(benchmark);
    const auto stored = std::ranges::find(definitions_, benchmark, &BenchmarkInfo::name);
    if (stored != definitions_.end() && !stored->imported) return;  // a campaign's own definition stays
    open_store().save({benchmark, reading.metrics, {}, {}, reading.declared_keys(), true}, 0);
  }

  const ImportRequest& request_;
  ImportSummary& summary_;
  Invocation invocation_;
  std::map<std::string, ReaderConfig> readings_;
  std::mutex readings_lock_;
  std::optional<StoreWriter> store_;
  std::vector<BenchmarkInfo> definitions_;
  Strings defined_;
  std::unordered_map<std::string, Known> known_;
  std::unordered_set<std::string> logs_;
  std::unordered_map<std::string, std::string> origins_;
  size_t added_ = 0;
};

}  // namespace

std::string detect_reader(const Log& log, std::string& why_not) {
  const Strings readers = readers_that_recognise(log);
  if (readers.size() == 1) return readers.front();
  why_not = readers.empty()
                ? "in no known format; name a reader with --read ('furlong readers' lists them)"
                : fmt::format("it looks like the output of {}; choose one with --read", join(readers, " and of "));
  return {};
}

ImportSummary import_logs(const ImportRequest& request, const std::function<bool()>& should_stop) {
  ImportSummary summary;
  const std::vector<LogFile> files = find_logs(request, summary.unmatched);
  Importer importer(request, summary);
  const auto read_some = [&](size_t first, size_t end) {
    std::vector<Importer::FileOutcome> outcomes;
    for (size_t i = first; i < end && !should_stop(); ++i) outcomes.push_back(importer.read(files[i]));
    return outcomes;
  };
  // A few threads read ahead of the one that stores, which keeps the files' order.
  const size_t readers = std::clamp(std::thread::hardware_concurrency(), 2U, 4U);
  const size_t each = std::clamp<size_t>(files.size() / 100, 1, 250);
  std::deque<std::future<std::vector<Importer::FileOutcome>>> ahead;
  for (size_t next = 0, done = 0; next < files.size() || !ahead.empty(); ahead.pop_front()) {
    for (; next < files.size() && ahead.size() <= readers; next += each) {
      ahead.push_back(std::async(std::launch::async, read_some, next, std::min(next + each, files.size())));
    }
    for (const Importer::FileOutcome& outcome : ahead.front().get()) importer.keep(outcome);
    done = std::min(done + each, files.size());
    request.on_progress(done, files.size());
  }
  summary.stopped = should_stop();
  importer.finish();
  return summary;
}

}  // namespace furlong
