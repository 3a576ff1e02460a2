#include "process/digests.hpp"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>
#include <memory>

#include "base/hash.hpp"
#include "model/layout.hpp"
#include "model/run.hpp"
#include "process/interrupt.hpp"

namespace furlong {
namespace {

/// Stored fingerprints hold SHA-256, which would take minutes for a model.
enum class Hash : std::uint8_t { sha, quick };

/// Lines of one length: what stands for a stamp, a mark for a large file, and the digest.
class KnownDigests {
 public:
  KnownDigests() {
    try {
      path_ = layout::user_cache() / "digests";
    } catch (const Error&) {
      return;  // without a home, files are read once by each command
    }
    const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
    std::string lines = file ? file.read(10 * most_lines * line_size, path_.native()) : "";
    if (lines.size() > most_lines * line_size) lines = thinned(lines);
    for (const std::string_view line : split(lines, '\n')) {
      if (line.size() + 1 == line_size) digests_.emplace(line.substr(0, key_size), line.substr(key_size + 1));
    }
  }

  std::string of(const FileStamp& stamp, Hash hash, const std::function<std::string()>& read) {
    const std::string key =
        fmt::format("{:016x}", XXH3_64bits_withSeed(&stamp, sizeof stamp, static_cast<uint64_t>(hash)));
    if (const auto known = digests_.find(key); known != digests_.end()) return known->second;
    // Until the clock that dates files has moved on, another write could leave the stamp as it is.
    const bool has_whole_seconds = stamp.changed_ns % 1'000'000'000 == 0;
    const bool has_settled = now_ms() - stamp.changed_ns / 1'000'000 > (has_whole_seconds ? 2100 : 20);
    std::string digest = read();
    if (!has_settled) return digest;
    digests_[key] = digest;
    if (stamp.size > quicker_to_read) add_line(key + (stamp.size > large_file ? '+' : ' ') + digest + '\n');
    return digest;
  }

 private:
  static constexpr size_t key_size = 16;
  static constexpr size_t line_size = key_size + 34;
  static constexpr size_t most_lines = 200'000;
  static constexpr int64_t quicker_to_read = 512;

  /// Keeps the newer half, and what would take long to read again.
  [[nodiscard]] std::string thinned(std::string_view lines) const {
    std::string kept;
    for (const std::string_view line : split(lines, '\n')) {
      if (line.data() > lines.data() + lines.size() / 2 || has_text(line, "+")) kept.append(line) += '\n';
    }
    if (access(path_.parent_path().c_str(), W_OK) == 0) write_file(path_, kept);
    return kept;
  }

  void add_line(const std::string& line) {
    if (std::error_code ignored; !file_ && !path_.empty()) {
      std::filesystem::create_directories(path_.parent_path(), ignored);
      file_ = Descriptor(open(std::exchange(path_, {}).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600));
    }
    if (file_ && write(file_.get(), line.data(), line.size()) < 0) file_ = Descriptor();
  }

  Path path_;
  Descriptor file_;
  std::unordered_map<std::string, std::string> digests_;
};

std::string digest_of_size_and_date(const FileStamp& stamp) {
  return digest(fmt::format("{} {}", stamp.size, stamp.modified_ns / 1'000'000'000));
}

std::string quick_digest(const Descriptor& file, const Path& path, bool may_take_long) {
  const std::unique_ptr<XXH3_state_t, XXH_errorcode (*)(XXH3_state_t*)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  for (std::string piece; file.read_onto(piece, size_t{1} << 20U, path.native()) > 0; piece.clear()) {
    if (may_take_long) throw_if_interrupted();
    XXH3_128bits_update(state.get(), piece.data(), piece.size());
  }
  const XXH128_hash_t hash = XXH3_128bits_digest(state.get());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

std::string whole_digest(const Path& path, const FileStamp& stamp, Hash hash) {
  static KnownDigests known;
  return known.of(stamp, hash, [&] {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (!file) return digest_of_size_and_date(stamp);
    return hash == Hash::quick ? quick_digest(file, path, stamp.size > large_file)
                               : digest(file.read(stamp.size, path.native()));
  });
}

}  // namespace

std::string content_digest(const Path& file) {
  const std::optional<FileStamp> stamp = file_stamp(file);
  return stamp ? whole_digest(file, *stamp, Hash::quick).substr(0, 16) : "";
}

std::string digest_without(const Path& file, const std::string& name) {
  constexpr size_t piece_size = size_t{1} << 20U;
  const Descriptor source = Descriptor::open(file, O_RDONLY);
  const std::string blank(name.size(), '-');
  uint64_t hash = 0;
  std::string piece;
  for (bool has_more = true; has_more;) {
    has_more = source.read_onto(piece, piece_size, file.native()) == piece_size;
    if (!name.empty()) piece = replace_all(piece, name, blank);
    const size_t settled = piece.size() - (has_more ? name.size() : 0);  // the name may go on in the next piece
    hash = XXH3_64bits_withSeed(piece.data(), settled, hash);
    piece.erase(0, settled);
  }
  return fmt::format("{:016x}", hash);
}

std::string declared_digest(const Path& path) {
  if (const std::optional<FileStamp> stamp = file_stamp(path))
    return stamp->size > large_file ? digest_of_size_and_date(*stamp) : whole_digest(path, *stamp, Hash::sha);
  if (!is_folder(path)) return "missing";
  std::string listing;
  for (const std::string& name : list_files(path)) listing += name + '\0' + declared_digest(path / name);
  return digest(listing);
}

}  // namespace furlong
