#pragma once

#include <map>

#include "extract/formats/row.hpp"

namespace furlong {

/// Finds the lines that look like results and that no reader has read.
class UnreadResults {
 public:
  using Listener = std::function<void(const std::string&)>;

  /// The reader is about to read this log. Unless the log `lasts` until `report`, it is opened again then.
  void watch(const Reader& reader, const Log& log, bool lasts);
  void note_rows(const Log& log, const std::vector<Row>& rows);

  /// Once all readers are done, since one may read what another leaves.
  void report(const Listener& problem) const;

 private:
  struct Watched {
    const Reader* reader = nullptr;
    const Log* log = nullptr;
    std::optional<Log> reopened{};
  };

  std::map<std::pair<const Reader*, Path>, size_t> index_;
  std::vector<Watched> watched_;
  std::map<Path, ReadLines> read_;
};

}  // namespace furlong
