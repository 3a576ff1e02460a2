// What a secret looks like. `redaction` keeps those that have been seen out of what people read.
#pragma once

#include <string_view>
#include <vector>

namespace furlong {

/// Whether the name is like API_TOKEN or db_password, and the value is no mere setting such as 4096 or "disabled".
bool is_secret(std::string_view name, std::string_view value);

/// The parts of a text that are secrets by their place: the password of a URL, and the value in `API_TOKEN=value`,
/// `--api-key value` and `"api_key": "value"`.
std::vector<std::string_view> evident_secrets(std::string_view text);

/// Whether masking the value wherever it stands would hide ordinary words and numbers, and protect nothing.
bool is_commonplace(std::string_view value);

}  // namespace furlong
