#include "extract/log/run_files.hpp"

#include <unistd.h>
#include <thread>

#include "base/unicode.hpp"

namespace furlong {
namespace {

/// Stands for `{out}` at the start of a path, wherever the results folder is by now.
const std::string out_mark = "{out}";

constexpr size_t most_watched_files = 1000;

struct FirstRow {
  size_t line = 0;
  Strings columns{};
};

FirstRow first_row_in(const Reader& reader, std::string_view bytes) {
  FirstRow first;
  const auto take = [&](const std::vector<Row>& rows) {
    if (first.line > 0 || rows.empty()) return;
    first.line = rows.front().spot.line_number();
    for (const Field& field : rows.front().fields) first.columns.push_back(field.name);
  };
  const RowSink sink{take, [](const Spot&, const std::string&) {}, [](const std::string&) {}};
  const Log text = Log("", {}).inner("", take_utf8(bytes, take_encoding(bytes)));
  if (text.whole() == nullptr) return first;
  if (reader.kind == Reader::Kind::table) table_rows(reader, *text.whole(), sink);
  if (reader.kind == Reader::Kind::csv) csv_rows(reader, *text.whole(), sink);
  return first;
}

/// The lines above the first row of a table, unless the rest has a header of its own.
size_t header_lines(const std::vector<Reader>& readers, std::string_view whole, std::string_view rest) {
  for (const Reader& reader : readers) {
    if (const size_t lines = header_lines(reader.parts, whole, rest)) return lines;
    const FirstRow first = first_row_in(reader, whole);
    if (first.line > 0 && first.columns != first_row_in(reader, rest).columns) return first.line - 1;
  }
  return 0;
}

}  // namespace

bool reads_outside_out(const Reader& reader) { return reader.reads_files() && !reader.from.starts_with(out_mark); }

RunFiles::RunFiles(const ReaderConfig& config, Keys placeholders, Path base, Path run_folder)
    : config_(config), placeholders_(std::move(placeholders)), base_(std::move(base)), folder_(std::move(run_folder)) {
  placeholders_.set("out", out_mark);
}

Path RunFiles::place_of(const std::string& folder) const {
  if (folder.starts_with(out_mark)) return folder_ / (run_file::out + folder.substr(out_mark.size()));
  Path place = folder_ / run_file::kept;
  const Path relative = (base_ / folder).lexically_normal().lexically_relative(base_);
  const bool outside = !relative.empty() && *relative.begin() == "..";
  const bool keeps_whole_path = outside && folder.starts_with('/');
  const Path parts = keeps_whole_path ? Path("_root" + folder).lexically_normal() : relative;
  for (const Path& part : parts) place /= part == ".." ? "_up" : part;
  return place;
}

void RunFiles::for_each_pattern(const std::function<void(const NamePattern&, const Path& copies)>& visit) const {
  for (const Reader& reader : config_.readers) {
    if (!reads_outside_out(reader)) continue;
    const NamePattern pattern(reader.from, reader.place, placeholders_);
    visit(pattern, place_of(pattern.folder()));
  }
}

template <typename Visit>
void RunFiles::for_each_outside(Visit visit) const {
  for_each_pattern([&](const NamePattern& pattern, const Path& copies) {
    for (const auto& [name, keys] : pattern.files_in(base_ / pattern.folder())) {
      const Path file = base_ / pattern.folder() / name;
      if (const std::optional<FileStamp> stamp = file_stamp(file)) visit(file, *stamp, copies / name);
    }
  });
}

void RunFiles::look_before() {
  is_live_ = true;
  int64_t newest_ms = 0;
  for_each_outside([&](const Path& file, const FileStamp& stamp, const Path& /*copy*/) {
    stamps_[file] = stamp;
    if (stamp.size > 0 && access(file.c_str(), R_OK) == 0) {
      EarlierContent& earlier = earlier_.try_emplace(file, file).first->second;
      if (earlier_.size() <= most_watched_files) earlier.watch(file);
    }
    newest_ms = std::max(newest_ms, stamp.changed_ns / 1'000'000);
  });
  // File times move in ticks. Within the tick of its last change, a file could be written again without a trace.
  constexpr int64_t longest_tick_ms = 12;
  if (const int64_t age = now_ms() - newest_ms; age >= 0 && age < longest_tick_ms) {
    std::this_thread::sleep_for(std::chrono::milliseconds(longest_tick_ms - age));
  }
}

void RunFiles::doubt_origin_of(const std::string& name) {
  doubt_ = fmt::format(
      "{} still holds what it held before the run, so it may have the numbers of earlier runs; write to {{out}}, or "
      "remove it "
      "in 'prepare'",
      name);
}

void RunFiles::keep_copy(const Path& file, const Path& copy) {
  make_folders(copy.parent_path());
  if (const auto found = earlier_.find(file); found != earlier_.end()) {
    const EarlierContent& earlier = found->second;
    const bool is_untouched = earlier.is_untouched_in(file);
    if (is_untouched && !earlier.has_size_of(file)) {
      earlier.copy_rest(file, copy, std::bind_front(header_lines, std::cref(config_.readers)));
      return;
    }
    if (is_untouched || earlier.is_part_of(file)) doubt_origin_of(short_path(file));
  }
  std::error_code error;
  std::filesystem::copy_file(file, copy, std::filesystem::copy_options::overwrite_existing, error);
  errno = error.value();
  if (error) fail_system("keep a copy of", short_path(file));
}

bool RunFiles::keep_written() {
  bool any = false;
  for_each_outside([&](const Path& file, const FileStamp& stamp, const Path& copy) {
    if (std::exchange(stamps_[file], stamp) == stamp) return;
    keep_copy(file, copy);
    copies_.insert(copy);
    any = true;
  });
  return any;
}

FoundFiles RunFiles::find(const Reader& reader) const {
  const NamePattern pattern(reader.from, reader.place, placeholders_);
  const Path place = place_of(pattern.folder());
  FoundFiles found;
  for (auto& [name, keys] : pattern.files_in(place)) {
    found.files.push_back({pattern.folder() + name, place / name, std::move(keys)});
  }
  if (found.files.empty()) found.absence = why_absent(reader, pattern);
  return found;
}

std::string RunFiles::why_absent(const Reader& reader, const NamePattern& pattern) const {
  std::vector<std::pair<std::string, Keys>> stale;
  if (!reader.from.starts_with(out_mark)) stale = pattern.files_in(base_ / pattern.folder());
  if (stale.empty()) return fmt::format("the run wrote no file that matches {}", reader.from);
  const std::string name = pattern.folder() + stale.front().first;
  if (is_live_) return fmt::format("{} is stale: this run did not write it", name);
  return fmt::format(
      "no copy of {} was kept: the run did not write it, or no reader named it then; --retry-failed runs it again",
      name);
}

Output RunFiles::output() const {
  return {{{"stdout", folder_ / run_file::standard_output}, {"stderr", folder_ / run_file::standard_error}},
          [this](const Reader& reader) { return find(reader); }};
}

}  // namespace furlong
