#pragma once

#include "store/writer.hpp"

namespace furlong {

struct MergeSource {
  Path folder;
  std::string host;       ///< Empty for the machine that made its runs, or the folder's name if there is not just one.
  bool is_named = false;  ///< By the user.
};

/// Copies the selected cells of results folders, with whole runs and logs, into one, with `host` as a key of every
/// cell. Returns how many runs were new to it. It fills in the sources' hosts, and does not change their folders.
size_t merge_results(std::vector<MergeSource>& sources, Selection selection, const Path& results);

}  // namespace furlong
