#include <span>

#include "base/json.hpp"
#include "extract/formats/row.hpp"

namespace furlong {
namespace {

/// Keeps the inherited members that a JSON object's own, the first `own` of `fields`, hide: the nearest `name` becomes
/// `^name`, and the one beyond it `^^name`. Only those that the reader's `fields` mention are kept.
void add_hidden_members(std::vector<Field>& fields, size_t own, const std::vector<Field>& inherited,
                        const Reader& reader) {
  const auto mentions = [&](const std::string& text) {
    return std::ranges::any_of(reader.fields, [&](const ComputedField& field) { return has_text(field.text, text); });
  };
  if (!mentions("{^")) return;
  for (size_t i = 0; i < own; ++i) {
    const std::string name = fields[i].name;
    if (!mentions('^' + name + '}')) continue;
    for (std::string nearer = name;; nearer.insert(0, "^")) {
      const auto hidden = std::ranges::find(inherited, nearer, &Field::name);
      if (hidden == inherited.end()) break;
      const std::string further = '^' + nearer;
      std::erase_if(fields, [&](const Field& field) { return field.name == further; });
      fields.push_back({further, hidden->text, Field::Origin::context});
    }
  }
}

bool holds_objects(const Node& node) { return node.is_list() && std::ranges::any_of(node.items, &Node::is_map); }

/// Members of nested objects get dotted names. Lists of objects are left to be rows of their own.
void flatten(const Node& object, const std::string& prefix, std::vector<Field>& fields) {
  const auto add = [&](const std::string& name, const Node& scalar, Field::Origin origin) {
    fields.push_back({.name = name, .text = scalar.scalar, .origin = origin, .json_number = !scalar.quoted});
  };
  for (const Node& member : object.items) {
    const std::string name = prefix + member.name;
    if (member.is_map()) {
      flatten(member, name + '.', fields);
    } else if (member.is_scalar()) {
      add(name, member, Field::Origin::row);
    } else {
      for (const Node& element : member.items) {
        if (element.is_scalar()) add(name, element, Field::Origin::list);
        if (!element.is_list()) continue;
        for (const Node& inner : element.items) {
          if (inner.is_scalar()) add(name, inner, Field::Origin::list);
        }
      }
    }
  }
}

/// Collects the objects of one JSON value that are rows.
class JsonWalk {
 public:
  JsonWalk(const Reader& reader, std::vector<Row>& rows, Spot spot) : reader_(reader), rows_(rows), spot_(spot) {}

  void start(const Node& root) {
    std::vector<std::string_view> path = split(reader_.rows ? std::string_view(*reader_.rows) : "", '.');
    std::erase(path, "");
    follow(root, path, {});
  }

 private:
  /// An object's own fields, then what it inherits under other names.
  [[nodiscard]] std::vector<Field> fields_of(const Node& object, const std::vector<Field>& inherited) const {
    std::vector<Field> fields;
    flatten(object, "", fields);
    const auto own = std::ssize(fields);
    for (const Field& field : inherited) {
      const auto end = fields.begin() + own;
      if (std::ranges::find(fields.begin(), end, field.name, &Field::name) == end) fields.push_back(field);
    }
    add_hidden_members(fields, static_cast<size_t>(own), inherited, reader_);
    return fields;
  }

  /// What the objects below one inherit: its plain members, and those of its small nested objects.
  static std::vector<Field> as_context(std::vector<Field> fields, std::string_view taken_branch) {
    std::erase_if(fields, [&](const Field& field) {
      return field.origin == Field::Origin::list || (!taken_branch.empty() && field.name.starts_with(taken_branch));
    });
    for (Field& field : fields) {
      if (field.origin != Field::Origin::title) field.origin = Field::Origin::context;
    }
    return fields;
  }

  void follow(const Node& node, std::span<const std::string_view> path, const std::vector<Field>& inherited) {
    if (node.is_list() && !path.empty() && path.front() == "[0]") {
      if (!node.items.empty()) follow(node.items.front(), path.subspan(1), inherited);
    } else if (node.is_list()) {
      for (const Node& element : node.items) follow(element, path, inherited);
    } else if (node.is_map() && path.empty()) {
      add_row(node, inherited);
    } else if (node.is_map()) {
      const std::string_view step = path.front();
      const bool captures = step.starts_with('{') && step.ends_with('}');
      for (const Node& member : node.items) {
        if (member.is_scalar() || (!captures && !name_matches(step, member.name))) continue;
        std::vector<Field> context = as_context(fields_of(node, inherited), member.name + '.');
        if (captures)
          context.push_back({std::string(step.substr(1, step.size() - 2)), member.name, Field::Origin::title});
        follow(member, path.subspan(1), context);
      }
    }
  }

  void add_row(const Node& object, const std::vector<Field>& inherited) {
    std::vector<Field> fields = fields_of(object, inherited);
    if (reader_.rows) {
      rows_.push_back({std::move(fields), spot_});
      return;
    }
    // Without a path, every object in a list is a row too, if it has the keys.
    const bool has_keys = std::ranges::all_of(reader_.keys, [&](const std::string& key) {
      return has_text(reader_.from, '{' + key) || std::ranges::any_of(fields, [&](const Field& field) {
               return name_matches(key, field.name) || name_matches(key, renamed(reader_.rename, field.name));
             });
    });
    if (has_keys) rows_.push_back({fields, spot_});
    descend(object, as_context(std::move(fields), ""));
  }

  void descend(const Node& object, const std::vector<Field>& context) {
    for (const Node& member : object.items) {
      if (holds_objects(member)) follow(member, {}, context);
      if (member.is_map()) descend(member, context);
    }
  }

  const Reader& reader_;
  std::vector<Row>& rows_;
  Spot spot_;
};

}  // namespace

void json_rows(const Reader& reader, const std::string& text, const RowSink& sink) {
  // Python and C print these, although JSON has no such words.
  static const Pattern not_finite(R"(([:,\[]\s*)-?(?:NaN|nan|Infinity|inf)(\s*[,}\]]))");
  static const Pattern opening(R"(\{\s*"|\[\s*\{)");
  static const Pattern closing_line(R"(^\]\s*$)");
  // Twice, since neighbours in a list share the comma between them.
  const std::string json = not_finite.replace_all(not_finite.replace_all(text, "\\1null\\2"), "\\1null\\2");

  size_t last_closing = 0;
  for (auto line = closing_line.find(json); line; line = closing_line.next(json, *line)) last_closing = line->begin;

  std::vector<Row> rows;
  std::optional<Spot> broken;
  Strings members;
  for (auto start = opening.find(json); start;) {
    const JsonPrefix value = parse_json_prefix(std::string_view(json).substr(start->begin));
    if (value.too_deep) {
      sink.problem({json, start->begin},
                   fmt::format("the JSON is nested past the limit of {} levels; read it with 'regex'", max_json_depth));
      break;
    }
    const size_t rows_before = rows.size();
    size_t end = start->begin + value.length;
    const bool starts_line = start->begin == 0 || json[start->begin - 1] == '\n';
    if (value.whole || value.value.is_list() || reader.rows.value_or(".") != ".") {
      JsonWalk(reader, rows, {json, start->begin}).start(value.value);
      if (rows.size() > rows_before) rows[rows_before].size = value.length;
    }
    if (!value.whole) {
      // A message between two elements breaks a list that still ends well; the elements after it are found singly.
      const bool ends_later = value.value.is_list() && last_closing >= end && !is_one_of(json[end - 1], "\"\n");
      if (!ends_later && !broken && (starts_line || rows.size() > rows_before)) {
        broken = Spot{json, std::min(end, trim(json).size()) - 1};
      }
      const size_t last_break = std::string_view(json).substr(start->begin, value.length).rfind('\n');
      end = start->begin + 1 + (last_break == json.npos ? 0 : last_break);
    }
    const bool has_elements = value.value.is_list() && !value.value.items.empty();
    const Node& first_object = has_elements ? value.value.items[0] : value.value;
    for (const Node& member : first_object.items) {
      if (members.size() < 40) add_once(members, member.name);
    }
    start = opening.find(json, end);
  }
  if (broken) sink.problem(*broken, "the JSON is cut off or damaged here");
  if (rows.empty() && !members.empty() && sink.hint) {
    sink.hint("the JSON has no such rows; its members are: " + join_some(members));
  }
  sink.table(rows);
}

}  // namespace furlong
