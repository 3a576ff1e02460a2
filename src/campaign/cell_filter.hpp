#pragma once

#include "base/node.hpp"
#include "extract/values/formula.hpp"

namespace furlong {

struct Benchmark;
class Cell;

/// One formula under `where`. Its names are a benchmark's axes, their fields and its variables.
class CellFilter {
 public:
  /// Adds a warning for each text that the formula compares with and no value has.
  CellFilter(const Node& node, const Benchmark& benchmark, Strings& used_variables, Strings& warnings);

  [[nodiscard]] bool keeps(const Cell& cell) const;
  [[nodiscard]] const Place& place() const { return place_; }

 private:
  struct Operand {
    std::string name;
    std::optional<size_t> axis{};
    std::string field{};
    std::string variable_value{};
    std::optional<std::string> compared_with{};  ///< Absent if it is used as a number.
  };

  [[nodiscard]] Operand operand_of(const std::string& name, const Benchmark& benchmark, Strings& used_variables) const;
  [[nodiscard]] double value_of(const Operand& operand, const Cell& cell) const;

  Place place_;
  Formula formula_;
  std::vector<Operand> operands_;  ///< One for each of the formula's names.
};

}  // namespace furlong
