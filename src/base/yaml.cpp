#include <yaml.h>
#include <map>

#include "base/node.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

constexpr size_t max_yaml_depth = 64;
constexpr size_t max_yaml_bytes = size_t{16} << 20U;
/// What a document may grow to in memory once its aliases are copied out.
constexpr size_t max_yaml_weight = size_t{200} << 20U;

/// What most likely went wrong on a line that libyaml refused.
std::string likely_mend(std::string_view line) {
  if (has_text(line.substr(0, line.find_first_not_of(" \t")), "\t")) return "indent with spaces, not tabs";
  if (line.starts_with("```")) return "remove the ``` lines, which belong to Markdown";
  if (has_text(line, "“") || has_text(line, "‘")) return "use straight quotes";
  if (has_text(line, "\u00A0")) return "the line holds a no-break space; type a plain space there";
  const size_t colon = line.find(": ");
  const std::string_view value = trim(colon == line.npos ? line : line.substr(colon + 2));
  if (colon != line.npos && value.starts_with('{') && !has_text(value.substr(0, value.find('}')), ":")) {
    return fmt::format("YAML takes a leading {{ for a mapping, so put the command in quotes: '{}'",
                       replace_all(value, "'", "''"));
  }
  if (value.starts_with('"') && has_text(value, "\\")) return "put text with backslashes in single quotes";
  return "check the indentation, brackets and quotes; put text that holds ': ' or starts with a symbol in quotes";
}

class YamlReader : Immovable {
 public:
  YamlReader(std::string text, const std::string& name) : text_(std::move(text)), file_(Place::named(name)) {
    yaml_parser_initialize(&parser_);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const unsigned char*>(text_.data()), text_.size());
  }
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Node document() {
    Node root{.place = {file_.file, 1, 1}};
    advance();
    while (advance() == YAML_DOCUMENT_START_EVENT) {
      advance();
      Node next = node(0);
      if (!next.is_blank()) {
        if (!root.is_blank()) fail(next.place, "a second YAML document starts here; remove the '---' above it");
        root = std::move(next);
      }
      advance();
    }
    return root;
  }

 private:
  struct Anchor {
    std::optional<Node> node;  ///< Absent while it is being read.
    size_t weight = 0;
  };

  static std::string as_text(const yaml_char_t* text) {
    return text == nullptr ? "" : reinterpret_cast<const char*>(text);
  }

  [[nodiscard]] Place place_of(const yaml_mark_t& mark) const {
    return {file_.file, static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
  }

  yaml_event_type_t advance() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) refuse();
    return event_.type;
  }

  [[noreturn]] void refuse() const {
    const std::string problem = parser_.problem != nullptr ? parser_.problem : "not YAML";
    if (parser_.error == YAML_READER_ERROR) {
      const auto line = std::ranges::count(std::string_view(text_).substr(0, parser_.problem_offset), '\n');
      fail(Place{file_.file, static_cast<int>(line) + 1}, "{}; save the file as plain text", problem);
    }
    const std::vector<std::string_view> lines = split(text_, '\n');
    const Place place = place_of(parser_.problem_mark);
    const bool began_earlier = parser_.context != nullptr && parser_.context_mark.line != parser_.problem_mark.line;
    fail(place, "{}{}; {}", problem,
         began_earlier ? fmt::format(" {} from line {}", parser_.context, parser_.context_mark.line + 1) : "",
         likely_mend(lines[std::min(parser_.problem_mark.line, lines.size() - 1)]));
  }

  void weigh(size_t weight, const Place& place) {
    weight_ += weight;
    if (weight_ > max_yaml_weight) {
      fail(place, "with its aliases written out, the file is past the limit of {} MiB; use fewer nested aliases",
           max_yaml_weight >> 20U);
    }
  }

  Node alias(const Place& place) {
    const std::string name = as_text(event_.data.alias.anchor);
    const auto found = anchors_.find(name);
    if (found == anchors_.end()) {
      fail(place, "no anchor &{0} stands before this alias; if *{0} is text, put it in quotes", name);
    }
    const Anchor& anchor = found->second;
    if (!anchor.node) fail(place, "the alias *{} is inside its own anchor, which would never end; remove it", name);
    weigh(anchor.weight, place);
    return *anchor.node;
  }

  Node node(size_t depth) {
    const Place place = place_of(event_.start_mark);
    if (depth > max_yaml_depth) fail(place, "nested deeper than the limit of {} levels", max_yaml_depth);
    if (event_.type == YAML_ALIAS_EVENT) return alias(place);

    // The three kinds of event begin with the same two members.
    const std::string anchor = as_text(event_.data.scalar.anchor);
    if (const std::string tag = as_text(event_.data.scalar.tag); tag.starts_with('!')) {
      fail(place, "YAML takes '{}' for a tag; put text that starts with ! in quotes", tag);
    }
    if (!anchor.empty()) anchors_[anchor] = {};
    const size_t weight_before = weight_;
    weigh(sizeof(Node), place);

    Node result{.place = place};
    if (event_.type == YAML_SCALAR_EVENT) {
      result.scalar.assign(reinterpret_cast<const char*>(event_.data.scalar.value), event_.data.scalar.length);
      result.quoted = event_.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
      if (contains(result.scalar, '\0')) fail(place, "a value cannot hold a NUL character; remove it");
      if (!result.quoted && has_text(result.scalar, "\u00A0")) {
        fail(place, "this holds a no-break space; type a plain space, or put the text in quotes if it is meant");
      }
      weigh(result.scalar.size(), place);
    } else if (event_.type == YAML_SEQUENCE_START_EVENT) {
      result.kind = Node::Kind::list;
      while (advance() != YAML_SEQUENCE_END_EVENT) result.items.push_back(node(depth + 1));
    } else {
      read_members(result, depth);
    }
    if (!anchor.empty()) {
      anchors_[anchor] = {result, weight_ - weight_before};
      weigh(weight_ - weight_before, place);
    }
    return result;
  }

  void read_members(Node& map, size_t depth) {
    map.kind = Node::Kind::map;
    std::unordered_map<std::string, int> own_lines;
    std::unordered_map<std::string, size_t> positions;
    const auto put = [&](const Node& member, bool replace) {
      const auto [found, added] = positions.try_emplace(member.name, map.items.size());
      if (added) map.items.push_back(member);
      if (!added && replace) map.items[found->second] = member;
    };
    while (advance() != YAML_MAPPING_END_EVENT) {
      const Node key = node(depth + 1);
      if (!key.is_scalar()) fail(map.place, "YAML takes a leading {{ for a mapping; put the text in quotes");
      advance();
      Node value = node(depth + 1);
      if (key.scalar == "<<" && !key.quoted) {
        for (const Node* source : value.elements()) {
          if (!source->is_map()) fail(key.place, "'<<' merges mappings only: write <<: *name or <<: [*a, *b]");
          for (const Node& member : source->items) put(member, false);
        }
        continue;
      }
      if (const auto [first, added] = own_lines.try_emplace(key.scalar, key.place.line); !added) {
        fail(key.place, "'{}' is given twice, on line {} and on line {}; remove one", key.scalar, first->second,
             key.place.line);
      }
      value.name = key.scalar;
      value.name_place = key.place;
      put(value, true);
    }
  }

  std::string text_;
  Place file_;
  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, Anchor> anchors_;
  size_t weight_ = 0;
};

}  // namespace

Node parse_yaml(std::string_view bytes, const std::string& name) {
  return YamlReader(decode_text(bytes, name), name).document();
}

Node load_yaml(const Path& path) { return parse_yaml(read_file(path, max_yaml_bytes), short_path(path)); }

}  // namespace furlong
