#include "profile/causes.hpp"

namespace furlong {
namespace {

struct FlameTree {
  double base = 0;
  double head = 0;
  std::map<std::string, FlameTree> callees;

  void add(const std::vector<Profile>& runs, double FlameTree::* side) {
    constexpr size_t deepest = 40;
    for (const Profile& run : runs) {
      for (const auto& [stack, cost] : run) {
        FlameTree* node = this;
        node->*side += cost;
        const std::vector<const Frame*> frames = own_part(stack);
        for (size_t i = 0; i < std::min(frames.size(), deepest); ++i) {
          node = &node->callees[frames[i]->function()];
          node->*side += cost;
        }
      }
    }
  }

  void lay_out(size_t depth, double start, double whole, std::vector<Flame>& flames) const {
    constexpr double narrowest = 0.003;
    for (const auto& [name, callee] : callees) {
      const double width = callee.head / whole;
      if (width < narrowest) continue;
      flames.push_back({name, depth, start, width, 1 - callee.base / callee.head});
      callee.lay_out(depth + 1, start, whole, flames);
      start += width;
    }
  }
};

}  // namespace

std::vector<Flame> flames_of(const std::vector<Profile>& base, const std::vector<Profile>& head) {
  FlameTree root;
  root.add(base, &FlameTree::base);
  root.add(head, &FlameTree::head);
  std::vector<Flame> flames;
  if (root.head > 0) root.lay_out(0, 0, root.head, flames);
  return flames;
}

}  // namespace furlong
