#include "extract/formats/hidden_members.hpp"

namespace furlong {

void add_hidden_members(std::vector<Field>& fields, size_t own, const std::vector<Field>& inherited,
                        const Reader& reader) {
  const auto mentions = [&](const std::string& text) {
    return std::ranges::any_of(reader.fields, [&](const ComputedField& field) { return has_text(field.text, text); });
  };
  if (!mentions("{^")) return;
  for (size_t i = 0; i < own; ++i) {
    const std::string name = fields[i].name;
    if (!mentions('^' + name + '}')) continue;
    for (std::string nearer = name;; nearer.insert(0, "^")) {
      const auto hidden = std::ranges::find(inherited, nearer, &Field::name);
      if (hidden == inherited.end()) break;
      const std::string further = '^' + nearer;
      std::erase_if(fields, [&](const Field& field) { return field.name == further; });
      fields.push_back({further, hidden->text, Field::Origin::context});
    }
  }
}

}  // namespace furlong
