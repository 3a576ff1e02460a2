#include "extract/unread_results.hpp"

#include <algorithm>

namespace furlong {

void UnreadResults::watch(const Reader& reader, const Log& log, bool lasts) {
  read_.try_emplace(log.path());
  if (reader.result_lines.empty() || !index_.try_emplace({&reader, log.path()}, watched_.size()).second) return;
  watched_.push_back(lasts ? Watched{&reader, &log} : Watched{&reader, nullptr, log.reopened()});
}

void UnreadResults::note_rows(const Log& log, const std::vector<Row>& rows) {
  ReadLines& read = read_[log.path()];
  LineCounter counter;
  for (const Row& row : rows) {
    const size_t first = counter.line_of(row.spot);
    const Spot end{row.spot.text.substr(row.spot.offset), std::max<size_t>(row.size, 1) - 1, first};
    read.add(first, end.line_number());
    for (const size_t line : row.title_lines) read.add(line, line);
  }
}

void UnreadResults::report(const Listener& problem) const {
  for (const Watched& watched : watched_) {
    const std::optional<Log> file = watched.reopened;  // a copy, so that its text is freed again
    const Log& log = file ? *file : *watched.log;
    for (const Pattern& pattern : watched.reader->result_lines) {
      read_.at(log.path()).for_each_unread(pattern, log, [&](const Spot& spot, const Pattern::Match& /*match*/) {
        problem(fmt::format("{} line {}: this looks like a result, by 'result_line', but was not read\n{}", log.name(),
                            spot.line_number(), spot.line()));
        return false;
      });
    }
  }
}

}  // namespace furlong
