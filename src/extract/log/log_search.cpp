#include "extract/log/log_search.hpp"

namespace furlong {

std::optional<std::string> line_that_matches(const Pattern& pattern, const Logs& logs) {
  std::optional<std::string> line;
  for (const Log* log : logs) {
    log->for_each_block([&](const Log::Block& block) {
      if (const std::optional<Pattern::Match> match = pattern.find(block.text)) {
        const size_t start = block.text.find_first_not_of('\n', match->begin);
        line = Spot{block.text, std::min(start, match->end)}.line();
      }
      return !line;
    });
    if (line) break;
  }
  return line;
}

Logs unlabelled(Logs logs) {
  for (const Log*& log : logs) log = &log->unlabelled();
  return logs;
}

bool closes_too_early(const Pattern& end, const Log& log, Stretch rows) {
  bool closes = false;
  bool stands_outside = false;
  log.for_each_block([&](const Log::Block& block) {
    size_t line = block.first_line;
    size_t counted = 0;
    for (auto match = end.find(block.text); match && !stands_outside; match = end.next(block.text, *match)) {
      line = Spot{block.text.substr(counted), match->end - counted, line}.line_number();
      counted = match->end;
      if (line < rows.first || line >= rows.last) {
        stands_outside = true;
      } else {
        closes = true;
      }
    }
    return !stands_outside;
  });
  return closes && !stands_outside;
}

}  // namespace furlong
