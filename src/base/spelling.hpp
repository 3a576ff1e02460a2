#pragma once

#include <string>

namespace furlong {

/// Equal for texts that people take for one: it has no letter case, no choice of Unicode form or width, no spaces and
/// no closing full stop.
std::string loose_spelling(const std::string& text);

}  // namespace furlong
