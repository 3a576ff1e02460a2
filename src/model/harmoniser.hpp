#pragma once

#include <map>

#include "model/run.hpp"

namespace furlong {

/// Makes the measurements of different runs comparable: one unit for each metric, and the same facts as keys. Each log
/// is read alone, so this is the first place that sees them side by side.
class Harmoniser {
 public:
  /// By benchmark, the facts that became keys in any of its logs.
  explicit Harmoniser(std::map<std::string, Strings> promoted) : promoted_(std::move(promoted)) {}

  void apply(Run& run);

 private:
  void convert_unit(Run& run, Measurement& measurement);
  void check_input_units(Run& run, Measurement& measurement);

  std::map<std::string, Strings> promoted_;
  std::map<std::string, Keys> units_;        ///< By benchmark and metric, the first that was seen.
  std::map<std::string, Keys> input_units_;  ///< The same, for the inputs of formulas.
};

}  // namespace furlong
