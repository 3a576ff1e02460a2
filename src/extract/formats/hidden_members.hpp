#pragma once

#include "extract/formats/row.hpp"

namespace furlong {

/// Keeps the inherited members that a JSON object's own, the first `own` of `fields`, hide: the nearest `name` becomes
/// `^name`, and the one beyond it `^^name`. Only those that the reader's `fields` mention are kept.
void add_hidden_members(std::vector<Field>& fields, size_t own, const std::vector<Field>& inherited,
                        const Reader& reader);

}  // namespace furlong
