#include "campaign/cell_filter.hpp"

#include <cmath>

#include "campaign/cell.hpp"

namespace furlong {
namespace {

/// A value is known by its name and by the text that it stands for. A missing one is empty.
bool has_the_text(const AxisValue* value, const std::string& field, const std::string& text) {
  if (value == nullptr) return text.empty();
  if (field.empty()) return value->name == text || value->text == text;
  return value->field(field) != nullptr ? *value->field(field) == text : text.empty();
}

}  // namespace

CellFilter::CellFilter(const Node& node, const Benchmark& benchmark, Strings& used_variables)
    : place_(node.place), formula_(node.text(), node.place) {
  for (const std::string& name : formula_.names()) operands_.push_back(operand_of(name, benchmark, used_variables));
}

void CellFilter::note_texts(const Benchmark& benchmark, NamedValues& named) const {
  for (const Operand& operand : operands_) {
    const std::string text = operand.compared_with.value_or("");
    if (!operand.axis || text.empty()) continue;
    named.note(place_, benchmark.axes[*operand.axis], operand.field, text,
               [&](const AxisValue& value) { return has_the_text(&value, operand.field, text); });
  }
}

void NamedValues::note(const Place& place, const Axis& axis, const std::string& field, const std::string& text,
                       const std::function<bool(const AxisValue&)>& is_meant) {
  Entry& entry = entries_.try_emplace({place.text(), axis.name, text}, Entry{place}).first->second;
  for (const AxisValue& value : axis.values) {
    entry.is_found |= !value.files.empty() || is_meant(value);  // its file may have left the disk
    if (const std::string* known = field.empty() ? &value.name : value.field(field)) add_once(entry.known, *known);
  }
}

void NamedValues::refuse_unknown() const {
  for (const auto& [key, entry] : entries_) {
    const auto& [place, axis, text] = key;
    if (!entry.is_found) fail(entry.place, "no value of '{}' is '{}'; {}", axis, text, suggest(text, entry.known));
  }
}

CellFilter::Operand CellFilter::operand_of(const std::string& name, const Benchmark& benchmark,
                                           Strings& used_variables) const {
  Operand operand{name.substr(0, name.find('='))};
  if (operand.name != name) operand.compared_with = name.substr(operand.name.size() + 1);
  const std::string owner = operand.name.substr(0, operand.name.find('.'));
  if (owner != operand.name) operand.field = operand.name.substr(owner.size() + 1);
  // A formula would take a hyphen for a minus.
  const auto is_owner = [&](const std::string& known) { return replace_all(known, "-", "_") == owner; };

  Strings known = benchmark.axis_names();
  if (const auto axis = std::ranges::find_if(known, is_owner); axis != known.end()) {
    operand.axis = static_cast<size_t>(axis - known.begin());
    const auto has_field = [&](const AxisValue& value) { return value.field(operand.field) != nullptr; };
    if (!operand.field.empty() && std::ranges::none_of(benchmark.axes[*operand.axis].values, has_field)) {
      fail(place_, "no value of the axis '{}' has the field '{}'; give them one, or correct the name", *axis,
           operand.field);
    }
    return operand;
  }
  for (const auto& [variable, value] : benchmark.variables) {
    known.push_back(variable);
    if (!is_owner(variable) || !operand.field.empty()) continue;
    add_once(used_variables, variable);
    operand.variable_value = value;
    return operand;
  }
  fail(place_, "'{}' has no axis or variable '{}'; {} (put a text in quotes, and write _ for a hyphen in a name)",
       benchmark.name, operand.name, suggest(owner, known));
}

double CellFilter::value_of(const Operand& operand, const Cell& cell) const {
  const AxisValue of_variable{operand.variable_value, operand.variable_value};
  const AxisValue* value = operand.axis ? cell.values()[*operand.axis] : &of_variable;
  if (operand.compared_with) return has_the_text(value, operand.field, *operand.compared_with) ? 1 : 0;
  const std::string* text = nullptr;
  if (value != nullptr) text = operand.field.empty() ? &value->text : value->field(operand.field);
  if (text == nullptr) {
    fail(place_, "the cell {0} has no {1}; begin the formula with: {1} == '' ||", cell.label(), operand.name);
  }
  std::optional<double> number = key_number(*text);
  if (!number && operand.field.empty()) number = key_number(value->name);
  if (!number) {
    fail(place_, "in the cell {0}, {1} is '{2}', which is no number; compare it as a text first: {1} == '{2}'",
         cell.label(), operand.name, *text);
  }
  return *number;
}

bool CellFilter::keeps(const Cell& cell) const {
  const double result = formula_.evaluate([&](size_t at) { return value_of(operands_[at], cell); });
  if (std::isnan(result)) fail(place_, "this formula has no value for the cell {}; mend it", cell.label());
  return result != 0;
}

}  // namespace furlong
