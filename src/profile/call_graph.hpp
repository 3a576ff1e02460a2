#pragma once

#include "profile/stacks.hpp"

namespace furlong {

/// What a profiler without stacks knows: the cost of each function, and of each call between two. The stacks are made
/// by walking up the calls, and sharing a cost among them by their size.
class CallGraph {
 public:
  /// Returns its number. They count from 0.
  uint32_t add_function(CodePlace place);
  void set_object(uint32_t function, std::string_view object) { functions_.at(function).place.object = object; }
  void add_cost(uint32_t function, uint64_t address, double cost);
  void add_call(uint32_t caller, uint64_t address, uint32_t callee, double cost);

  void add_stacks_to(Stacks& stacks);

 private:
  struct Call {
    uint32_t caller;
    uint64_t address;
    double cost;
  };
  struct Function {
    CodePlace place;
    std::vector<std::pair<uint64_t, double>> own_costs{};
    std::vector<Call> callers{};
    bool is_on_stack = false;
  };
  struct Step {
    uint32_t function;
    uint32_t place;
  };

  void walk_up(Stacks& stacks, uint32_t number, uint64_t address, double cost);
  /// Those of the outermost function on the stack.
  void share_among_callers(Stacks& stacks, double cost);

  std::vector<Function> functions_;
  double total_ = 0;
  double least_ = 0;
  std::vector<Step> stack_;
};

}  // namespace furlong
