#pragma once

#include "model/metric_units.hpp"

namespace furlong {

/// Makes the measurements of different runs comparable: one unit for each metric, and the same facts as keys. Each log
/// is read alone, so this is the first place that sees them side by side, and the only way into a `Contest`.
class Normaliser {
 public:
  /// What the runs of one benchmark have settled so far.
  struct Agreement {
    Strings promoted;  ///< The facts that became keys in any of its logs.
    MetricUnits units;
    MetricUnits input_units;  ///< Of the inputs of formulas.
  };

  [[nodiscard]] Agreement& agreement(const std::string& benchmark) { return agreements_[benchmark]; }

  /// Notes the facts that the run made keys. If one is new, the runs that were normalised before must be so again.
  void learn_keys(const Run& run);
  /// A current, usable run also settles the units that are still open.
  void apply(Run& run);

 private:
  std::map<std::string, Agreement> agreements_;
};

}  // namespace furlong
