#include "process/instruction_count.hpp"

#include "base/numbers.hpp"

namespace furlong {

void require_valgrind() {
  if (find_program("valgrind", {}).empty()) {
    fail(
        "the measure 'instructions' needs valgrind; install it, for example with 'apt install valgrind' or 'dnf "
        "install valgrind'");
  }
}

Strings callgrind_words(const Path& folder, const Strings& options) {
  require_valgrind();
  const std::string place = replace_all(folder.native(), "%", "%%");
  Strings words{find_program("valgrind", {}),
                "--tool=callgrind",
                "--trace-children=yes",
                "--vgdb=no",
                "--log-file=" + place + "/messages-%p",
                "--callgrind-out-file=" + place + "/count-%p"};
  // A child starts with its parent's count, and exec throws a count away, so each is written and cleared before those.
  for (const char* function : {"fork", "fork@*", "vfork", "vfork@*", "posix_spawn*", "execve"}) {
    words.push_back(std::string("--dump-before=") + function);
  }
  words.insert(words.end(), options.begin(), options.end());
  words.emplace_back("--");
  return words;
}

std::optional<double> counted_instructions(const Path& folder) {
  constexpr std::string_view label = "\ntotals: ";
  std::optional<double> sum;
  for (const Path& file : find_files(folder, "count-*")) {
    const std::string end = read_tail(file, 200);
    const size_t at = end.rfind(label);
    const std::optional<double> count =
        at == end.npos ? std::nullopt : parse_double(trim(std::string_view(end).substr(at + label.size())));
    if (!count) return std::nullopt;
    sum = sum.value_or(0) + *count;
  }
  return sum;
}

}  // namespace furlong
