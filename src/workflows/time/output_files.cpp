#include "workflows/time/output_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/hash.hpp"
#include "extract/log/pattern.hpp"
#include "revisions/cache.hpp"

namespace furlong {
namespace {

Path note_about(const Path& file) {
  return layout::user_cache() / "outputs" / digest(std::filesystem::canonical(file).native());
}

/// Absent if there is nothing to lose, as in an empty file or a device.
std::optional<std::string> state_of_output(const Path& file) {
  const FileStamp stamp = file_stamp(file).value_or(FileStamp{});
  if (stamp.size == 0) return std::nullopt;
  return fmt::format("{} {} {}", stamp.inode, stamp.size, stamp.modified_ns);
}

/// Whether the file starts as an export of furlong or of hyperfine does, in any of the formats.
bool is_an_export(const Path& file) {
  static const Pattern start(
      R"re(\A(?:\{\s*"(?:results|schema_version)"|command,|\| Command +\| +Mean |\[cols="<,))re");
  return start.occurs_in(Descriptor::open(file, O_RDONLY).read(200, file.native()));
}

}  // namespace

void check_export_file(const std::string& flag, const Path& file) {
  const Path written = path_exists(file) ? file : absolute_path(file).parent_path();
  if (is_folder(file) || access(written.c_str(), W_OK) != 0) {
    fail("--{}: cannot write {}; name a file in a folder that exists", flag, file.string());
  }
  if (file_stamp(file).value_or(FileStamp{}).size > 0 && !is_an_export(file)) {
    fail("--{}: {} holds something other than an export, and was left as it is; name another file, or remove it", flag,
         file.string());
  }
}

OutputFiles::OutputFiles(std::vector<Path> files) : files_(std::move(files)) {
  for (const Path& file : files_) {
    const std::optional<std::string> state = state_of_output(file);
    if (!state || *state == read_if_possible(note_about(file))) continue;
    fail("--output: {} is not known as an earlier output, and was left as it is; name another file, or remove it",
         short_path(file));
  }
}

OutputFiles::~OutputFiles() {
  for (const Path& file : files_) {
    try {
      const std::optional<std::string> state = state_of_output(file);
      if (!state) continue;
      const Path note = note_about(file);
      make_folders(note.parent_path());
      write_file(note, *state);
    } catch (const std::exception&) {
      continue;  // without its note, the file is only refused next time
    }
  }
}

}  // namespace furlong
