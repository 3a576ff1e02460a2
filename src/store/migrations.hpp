#pragma once

#include <span>

#include "store/database.hpp"

namespace furlong {

/// Step N takes a database from format N to N + 1; format 0 is an empty file. A released step never changes.
std::span<const std::string_view> schema_steps();

bool needs_migration(const Database& database);

/// Brings the database to the last format, all at once or not at all. Refuses a newer one, and one that is not
/// furlong's.
void migrate(const Database& database, std::span<const std::string_view> steps = schema_steps());

}  // namespace furlong
