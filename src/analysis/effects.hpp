#pragma once

#include "analysis/table.hpp"

namespace furlong {

/// What one value of a key does against another, in the samples that differ in that key alone.
struct Effect {
  struct Contrast {
    const Sample* from;
    const Sample* to;

    [[nodiscard]] double log_ratio() const;
    /// +1 if the change clearly helps, -1 if it clearly hurts, and else 0.
    [[nodiscard]] int direction() const;
  };
  /// The effect among the pairs that have one value of another key.
  struct Part {
    std::string value;
    double ratio = 1;
    size_t pairs = 0;
  };

  const Metric* metric = nullptr;
  std::string key;
  std::string from;
  std::string to;
  size_t values = 0;  ///< That the key has.
  std::vector<Contrast> pairs{};
  double ratio = 1;  ///< The geometric mean of `to / from`.
  size_t helps = 0;
  size_t hurts = 0;
  std::string split_key{};    ///< The key on which it depends most, if it depends on any.
  std::vector<Part> parts{};  ///< By that key, from the lowest ratio.
  /// From the groups in which both values were shuffled, each of which counts as one round. Absent without any.
  std::optional<Judgement> judgement{};
};

/// For each judged metric and each option: an axis, a field of one, or an output key that competes or has two values.
/// Each other value is set against the baseline's, or else against the one that most cells have.
std::vector<Effect> find_effects(const Report& report);

}  // namespace furlong
