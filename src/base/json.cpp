#include "base/json.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "base/unicode.hpp"

namespace furlong {
namespace {

/// Builds a Node from the parser's events, and stops the parser at the end of the first value.
class TreeBuilder : public nlohmann::json_sax<nlohmann::json> {
 public:
  bool null() override { return add({}); }
  bool boolean(bool value) override { return add({.scalar = value ? "true" : "false"}); }
  bool number_integer(number_integer_t value) override { return add({.scalar = std::to_string(value)}); }
  bool number_unsigned(number_unsigned_t value) override { return add({.scalar = std::to_string(value)}); }
  bool number_float(number_float_t /*value*/, const string_t& text) override { return add({.scalar = text}); }
  bool string(string_t& text) override { return add(Node::of_text(std::move(text))); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Node::Kind::map); }
  bool start_array(size_t /*size*/) override { return open(Node::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& name) override {
    name_ = std::move(name);
    return true;
  }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const nlohmann::detail::exception& /*why*/) override {
    return false;
  }

  JsonPrefix finish(size_t length) {
    const bool whole = done_;
    const bool too_deep = open_.size() > max_json_depth;
    // An object that was cut off inside a list is half a row: drop it, and keep the rows before it.
    const auto list = std::ranges::find_if(open_, &Node::is_list);
    if (list != open_.end()) open_.erase(list + 1, open_.end());
    while (!open_.empty()) close();
    return {std::move(root_), length, whole, too_deep};
  }

 private:
  bool add(Node node) {
    node.name = std::exchange(name_, {});
    return attach(std::move(node));
  }
  bool attach(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
      done_ = true;
      return false;
    }
    open_.back().items.push_back(std::move(node));
    return true;
  }
  bool open(Node::Kind kind) {
    open_.push_back({.kind = kind, .name = std::exchange(name_, {})});
    return open_.size() <= max_json_depth;
  }
  bool close() {
    Node node = std::move(open_.back());
    open_.pop_back();
    return attach(std::move(node));
  }

  std::vector<Node> open_;
  std::string name_;
  Node root_;
  bool done_ = false;
};

/// Lets the parser read a text in place, and tells how far it came.
class ViewBuffer : public std::streambuf {
 public:
  explicit ViewBuffer(std::string_view text) {
    char* start = const_cast<char*>(text.data());  // a get area is only read
    setg(start, start, start + text.size());
  }
  [[nodiscard]] size_t consumed() const { return static_cast<size_t>(gptr() - eback()); }
};

}  // namespace

JsonPrefix parse_json_prefix(std::string_view text) {
  ViewBuffer buffer(text);
  std::istream stream(&buffer);
  TreeBuilder builder;
  nlohmann::json::sax_parse(stream, &builder);
  return builder.finish(buffer.consumed());
}

Node parse_json(std::string_view text) {
  JsonPrefix parsed = parse_json_prefix(text);
  if (!parsed.whole) fail("stored JSON is damaged near byte {}: {}", parsed.length, shorten(printable(text), 80));
  return std::move(parsed.value);
}

JsonWriter& JsonWriter::raw(std::string_view text) {
  if (needs_comma_) text_ += ", ";
  text_ += text;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::begin(char bracket) {
  raw({&bracket, 1}).needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::end(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::name(std::string_view member) {
  value(member).text_ += ": ";
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::new_line() {
  text_ += needs_comma_ ? ",\n" : "\n";
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  const std::string shown = audience_ == Audience::furlong ? "" : redacted(text, audience_);
  if (audience_ != Audience::furlong) text = shown;
  raw("\"");
  const auto needs_care = [](char c) {
    return c == '"' || c == '\\' || static_cast<unsigned char>(c) < 0x20 || static_cast<unsigned char>(c) >= 0x80;
  };
  const auto plain = static_cast<size_t>(std::ranges::find_if(text, needs_care) - text.begin());
  text_ += text.substr(0, plain);
  for (const char c : valid_utf8(text.substr(plain))) {
    if (c == '"' || c == '\\') {
      text_.append(1, '\\').append(1, c);
    } else if (c == '\n') {
      text_ += "\\n";
    } else if (static_cast<unsigned char>(c) < 0x20) {
      text_ += fmt::format("\\u{:04x}", static_cast<int>(c));
    } else {
      text_ += c;
    }
  }
  text_ += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) { return std::isfinite(number) ? raw(fmt::format("{}", number)) : null(); }

JsonWriter& JsonWriter::value(const Keys& keys) {
  begin_object();
  for (const auto& [label, text] : keys) member(label, text);
  return end_object();
}

JsonWriter& JsonWriter::value(const Node& node) {
  if (node.is_blank()) return null();
  if (node.is_scalar()) return value(node.scalar);
  if (node.is_list()) return value(node.items);
  begin_object();
  for (const Node& item : node.items) member(item.name, item);
  return end_object();
}

}  // namespace furlong
