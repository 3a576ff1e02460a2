#include "profile/call_graph.hpp"

namespace furlong {

uint32_t CallGraph::add_function(CodePlace place) {
  functions_.push_back({std::move(place)});
  return static_cast<uint32_t>(functions_.size() - 1);
}

void CallGraph::add_cost(uint32_t function, uint64_t address, double cost) {
  if (cost <= 0) return;
  functions_.at(function).own_costs.emplace_back(address, cost);
  total_ += cost;
}

void CallGraph::add_call(uint32_t caller, uint64_t address, uint32_t callee, double cost) {
  if (cost > 0) functions_.at(callee).callers.push_back({caller, address, cost});
}

void CallGraph::add_stacks_to(Stacks& stacks) {
  // Finer shares would multiply the stacks, and could name no cause.
  least_ = total_ / 20'000;
  for (Function& function : functions_) std::ranges::sort(function.callers, std::greater(), &Call::cost);
  for (uint32_t i = 0; i < functions_.size(); ++i) {
    double rest = 0;
    for (const auto& [address, cost] : functions_[i].own_costs) {
      if (cost >= least_) walk_up(stacks, i, address, cost);
      if (cost < least_) rest += cost;
    }
    if (rest >= least_ / 10 && rest > 0) walk_up(stacks, i, functions_[i].own_costs.front().first, rest);
  }
}

void CallGraph::walk_up(Stacks& stacks, uint32_t number, uint64_t address, double cost) {
  Function& function = functions_.at(number);
  function.place.address = address;
  stack_.push_back({number, stacks.number_of(function.place)});
  function.is_on_stack = true;
  share_among_callers(stacks, cost);
  function.is_on_stack = false;
  stack_.pop_back();
}

void CallGraph::share_among_callers(Stacks& stacks, double cost) {
  constexpr size_t deepest = 200;
  const std::vector<Call>& callers = functions_[stack_.back().function].callers;
  const auto is_open = [&](const Call& call) { return !functions_.at(call.caller).is_on_stack; };
  double of_calls = 0;
  for (const Call& call : callers) of_calls += is_open(call) ? call.cost : 0;
  if (callers.empty() || stack_.size() >= deepest || (of_calls == 0 && stack_.size() == 1)) {
    stacks.costs[mapped(stack_, &Step::place)] += cost;
    return;
  }
  if (of_calls == 0) {  // only a recursion calls it, so the way up is through another caller of the function before it
    const Step dead_end = stack_.back();
    stack_.pop_back();
    share_among_callers(stacks, cost);
    stack_.push_back(dead_end);
    return;
  }
  const Call& largest = *std::ranges::find_if(callers, is_open);
  double rest = cost;
  for (const Call& call : callers) {
    const double share = cost * call.cost / of_calls;
    if (&call == &largest || !is_open(call) || share < least_) continue;
    walk_up(stacks, call.caller, call.address, share);
    rest -= share;
  }
  walk_up(stacks, largest.caller, largest.address, rest);
}

}  // namespace furlong
