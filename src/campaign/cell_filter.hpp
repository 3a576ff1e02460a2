#pragma once

#include <array>
#include "base/node.hpp"
#include "campaign/axis.hpp"
#include "extract/values/formula.hpp"

namespace furlong {

struct Benchmark;
class Cell;

/// The values that conditions name. A setting may hold for several benchmarks, so it is enough if one has the value.
class NamedValues {
 public:
  void note(const Place& place, const Axis& axis, const std::string& field, const std::string& text,
            const std::function<bool(const AxisValue&)>& is_meant);
  void refuse_unknown() const;

 private:
  struct Entry {
    Place place;
    bool is_found = false;
    Strings known{};
  };

  std::map<std::array<std::string, 3>, Entry> entries_;  ///< By place, axis and text.
};

/// One formula under `where`. Its names are a benchmark's axes, their fields and its variables.
class CellFilter {
 public:
  /// Adds a warning for each text that the formula compares with and no value has.
  CellFilter(const Node& node, const Benchmark& benchmark, Strings& used_variables);

  [[nodiscard]] bool keeps(const Cell& cell) const;
  [[nodiscard]] const Place& place() const { return place_; }
  void note_texts(const Benchmark& benchmark, NamedValues& named) const;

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
