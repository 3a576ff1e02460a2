#include "provenance/compiled.hpp"

#include <set>

namespace furlong {
namespace {

std::string bytes_of(const Path& compiled) {
  constexpr int64_t largest = int64_t{256} << 20U;
  const std::optional<FileStamp> stamp = file_stamp(compiled);
  return stamp && stamp->size <= largest ? read_file(compiled, largest) : "";
}

}  // namespace

bool lists_source(const Path& compiled, const std::string& name) { return has_text(bytes_of(compiled), name + '\0'); }

bool is_mostly_made_of(const Path& compiled, const Strings& names) {
  const std::string bytes = bytes_of(compiled);
  std::set<std::string> sources;
  for (const std::string ending : {".c", ".cc", ".cpp"}) {
    for (size_t at = bytes.find(ending + '\0'); at != bytes.npos; at = bytes.find(ending + '\0', at + 1)) {
      size_t start = at;
      while (start > 0 && (is_word(bytes[start - 1]) || bytes[start - 1] == '-')) --start;
      if (start < at && (start == 0 || bytes[start - 1] == '\0'))
        sources.insert(bytes.substr(start, at - start) + ending);
    }
  }
  sources.erase("crtstuff.c");  // the compiler's own
  const auto own = std::ranges::count_if(sources, [&](const std::string& source) { return contains(names, source); });
  return std::cmp_greater(2 * own, sources.size());
}

}  // namespace furlong
