#pragma once

#include <concepts>

#include "base/node.hpp"
#include "base/redaction.hpp"

namespace furlong {

constexpr size_t max_json_depth = 128;

/// What could be read of the JSON value at the start of a text.
struct JsonPrefix {
  Node value;         ///< If it is not whole: the parts that were.
  size_t length = 0;  ///< The bytes that it takes, or that were read before the fault.
  bool whole = false;
  bool too_deep = false;  ///< The fault is that it nests past `max_json_depth`.
};

/// Numbers keep their spelling, and null becomes a blank.
JsonPrefix parse_json_prefix(std::string_view text);
/// For JSON that furlong wrote. Anything else is an error.
Node parse_json(std::string_view text);

/// Writes JSON piece by piece, so that output of any size needs no tree in memory.
class JsonWriter {
 public:
  explicit JsonWriter(Audience audience) : audience_(audience) {}

  JsonWriter& begin_object() { return begin('{'); }
  JsonWriter& end_object() { return end('}'); }
  JsonWriter& begin_list() { return begin('['); }
  JsonWriter& end_list() { return end(']'); }
  JsonWriter& name(std::string_view member);
  /// Starts the next value on a line of its own.
  JsonWriter& new_line();

  /// A value that is JSON already.
  JsonWriter& raw(std::string_view text);
  JsonWriter& null() { return raw("null"); }
  JsonWriter& value(std::string_view text);
  /// Every digit survives. What is not finite becomes null.
  JsonWriter& value(double number);
  JsonWriter& value(const Keys& keys);
  JsonWriter& value(const Node& node);
  template <std::integral T>
  JsonWriter& value(T number) {
    return raw(fmt::format("{}", number));
  }
  template <typename T>
  JsonWriter& value(const std::optional<T>& maybe) {
    return maybe ? value(*maybe) : null();
  }
  template <typename T>
  JsonWriter& value(const std::vector<T>& list) {
    begin_list();
    for (const T& element : list) value(element);
    return end_list();
  }

  template <typename T>
  JsonWriter& member(std::string_view label, const T& content) {
    return name(label).value(content);
  }
  /// An empty text becomes null.
  JsonWriter& member_or_null(std::string_view label, std::string_view text) {
    return text.empty() ? name(label).null() : member(label, text);
  }

  /// Hands over what was written so far.
  std::string take() { return std::exchange(text_, {}); }

 private:
  JsonWriter& begin(char bracket);
  JsonWriter& end(char bracket);

  Audience audience_;
  std::string text_;
  bool needs_comma_ = false;
};

template <typename T>
std::string to_json(const T& value, Audience audience = Audience::furlong) {
  return JsonWriter(audience).value(value).take();
}

}  // namespace furlong
