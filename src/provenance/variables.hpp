#pragma once

#include "base/keys.hpp"
#include "provenance/places.hpp"

namespace furlong {

/// The inherited variables that can be inputs, as `$NAME` with a salted hash of the value. `$` alone has the salt.
Keys hashed_variables(const std::string& salt, const PathNames& names);
inline const std::string salt_name = "$";

/// What a program that reads the variable must hold, even if it puts the name together: `OMP_` for OMP_NUM_THREADS.
std::string prefix_of_variable(std::string_view name);

}  // namespace furlong
