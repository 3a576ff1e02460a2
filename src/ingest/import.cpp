#include "ingest/import.hpp"

#include <unistd.h>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "base/hash.hpp"
#include "base/unicode.hpp"
#include "extract/builtin.hpp"
#include "extract/log/log_search.hpp"
#include "model/layout.hpp"

namespace furlong {
namespace {

std::string why_no_reader(const Strings& readers) {
  if (readers.empty()) return "in no known format; name a reader with --read ('furlong readers' lists them)";
  return fmt::format("it looks like the output of {}; choose one with --read", join(readers, " and of "));
}

bool is_built_in(const std::string& name) {
  return std::ranges::count(builtin_readers(), name, &BuiltinReader::name) > 0;
}

class Importer {
 public:
  Importer(const ImportRequest& request, ImportSummary& summary) : request_(request), summary_(summary) {
    if (!request.reader.empty()) reading_of(request.reader);
    check_results_folder(request.results);
    if (!Store::exists(request.results)) return;
    open_store().for_each_run(Runs::reusable, [&](Run& run) {
      if (!run.imported) return;
      known_[run.imported->identity] = {
          run.id,         run.fingerprint,    run.imported->path, run.benchmark, run.readers_digest,
          run.started_ms, run.log_states_date};
      if (is_built_in(run.benchmark)) recognised_.emplace_back(run.cell, run.benchmark);
      logs_.insert(log_identity(run));
      origins_[placed_identity(run)] = run.imported->identity;
    });
  }

  /// What became of one file.
  struct FileOutcome {
    const LogFile* file = nullptr;
    std::string reader{};
    std::optional<Run> run{};
    std::string why_unread{};
    bool is_in_no_format = false;
    bool unchanged = false;
  };

  /// Several threads may read at once.
  FileOutcome read(const LogFile& file) {
    if (access(file.path.c_str(), R_OK) != 0) return {.file = &file, .why_unread = errno_text(errno)};
    const Output output{{Log(valid_utf8(file.relative), file.path)}};
    if (!request_.reader.empty()) return read_with(request_.reader, file, output);
    const Strings readers = readers_that_recognise(output.streams.front());
    if (readers.size() == 1) return read_with(readers.front(), file, output);
    return {.file = &file, .why_unread = why_no_reader(readers), .is_in_no_format = readers.empty()};
  }

  void keep(FileOutcome outcome) {
    if (!outcome.why_unread.empty()) return unread_.push_back(std::move(outcome));
    if (request_.reader.empty()) recognised_.emplace_back(outcome.file->keys, outcome.reader);
    store(std::move(outcome));
  }

  /// A file whose name fits the pattern is of a run, which has failed if it left no result.
  void keep_unread() {
    for (const FileOutcome& unread : unread_) {
      const LogFile& file = *unread.file;
      const std::string reader = request_.reader.empty() ? reader_of_nearest(file.keys) : request_.reader;
      if (request_.name_pattern.empty() || reader.empty()) {
        summary_.unread.push_back(short_path(file.path) + ": " + unread.why_unread);
      } else if (unread.is_in_no_format) {
        store(read_with(reader, file, {{Log(valid_utf8(file.relative), file.path)}}));
      } else {
        store(read_with(reader, file, {}, unread.why_unread));
      }
    }
  }

  void finish() {
    if (store_) store_->commit();
  }

 private:
  struct Known {
    std::string id;
    std::string fingerprint;
    std::string source;
    std::string benchmark;
    std::string readers_digest;
    int64_t started_ms = 0;
    bool log_states_date = false;
  };

  /// With an `obstacle`, the file is not read, and that is why its run has failed.
  FileOutcome read_with(const std::string& reader, const LogFile& file, const Output& output,
                        const std::string& obstacle = {}) {
    const ReaderConfig& reader_config = reading_of(reader);
    Run run = identify(file, reader);
    run.invocation = invocation_.id;
    run.readers_digest = obstacle.empty() ? reader_config.digest : "";
    run.fingerprint = fingerprint_of(file.path, run.readers_digest);
    if (const auto same = origins_.empty() ? origins_.end() : origins_.find(placed_identity(run));
        same != origins_.end())
      run.imported->identity = same->second;
    if (request_.wanted && !request_.wanted(run.benchmark, run.cell)) return {&file, reader};
    if (const auto known = known_.find(run.imported->identity); known != known_.end() &&
                                                                known->second.readers_digest == run.readers_digest &&
                                                                is_same_log(known->second, file.path)) {
      return {.file = &file, .reader = reader, .unchanged = true};
    }
    if (obstacle.empty()) {
      read_output(run, reader_config, output);
    } else {
      run.status = status::incomplete;
      run.evidence = file.relative + ": " + obstacle;
    }
    return {&file, reader, std::move(run)};
  }

  /// That of the log whose keys are most like these. Empty if no log has been recognised.
  [[nodiscard]] std::string reader_of_nearest(const Keys& keys) const {
    if (recognised_.empty()) return {};
    const auto is_other = [&](const auto& log) { return log.second != recognised_.front().second; };
    if (std::ranges::none_of(recognised_, is_other)) return recognised_.front().second;
    return std::ranges::max_element(recognised_, {},
                                    [&](const auto& log) { return log.first.shared_with(keys).size(); })
        ->second;
  }

  void store(FileOutcome outcome) {
    summary_.unchanged += outcome.unchanged ? 1 : 0;
    if (!outcome.run) return;
    Run& run = *outcome.run;
    const auto entry = known_.find(run.imported->identity);
    const Known* known = entry != known_.end() ? &entry->second : nullptr;
    const bool is_read_again = known != nullptr && is_same_log(*known, outcome.file->path);
    if (known != nullptr && !is_read_again && is_older_than(run, *known, reading_of(outcome.reader))) {
      summary_.older.push_back(short_path(run.imported->path));
      return;
    }
    StoreWriter& store = open_store();
    define(run.benchmark, reading_of(outcome.reader));
    if (is_read_again && known->benchmark == run.benchmark) {
      run.id = known->id;
      store.update(run);
    } else {
      add(run, known);
    }
    ++summary_.statuses[run.status];
    summary_.warnings.add(run);
    for (const std::string& fact : run.promoted) add_once(summary_.promoted, fact);
  }

  void add(const Run& run, const Known* known) {
    StoreWriter& store = open_store();
    if (known != nullptr) {
      store.set_aside(known->id, invocation_.id);
      if (known->source != run.imported->path) summary_.superseded.push_back(short_path(known->source));
    } else if (logs_.contains(log_identity(run))) {
      ++summary_.under_other_keys;
    }
    if (added_ == 0) store.add(invocation_);
    store.add(run);
    if (++added_ % 5000 == 0) store.commit();
  }

  static bool is_older_than(const Run& run, const Known& known, const ReaderConfig& reader_config) {
    // The reader of the known run may not have looked for a date.
    const std::optional<int64_t> stated = known.log_states_date ? known.started_ms
                                          : is_same_log(known, known.source)
                                              ? stated_date(reader_config.dates, Log(known.source, known.source))
                                              : std::nullopt;
    return is_older(run, stated.value_or(known.started_ms), stated.has_value());
  }

  static std::string fingerprint_of(const Path& file, const std::string& readers_digest) {
    const FileStamp stamp = file_stamp(file).value_or(FileStamp{});
    return digest(fmt::format("{} {} {}", stamp.size, stamp.modified_ns, readers_digest));
  }

  /// A file that is written anew for each import is a new log each time.
  static std::string log_identity(const Run& run) { return fmt::format("{} {}", run.started_ms, run.imported->path); }

  /// The same file with the same keys is one run, whichever of the folders above it was named.
  static std::string placed_identity(const Run& run) {
    return fmt::format("{} {} {}", cell_identity(run.benchmark, run.cell), run.round, run.imported->path);
  }

  /// Logs that were unpacked together can have one size and date, so a namesake that is still there is compared.
  static bool is_same_log(const Known& known, const Path& file) {
    return known.fingerprint == fingerprint_of(file, known.readers_digest) &&
           (known.source == file || !path_exists(known.source) || have_same_bytes(known.source, file));
  }

  static Run identify(const LogFile& file, const std::string& reader) {
    const std::string round = file.keys.get("round", "1");
    Run run;
    run.id = new_id();
    run.benchmark = file.keys.get(benchmark_key, is_reader_file(reader) ? Path(reader).stem().string() : reader);
    run.cell = file.keys.without({"round", benchmark_key});
    run.round = static_cast<int>(parse_integer(round).value_or(1));
    run.started_ms = modified_ms(file.path);  // unless it states its date
    run.imported = {file.path, file.keys.identity() + file.relative};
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

  void define(const std::string& benchmark, const ReaderConfig& reader_config) {
    if (contains(defined_, benchmark)) return;
    defined_.push_back(benchmark);
    const auto stored = std::ranges::find(definitions_, benchmark, &BenchmarkInfo::name);
    if (stored != definitions_.end() && !stored->imported) return;  // a campaign's own definition stays
    open_store().save({benchmark, reader_config.metrics, {}, {}, reader_config.declared_keys(), true}, 0);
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
  std::vector<std::pair<Keys, std::string>> recognised_;  ///< The keys of each log, and its reader.
  std::vector<FileOutcome> unread_;
  size_t added_ = 0;
};

}  // namespace

std::string detect_reader(const Log& log, std::string& why_not) {
  const Strings readers = readers_that_recognise(log);
  if (readers.size() == 1) return readers.front();
  why_not = why_no_reader(readers);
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
    for (Importer::FileOutcome& outcome : ahead.front().get()) importer.keep(std::move(outcome));
    done = std::min(done + each, files.size());
    request.on_progress(done, files.size());
  }
  summary.stopped = should_stop();
  if (!summary.stopped) importer.keep_unread();
  importer.finish();
  return summary;
}

}  // namespace furlong
