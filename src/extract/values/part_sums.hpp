#pragma once

#include "model/run.hpp"

namespace furlong {

/// Rows with the same keys and the same fact `part_of` are parts of one whole, such as the processes of one job. Their
/// rates add up, which `take: sum` cannot do without also adding up the repeats of that whole.
class PartSums {
 public:
  /// Removes the fact. Returns whether the measurement is now part of a sum.
  bool absorb(Measurement& measurement);

  std::vector<Measurement> take_sums();

 private:
  std::vector<Measurement> sums_;
  std::map<Strings, size_t> index_;
};

}  // namespace furlong
