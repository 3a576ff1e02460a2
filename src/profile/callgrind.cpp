// callgrind has each function once for each chain of its nearest callers.

#include <charconv>

#include "profile/call_graph.hpp"

namespace furlong {
namespace {

class CallgrindReader {
 public:
  CallGraph read(std::string_view text) {
    for (size_t at = 0; at < text.size();) {
      const size_t end = std::min(text.find('\n', at), text.size());
      read_line(text.substr(at, end - at));
      at = end + 1;
    }
    return std::move(graph_);
  }

 private:
  /// A name is given once, as in "(12) main", and later by its number.
  static std::string_view named(std::string_view text, std::unordered_map<std::string_view, std::string_view>& names) {
    if (!text.starts_with('(') || text.size() < 3 || !is_digit(text[1])) return text;
    const size_t end = std::min(text.find(')'), text.size() - 1) + 1;
    return names.try_emplace(text.substr(0, end), trim(text.substr(end))).first->second;
  }

  uint32_t function_of(std::string_view text) {
    const std::string_view name = named(text, function_names_);
    const auto [entry, is_new] = numbers_.try_emplace(name);
    if (is_new) entry->second = graph_.add_function({.symbol = std::string(name.substr(0, name.find('\'')))});
    return entry->second;
  }

  void read_line(std::string_view line) {
    if (line.starts_with("0x")) {
      read_cost(line);
    } else if (line.starts_with("ob=")) {
      object_ = named(line.substr(3), object_names_);
    } else if (line.starts_with("cob=")) {
      named(line.substr(4), object_names_);
    } else if (line.starts_with("fn=")) {
      current_ = function_of(line.substr(3));
      graph_.set_object(*current_, object_);
    } else if (line.starts_with("cfn=")) {
      callee_ = function_of(line.substr(4));
    } else if (line.starts_with("calls=")) {
      is_call_ = true;
    }
  }

  /// "ADDRESS LINE COST", which the numbers of system calls may follow.
  void read_cost(std::string_view line) {
    uint64_t address = 0;
    uint64_t cost = 0;
    std::from_chars(line.data() + 2, line.data() + line.size(), address, 16);
    if (const size_t gap = line.find(' ', line.find(' ') + 1); gap != line.npos)
      std::from_chars(line.data() + gap + 1, line.data() + line.size(), cost);
    const bool is_call = std::exchange(is_call_, false);
    if (current_ && !is_call) graph_.add_cost(*current_, address, static_cast<double>(cost));
    if (current_ && is_call && callee_) graph_.add_call(*current_, address, *callee_, static_cast<double>(cost));
  }

  CallGraph graph_;
  std::unordered_map<std::string_view, uint32_t> numbers_;
  std::unordered_map<std::string_view, std::string_view> function_names_;
  std::unordered_map<std::string_view, std::string_view> object_names_;
  std::string_view object_;
  std::optional<uint32_t> current_;
  std::optional<uint32_t> callee_;
  bool is_call_ = false;
};

}  // namespace

Strings callgrind_options() {
  return {"--dump-instr=yes", "--compress-pos=no", "--separate-callers=6", "--separate-recs=1"};
}

Stacks read_callgrind(const std::vector<Path>& files) {
  Stacks stacks;
  for (const Path& file : files) CallgrindReader().read(read_file(file, size_t{512} << 20U)).add_stacks_to(stacks);
  return stacks;
}

}  // namespace furlong
