#pragma once

// For the few sources that write runs into furlong's own files. The library's header is slow to compile.

#include <nlohmann/json.hpp>

#include "model/run.hpp"

template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <typename AnyJson>
  static void to_json(AnyJson& out, const std::optional<T>& maybe) {
    out = maybe ? AnyJson(*maybe) : AnyJson();
  }
  template <typename AnyJson>
  static void from_json(const AnyJson& in, std::optional<T>& maybe) {
    maybe = in.is_null() ? std::nullopt : std::optional(in.template get<T>());
  }
};

namespace furlong {

using Json = nlohmann::json;

void to_json(Json& out, const Keys& keys);
void from_json(const Json& in, Keys& keys);
void to_json(Json& out, const Run& run);
void from_json(const Json& in, Run& run);

/// Unlike plain JSON, these keep texts that are no UTF-8, as a path can be.
std::string dump_any_bytes(Json value);
Json parse_any_bytes(std::string_view text);

}  // namespace furlong
