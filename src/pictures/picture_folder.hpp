#pragma once

#include <map>

#include "base/files.hpp"

namespace furlong {

inline const std::string page_name = "index.html";
inline const std::string heatmap_stem = "heatmap_summary";
inline const std::string heatmap_data_name = "heatmap_data.csv";
inline const std::string chart_prefix = "per_test/";

/// A folder for a set of pictures, which may hold the user's own files too. Only furlong's are replaced or removed.
class PictureFolder {
 public:
  /// Has a line for each file that furlong wrote: its name, a tab and its digest.
  static inline const std::string index_name = ".furlong-report";

  /// It writes nothing yet.
  explicit PictureFolder(Path folder);

  [[nodiscard]] bool lists(const std::string& name) const { return listed_.contains(name); }
  /// Fails if there is a file of this name that is not furlong's.
  void refuse_stranger(const std::string& name) const;
  /// Likewise for the page, the heatmap and these charts.
  void refuse_strangers(const Strings& chart_stems = {}) const;
  void write(const std::string& name, std::string_view content);
  /// Removes what is left of an older set. Returns the files that look like part of a set, and are not furlong's.
  Strings remove_older();

 private:
  [[nodiscard]] bool is_own(const std::string& name) const;

  Path folder_;
  std::multimap<std::string, std::string> listed_;  ///< By name, the digests that the file has had.
  std::map<std::string, std::string> written_;
};

/// Writes a page alone, and returns its path.
Path write_page(const Path& folder, std::string_view html);

}  // namespace furlong
