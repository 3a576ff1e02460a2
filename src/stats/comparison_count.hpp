#pragma once

#include <cstddef>

namespace furlong {

/// How many comparisons a set of results has, which sets the bar for a change. A group's number is known only once its
/// output has been read, so this also tells how many there will be.
struct ComparisonCount {
  size_t in_groups = 0;       ///< In the groups that have been counted.
  size_t counted_groups = 0;  ///< Those that have any.
  size_t unseen_groups = 0;   ///< Those that will have some, and have not shown how many.
  size_t elsewhere = 0;       ///< In results that no group of the plan makes.

  [[nodiscard]] static ComparisonCount of_group(size_t comparisons) {
    if (comparisons == 0) return {.unseen_groups = 1};
    return {.in_groups = comparisons, .counted_groups = 1};
  }

  [[nodiscard]] size_t known() const { return in_groups + elsewhere; }
  /// If the unseen groups turn out like the others.
  [[nodiscard]] size_t expected() const {
    if (counted_groups == 0) return elsewhere;
    return elsewhere + in_groups * (counted_groups + unseen_groups) / counted_groups;
  }

  ComparisonCount& operator+=(const ComparisonCount& other) {
    in_groups += other.in_groups;
    counted_groups += other.counted_groups;
    unseen_groups += other.unseen_groups;
    elsewhere += other.elsewhere;
    return *this;
  }
  ComparisonCount& operator-=(const ComparisonCount& part) {
    in_groups -= part.in_groups;
    counted_groups -= part.counted_groups;
    unseen_groups -= part.unseen_groups;
    elsewhere -= part.elsewhere;
    return *this;
  }
};

}  // namespace furlong
