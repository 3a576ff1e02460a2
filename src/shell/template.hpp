#pragma once

#include <cstdint>

#include "base/error.hpp"
#include "base/keys.hpp"

namespace furlong {

/// What surrounds a placeholder, which decides how its value is escaped.
enum class Quoting : std::uint8_t {
  text,
  bare,
  single_quotes,
  double_quotes,
  here_document,
  literal_document,
  arithmetic
};

/// A placeholder in a template.
struct Slot {
  std::string name;    ///< `model` or `backend.bin`; `$HOME` for a variable of furlong's environment.
  bool words = false;  ///< `{name...}`
  Quoting quoting = Quoting::text;
  bool in_backticks = false;
  bool touches_syntax = false;  ///< A bare value would join a variable's name or a redirection.
  std::string document_end{};   ///< The line that ends its here-document.

  /// The `{backend}` of `{model.{backend}}`, whose value names the field.
  [[nodiscard]] std::optional<Slot> field_chooser() const;
};

/// Text with placeholders. Each is replaced once, and its value is data: it is never looked at for more placeholders,
/// and in a command it is escaped for the place where it stands.
class Template {
 public:
  struct Piece {
    std::string text;
    std::optional<Slot> slot{};
  };
  /// Gives a slot's value, or nothing to leave the slot for later.
  using Lookup = std::function<std::optional<std::string>(const Slot&)>;

  Template() = default;
  Template(std::vector<Piece> pieces, Place place) : pieces_(std::move(pieces)), place_(std::move(place)) {}
  /// Has no placeholders, whatever it holds.
  static Template literal(std::string text) { return {{{std::move(text)}}, {}}; }
  static Template plain(std::string_view text, Place place = {});
  static Template command(std::string_view text, Place place = {});
  /// Like `plain`, and `${NAME}` and `${NAME:-default}` refer to furlong's environment.
  static Template environment(std::string_view text, Place place = {});

  [[nodiscard]] Template bind(const Lookup& lookup) const;
  [[nodiscard]] Template bind(const Keys& values) const { return bind(lookup_in(values)); }
  /// It refers to `values`.
  static Lookup lookup_in(const Keys& values);
  /// With the slots that are left written as placeholders.
  [[nodiscard]] std::string text() const;
  /// Like `text`, for a plain template that is to be shown as one shell word.
  [[nodiscard]] std::string as_shell_word() const;

  [[nodiscard]] std::vector<Slot> slots() const;
  [[nodiscard]] bool uses(std::string_view name) const;
  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] bool empty() const { return pieces_.empty(); }
  [[nodiscard]] const Place& place() const { return place_; }

 private:
  std::vector<Piece> pieces_;
  Place place_;
};

/// If a placeholder or an escaped one (`{{name}}`) starts the text, takes it off and returns it.
std::optional<Template::Piece> take_placeholder(std::string_view& text);

}  // namespace furlong
