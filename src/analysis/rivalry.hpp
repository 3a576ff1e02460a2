#pragma once

#include <memory>
#include <unordered_map>
#include "stats/contest.hpp"

namespace furlong {

/// A `Contest` of stored runs, in which results are found by their keys.
class Rivalry {
 public:
  struct Entrant {
    Keys cell;
    std::span<const Run> runs;
    bool has_rounds = false;  ///< The campaign asks for more than one.
  };
  /// Null if there is nothing to judge.
  static std::unique_ptr<Rivalry> hold(std::vector<Entrant> entrants, const Metrics& metrics, const Keys& baseline);
  explicit Rivalry(Contest contest);

  [[nodiscard]] const Contest& contest() const { return contest_; }
  /// Null if it is not judged.
  [[nodiscard]] const Contest::Series* series_of(const std::string& metric, const Keys& output_keys) const;
  /// The cell's place among the contest's variants.
  [[nodiscard]] std::optional<size_t> variant_of(const Keys& cell) const;
  /// Absent unless the two cells met in some round.
  [[nodiscard]] std::optional<Judgement> judge(const std::string& metric, const Keys& output_keys,
                                               const Keys& reference, const Keys& other, size_t comparisons) const;

 private:
  Contest contest_;
  std::unordered_map<std::string, size_t> series_;
  std::unordered_map<std::string, size_t> variants_;
};

}  // namespace furlong
