#pragma once

#include <cstdint>

#include "base/files.hpp"
#include "base/keys.hpp"

namespace furlong {

/// A checked tree of YAML or JSON. Scalars keep their spelling, and every accessor's error names the node's place.
struct Node {
  enum class Kind : std::uint8_t { scalar, list, map };

  Kind kind = Kind::scalar;
  bool quoted = false;
  std::string scalar{};
  std::vector<Node> items{};  ///< The elements of a list, or the members of a map.
  Place place{};
  std::string name{};  ///< Of a map's member.
  Place name_place{};

  static Node of_text(std::string text, Place place = {});
  static Node of_kind(Kind kind, Place place = {});

  [[nodiscard]] bool is_scalar() const { return kind == Kind::scalar; }
  [[nodiscard]] bool is_list() const { return kind == Kind::list; }
  [[nodiscard]] bool is_map() const { return kind == Kind::map; }
  /// Nothing was written.
  [[nodiscard]] bool is_blank() const { return is_scalar() && !quoted && scalar.empty(); }
  /// Nothing was written, or YAML's word for it.
  [[nodiscard]] bool is_null() const;

  [[nodiscard]] const Node* find(std::string_view member) const;
  /// The member, which must be there.
  [[nodiscard]] const Node& at(std::string_view member) const;
  /// The member's text, if it is there.
  [[nodiscard]] std::string text_of(std::string_view member, std::string_view otherwise = {}) const;
  /// Adds a member, or replaces the one of that name.
  void set(std::string member, Node value);

  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] int count(int least = 0) const;
  /// In seconds.
  [[nodiscard]] double duration() const;
  /// As a fraction.
  [[nodiscard]] double percentage() const;
  /// The position of its text among the choices.
  [[nodiscard]] size_t choice(const Strings& choices) const;
  /// The members of a map; a null counts as an empty one.
  [[nodiscard]] const std::vector<Node>& members() const;
  /// The elements of a list; anything else counts as a list of one, and a blank as an empty one.
  [[nodiscard]] std::vector<const Node*> elements() const;
  [[nodiscard]] Strings texts() const;
  [[nodiscard]] Keys keys() const;

  /// Refuses members with other names, except those that start with `x-`.
  void allow(const Strings& names) const;
};

/// Parses one YAML document, with aliases and merges resolved. `name` is the file's name in messages.
Node parse_yaml(std::string_view bytes, const std::string& name);
Node load_yaml(const Path& path);

}  // namespace furlong
