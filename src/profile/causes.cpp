#include "profile/causes.hpp"

#include <cmath>
#include <set>

#include "base/averages.hpp"

namespace furlong {
namespace {

/// A cost in the head less that in the base.
struct Growth {
  std::vector<double> by_round;
  std::vector<double> of_base;
  double of_both = 0;

  void add(size_t round, size_t rounds, double change) {
    by_round.resize(rounds);
    of_base.resize(rounds);
    by_round[round] += change;
    of_base[round] -= std::min(change, 0.0);
    of_both += std::abs(change);
  }
  [[nodiscard]] double size() const { return by_round.empty() ? 0 : mean(by_round); }

  /// By Student's t between the rounds, with no less noise than counting samples has. A busy machine multiplies costs,
  /// so the ratios of a cost that has grown much are steadier than its differences.
  [[nodiscard]] bool stands_out(double cost_of_sample) const {
    if (size() <= 0 || cost_of_sample == 0) return size() > 0;
    const auto rounds = static_cast<double>(by_round.size());
    const double errors = 4 + 12 / rounds;
    const auto is_steady = [&](const std::vector<double>& values) {
      return mean(values) > errors * standard_deviation(values).value_or(HUGE_VAL) / std::sqrt(rounds);
    };
    const std::vector<double> log_ratios = mapped(std::views::iota(size_t{0}, by_round.size()), [&](size_t round) {
      return std::log1p(by_round[round] / (of_base[round] + size() / 10));
    });
    return size() > errors * std::sqrt(of_both * cost_of_sample) / rounds &&
           (is_steady(by_round) || is_steady(log_ratios));
  }
};

struct Suspect {
  Growth inclusive;
  Growth own;  ///< With the libraries that it calls.
  std::map<std::string, double> of_callees;
  std::map<std::pair<std::string, int>, double> of_lines;  ///< Its cost in the head.
  std::map<int, double> of_base_lines;
  double weighted_depth = 0;
  double weight = 0;
  const Frame* frame = nullptr;  ///< One of the head's, if it has any.
  int changed_line = 0;

  [[nodiscard]] bool is_touched() const { return changed_line > 0; }
  [[nodiscard]] double depth() const { return weight > 0 ? weighted_depth / weight : 0; }
};

class CauseFinder {
 public:
  explicit CauseFinder(const ProfiledRounds& rounds) : rounds_(rounds) {
    for (size_t round = 0; round < rounds.head.size(); ++round) {
      for (const auto& [stack, cost] : rounds.base[round]) add(own_part(stack), round, -cost);
      for (const auto& [stack, cost] : rounds.head[round]) add(own_part(stack), round, cost);
    }
  }

  std::vector<Cause> find(const ChangedLines& changed, const Symbols& symbols) {
    constexpr size_t most_causes = 5;
    const double whole = whole_growth();
    if (whole <= least_share * total_.of_both / static_cast<double>(2 * rounds_.head.size())) return {};
    std::vector<Entry*> holders;
    std::vector<Entry*> parts;
    for (Entry& entry : suspects_) {
      Suspect& each = entry.second;
      const bool holds_most = each.inclusive.size() >= whole / 2 && stands_out(each.inclusive);
      const bool has_part = each.own.size() >= whole / 10 && stands_out(each.own);
      if ((holds_most || has_part) && each.frame != nullptr) {
        const auto [file, line] = hottest_line(each);
        each.changed_line = symbols.changed_line_in(*each.frame, file, line, changed);
      }
      if (holds_most) holders.push_back(&entry);
      if (has_part) parts.push_back(&entry);
    }
    std::ranges::stable_sort(holders, std::greater(), [](const Entry* each) { return each->second.depth(); });
    std::ranges::stable_sort(parts, std::greater(), [](const Entry* each) {
      return std::pair(each->second.is_touched(), each->second.own.size());
    });

    // A function that is only called more often is innocent, so one that the diff touched comes before a deeper one.
    std::vector<Entry*> order;
    const auto touched = std::ranges::find_if(holders, [](const Entry* each) { return each->second.is_touched(); });
    const bool only_gathers = touched != holders.end() && !parts.empty() && parts.front()->second.is_touched() &&
                              (*touched)->second.own.size() < whole / 10 && !contains(holders, parts.front());
    if (touched != holders.end() && !only_gathers) order.push_back(*touched);
    if (!holders.empty() && holders.front()->second.own.size() >= whole / 4) add_once(order, holders.front());
    for (Entry* each : parts) add_once(order, each);
    // Growth that is spread evenly is what a slower machine gives, too.
    if (!holders.empty() && holders.front()->second.depth() >= 1) add_once(order, holders.front());
    std::vector<Cause> causes;
    for (size_t i = 0; i < std::min(order.size(), most_causes); ++i) causes.push_back(cause_of(*order[i], whole));
    return causes;
  }

 private:
  using Entry = std::pair<const std::string, Suspect>;
  static constexpr double least_share = 0.005;

  [[nodiscard]] bool stands_out(const Growth& growth) const { return growth.stands_out(rounds_.cost_of_sample); }

  /// A recursive function counts once, at its innermost frame.
  void add(const std::vector<const Frame*>& frames, size_t round, double change) {
    const size_t rounds = rounds_.head.size();
    total_.add(round, rounds, change);
    std::set<std::string> seen;
    for (size_t depth = frames.size(); depth-- > 0;) {
      const Frame& frame = *frames[depth];
      if (!frame.is_own || !seen.insert(frame.function()).second) continue;
      Suspect& suspect = suspects_[frame.function()];
      suspect.inclusive.add(round, rounds, change);
      if (seen.size() == 1) suspect.own.add(round, rounds, change);
      if (depth + 1 < frames.size())
        suspect.of_callees[frames[depth + 1]->function()] += change / static_cast<double>(rounds);
      if (change < 0) {
        suspect.of_base_lines[frame.line] -= change;
        continue;
      }
      suspect.frame = &frame;
      if (frame.line > 0) suspect.of_lines[{frame.file, frame.line}] += change;
      suspect.weighted_depth += static_cast<double>(depth) * change;
      suspect.weight += change;
    }
  }

  /// A program that runs for a fixed time grows in some functions only as it shrinks in others.
  [[nodiscard]] double whole_growth() const {
    if (stands_out(total_) && rounds_.cost_of_sample > 0) return total_.size();
    double gained = 0;
    for (const auto& [name, suspect] : suspects_) gained += stands_out(suspect.own) ? suspect.own.size() : 0;
    return total_.size() > gained / 4 ? std::max(total_.size(), rounds_.cost_of_sample > 0 ? gained : 0) : gained;
  }

  static std::pair<std::string, int> hottest_line(const Suspect& suspect) {
    const auto growth = [&](const auto& line) {
      const auto before = suspect.of_base_lines.find(line.first.second);
      return line.second - (before == suspect.of_base_lines.end() ? 0 : before->second);
    };
    const auto found = std::ranges::max_element(suspect.of_lines, {}, growth);
    return found == suspect.of_lines.end() ? std::pair<std::string, int>{} : found->first;
  }

  static Cause cause_of(const Entry& entry, double whole) {
    const auto& [name, suspect] = entry;
    const auto [file, line] = hottest_line(suspect);
    const double size = suspect.inclusive.size() > 0 ? suspect.inclusive.size() : suspect.own.size();
    Cause cause{name, file, line, std::min(1.0, size / whole), suspect.is_touched()};
    if (suspect.frame != nullptr && suspect.frame->extent) {
      cause.function = suspect.frame->name;  // its file and line tell it apart
      if (suspect.is_touched()) cause.line = suspect.changed_line;
    }
    const auto callee = std::ranges::max_element(suspect.of_callees, {}, [](const auto& each) { return each.second; });
    if (callee != suspect.of_callees.end() && callee->second >= size / 5) cause.calls_more = callee->first;
    return cause;
  }

  const ProfiledRounds& rounds_;
  std::map<std::string, Suspect> suspects_;
  Growth total_;
};

}  // namespace

std::vector<const Frame*> own_part(const std::vector<const Frame*>& stack) {
  std::vector<const Frame*> frames;
  const Frame* library = nullptr;
  for (const Frame* frame : stack) {
    if (frame->is_own) {
      frames.push_back(frame);
      library = nullptr;
    } else if (library == nullptr || (!library->file.empty() && frame->file.empty())) {
      library = frame;  // a call such as malloc says more than the templates on the way to it
    }
  }
  if (library != nullptr) frames.push_back(library);
  return frames;
}

std::vector<Cause> find_causes(const ProfiledRounds& rounds, const ChangedLines& changed, const Symbols& of_head) {
  return rounds.head.empty() ? std::vector<Cause>{} : CauseFinder(rounds).find(changed, of_head);
}

}  // namespace furlong
