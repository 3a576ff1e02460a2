#pragma once

#include <set>

#include "extract/extract.hpp"
#include "extract/log/earlier_content.hpp"
#include "extract/log/name_pattern.hpp"
#include "model/layout.hpp"

namespace furlong {

/// The files that a run's folder can hold.
namespace run_file {
inline const std::string standard_output = layout::output_name;
inline const std::string standard_error = "stderr.log";
inline const std::string out = "out";     ///< `{out}`
inline const std::string kept = "files";  ///< Copies of what readers read outside `{out}`.
}  // namespace run_file

/// Whether the reader reads files that other runs may write too.
bool reads_outside_out(const Reader& reader);

/// The files that readers name with `from`. A run is only ever read from its own folder, so reading it again later
/// gives the same result, and a file that an earlier run left is never taken for this one's.
class RunFiles {
 public:
  /// `placeholders` holds the values of those in the readers' paths. Relative paths start at `base`.
  RunFiles(const ReaderConfig& config, Keys placeholders, Path base, Path run_folder);

  /// Notes how the files outside `{out}` stand before the run.
  void look_before();
  /// Copies what the run wrote to them into its folder, and tells whether there was anything.
  bool keep_written();
  [[nodiscard]] bool has_copy(const Path& copy) const { return copies_.contains(copy); }
  /// The file holds what it held before the run, and nothing tells whether the run wrote that part.
  void doubt_origin_of(const std::string& name);
  /// Why the files cannot be read, or nothing.
  [[nodiscard]] const std::string& doubt() const { return doubt_; }

  /// For each reader of files outside `{out}`: its pattern, and where in the run's folder the copies of its files go.
  void for_each_pattern(const std::function<void(const NamePattern&, const Path& copies)>& visit) const;
  /// What the run left, for `read_output`. It refers to this object.
  [[nodiscard]] Output output() const;

 private:
  [[nodiscard]] std::string why_absent(const Reader& reader, const NamePattern& pattern) const;
  template <typename Visit>
  void for_each_outside(Visit visit) const;
  void keep_copy(const Path& file, const Path& copy);
  [[nodiscard]] Path place_of(const std::string& folder) const;
  [[nodiscard]] FoundFiles find(const Reader& reader) const;

  const ReaderConfig& config_;
  Keys placeholders_;
  Path base_;
  Path folder_;
  std::map<Path, FileStamp> stamps_;  ///< As they were last seen.
  std::map<Path, EarlierContent> earlier_;
  std::set<Path> copies_;
  std::string doubt_;
  bool is_live_ = false;  ///< Or else a stored run is being read again.
};

}  // namespace furlong
