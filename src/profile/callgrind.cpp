// callgrind has no stacks. It has each function once for each chain of its nearest callers, and the cost of each call
// between those. The stacks are made by walking up the calls, and sharing a cost among them by their size.

#include <charconv>

#include "profile/stacks.hpp"

namespace furlong {
namespace {

class CallGraph {
 public:
  explicit CallGraph(Stacks& stacks) : stacks_(stacks) {}

  void read(std::string_view text) {
    for (size_t at = 0; at < text.size();) {
      const size_t end = std::min(text.find('\n', at), text.size());
      read_line(text.substr(at, end - at));
      at = end + 1;
    }
  }

  void add_stacks() {
    // Finer shares would multiply the stacks, and could name no cause.
    least_ = total_ / 20'000;
    for (Function& function : functions_) std::ranges::sort(function.callers, std::greater(), &Call::cost);
    for (uint32_t i = 0; i < functions_.size(); ++i) {
      double rest = 0;
      for (const auto& [address, cost] : functions_[i].own_costs) {
        if (cost >= least_) walk_up(i, address, cost);
        if (cost < least_) rest += cost;
      }
      if (rest >= least_ / 10 && rest > 0) walk_up(i, functions_[i].own_costs.front().first, rest);
    }
  }

 private:
  struct Call {
    uint32_t caller;
    uint64_t address;
    double cost;
  };
  struct Function {
    std::string_view name;
    std::string_view object{};
    std::vector<std::pair<uint64_t, double>> own_costs{};
    std::vector<Call> callers{};
    bool is_on_stack = false;
  };

  /// A name is given once, as in "(12) main", and later by its number.
  static std::string_view named(std::string_view text, std::unordered_map<std::string_view, std::string_view>& names) {
    if (!text.starts_with('(') || text.size() < 3 || !is_digit(text[1])) return text;
    const size_t end = std::min(text.find(')'), text.size() - 1) + 1;
    return names.try_emplace(text.substr(0, end), trim(text.substr(end))).first->second;
  }

  uint32_t function_of(std::string_view text) {
    const std::string_view name = named(text, function_names_);
    const auto [entry, is_new] = numbers_.try_emplace(name, static_cast<uint32_t>(functions_.size()));
    if (is_new) functions_.push_back({name});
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
      functions_[*current_].object = object_;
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
    if (!current_ || cost == 0) return;
    if (!is_call) {
      functions_[*current_].own_costs.emplace_back(address, static_cast<double>(cost));
      total_ += static_cast<double>(cost);
    } else if (callee_) {
      functions_[*callee_].callers.push_back({*current_, address, static_cast<double>(cost)});
    }
  }

  void walk_up(uint32_t number, uint64_t address, double cost) {
    constexpr size_t deepest = 200;
    Function& function = functions_[number];
    stack_.push_back(stacks_.number_of(
        {std::string(function.object), address, std::string(function.name.substr(0, function.name.find('\'')))}));
    function.is_on_stack = true;
    double of_calls = 0;
    const auto is_open = [&](const Call& call) {
      return !functions_[call.caller].is_on_stack && stack_.size() < deepest;
    };
    for (const Call& call : function.callers) of_calls += is_open(call) ? call.cost : 0;
    const Call* largest = nullptr;
    double rest = cost;
    for (const Call& call : function.callers) {
      if (!is_open(call)) continue;
      const double share = cost * call.cost / of_calls;
      if (largest == nullptr) {
        largest = &call;
      } else if (share >= least_) {
        walk_up(call.caller, call.address, share);
        rest -= share;
      }
    }
    if (largest != nullptr) walk_up(largest->caller, largest->address, rest);
    if (largest == nullptr) stacks_.costs[stack_] += cost;
    function.is_on_stack = false;
    stack_.pop_back();
  }

  Stacks& stacks_;
  std::vector<Function> functions_;
  std::unordered_map<std::string_view, uint32_t> numbers_;
  std::unordered_map<std::string_view, std::string_view> function_names_;
  std::unordered_map<std::string_view, std::string_view> object_names_;
  std::string_view object_;
  std::optional<uint32_t> current_;
  std::optional<uint32_t> callee_;
  bool is_call_ = false;
  double total_ = 0;
  double least_ = 0;
  std::vector<uint32_t> stack_;
};

}  // namespace

Strings callgrind_options() {
  return {"--dump-instr=yes", "--compress-pos=no", "--separate-callers=6", "--separate-recs=1"};
}

Stacks read_callgrind(const std::vector<Path>& files) {
  Stacks stacks;
  for (const Path& file : files) {
    const std::string text = read_file(file, size_t{512} << 20U);
    CallGraph graph(stacks);
    graph.read(text);
    graph.add_stacks();
  }
  return stacks;
}

}  // namespace furlong
