#include "executor/node_task.hpp"

#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/unicode.hpp"

namespace furlong {
namespace {

// Each `fields` lists the members of a type once, for writing and for reading.

template <typename Visit>
void fields(Slot& it, Visit& field) {
  field("name", it.name)("words", it.words)("quoting", it.quoting)("in_backticks", it.in_backticks);
  field("touches_syntax", it.touches_syntax)("document_end", it.document_end);
}

template <typename Visit>
void fields(Template::Piece& it, Visit& field) {
  field("text", it.text)("slot", it.slot);
}

template <typename Visit>
void fields(Template& it, Visit& field) {
  std::vector<Template::Piece> pieces = it.pieces();
  field("pieces", pieces);
  it = Template(std::move(pieces), it.place());
}

template <typename Visit>
void fields(Keys::Entry& it, Visit& field) {
  field("name", it.first)("value", it.second);
}

template <typename Visit>
void fields(Keys& it, Visit& field) {
  std::vector<Keys::Entry> entries(it.begin(), it.end());
  field("entries", entries);
  for (auto& [name, value] : entries) it.set(name, std::move(value));
}

template <typename Visit>
void fields(Node& it, Visit& field) {
  field("kind", it.kind)("quoted", it.quoted)("scalar", it.scalar)("items", it.items)("name", it.name);
}

template <typename Visit>
void fields(Command::Variable& it, Visit& field) {
  field("name", it.name)("value", it.value);
}

template <typename Visit>
void fields(Command& it, Visit& field) {
  field("script", it.script)("env", it.env)("dir", it.dir)("shell", it.shell)("prefix", it.prefix)("base", it.base);
  field("use_shell", it.use_shell)("timeout", it.timeout)("wrapper", it.wrapper)("target", it.target);
  field("needs_base", it.needs_base);
}

template <typename Visit>
void fields(Variant& it, Visit& field) {
  field("cell", it.cell)("fingerprint", it.fingerprint)("commit", it.commit)("run", it.run)("prepare", it.prepare);
  field("conclude", it.conclude)("service", it.service)("ready", it.ready)("placeholders", it.reader_placeholders);
}

template <typename Visit>
void fields(GroupPlan& it, Visit& field) {
  field("benchmark", it.benchmark)("variants", it.variants)("setup", it.setup)("cleanup", it.cleanup);
  field("warmup", it.warmup)("shares_service", it.shares_service)("cooldown", it.settings.cooldown);
  field("output_limit", it.settings.output_limit);
}

template <typename Visit>
void fields(RoundPolicy& it, Visit& field) {
  field("rounds", it.rounds)("warmup", it.warmup)("min_rounds", it.min_rounds)("max_rounds", it.max_rounds);
  field("quick", it.quick)("retries", it.retries)("time_limit", it.time_limit);
}

template <typename Visit>
void fields(std::shared_ptr<const ReaderConfig>& it, Visit& field) {
  Node settings = it ? it->settings : Node{};
  Node files = it ? it->files : Node{};
  Node metrics = it ? it->metrics.stored() : Node{};
  field("settings", settings)("files", files)("metrics", metrics);
  if (it) return;
  ReaderConfig reading = parse_reading(settings, {}, Metrics::default_threshold, files);
  reading.metrics = Metrics::from_stored(metrics);
  it = std::make_shared<const ReaderConfig>(std::move(reading));
}

template <typename Visit>
void fields(Measurement& it, Visit& field) {
  field("metric", it.metric)("keys", it.keys)("value", it.value)("unit", it.unit)("stddev", it.stddev)("n", it.n);
  field("facts", it.facts);
}

template <typename Visit>
void fields(Run& it, Visit& field) {
  field("id", it.id)("benchmark", it.benchmark)("cell", it.cell)("fingerprint", it.fingerprint)("commit", it.commit);
  field("round_id", it.round_id)("round", it.round)("attempt", it.attempt)("started_ms", it.started_ms);
  field("host", it.host)("machine", it.machine)("ending", it.ending)("ending_note", it.ending_note);
  field("status", it.status)("exit_code", it.exit_code)("signal", it.signal)("evidence", it.evidence)("logs", it.logs);
  field("log_files", it.log_files)("reading", it.reading)("promoted", it.promoted)("measurements", it.measurements);
  field("other_load", it.other_load)("swapped", it.swapped)("paired", it.paired)("replaced", it.replaced);
}

template <typename Visit>
void fields(Round& it, Visit& field) {
  field("id", it.id)("seed", it.seed)("members", it.members);
}

template <typename Visit>
void fields(RunRecord& it, Visit& field) {
  field("run", it.run)("round", it.round)("replaced", it.replaced)("machine", it.machine);
}

template <typename Visit>
void fields(NodeTask::Rules& it, Visit& field) {
  field("benchmark", it.benchmark)("baseline", it.baseline)("policy", it.policy)("reading", it.reading);
}

template <typename Visit>
void fields(NodeTask::Share& it, Visit& field) {
  field("plan", it.plan)("selected", it.selected)("runs", it.runs);
}

template <typename Visit>
void fields(NodeTask& it, Visit& field) {
  field("benchmarks", it.benchmarks)("groups", it.groups)("other_comparisons", it.other_comparisons);
  field("other_unseen_groups", it.other_unseen_groups)("budget", it.budget)("programs", it.programs);
}

/// Starts a text that is no UTF-8, as a path can be, and whose bytes follow in hexadecimal.
constexpr char hex_mark = '\1';

class FieldWriter {
 public:
  template <typename T>
  FieldWriter& operator()(const char* name, T& value) {
    json.name(name);
    write(value);
    return *this;
  }

  void write(const std::string& text) {
    if (!text.starts_with(hex_mark) && valid_utf8(text) == text) {
      json.value(text);
      return;
    }
    std::string hex(1, hex_mark);
    for (const char byte : text) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    json.value(hex);
  }
  void write(std::string& text) { write(std::as_const(text)); }
  void write(Path& path) { write(path.native()); }
  template <typename T>
  void write(std::optional<T>& maybe) {
    maybe ? write(*maybe) : static_cast<void>(json.null());
  }
  template <typename T>
  void write(std::vector<T>& list) {
    json.begin_list();
    for (T& element : list) write(element);
    json.end_list();
  }
  template <typename T>
  void write(T& value) {
    if constexpr (std::is_enum_v<T> || std::is_same_v<T, bool>) {
      json.value(static_cast<int>(value));
    } else if constexpr (std::is_arithmetic_v<T>) {
      json.value(value);
    } else {
      json.begin_object();
      fields(value, *this);
      json.end_object();
    }
  }

  JsonWriter json;
};

class FieldReader {
 public:
  explicit FieldReader(const Node& object) : object_(object) {}

  template <typename T>
  FieldReader& operator()(const char* name, T& value) {
    if (const Node* node = object_.find(name)) read(*node, value);
    return *this;
  }

  static void read(const Node& node, std::string& text) {
    text = node.scalar.starts_with(hex_mark) ? "" : node.scalar;
    for (size_t i = 1; node.scalar.starts_with(hex_mark) && i + 1 < node.scalar.size(); i += 2) {
      text += static_cast<char>(std::stoi(node.scalar.substr(i, 2), nullptr, 16));
    }
  }
  static void read(const Node& node, Path& path) {
    std::string text;
    read(node, text);
    path = text;
  }
  template <typename T>
  static void read(const Node& node, std::optional<T>& maybe) {
    if (!node.is_blank()) read(node, maybe.emplace(T{}));
  }
  template <typename T>
  static void read(const Node& node, std::vector<T>& list) {
    for (const Node& item : node.items) read(item, list.emplace_back());
  }
  template <typename T>
  static void read(const Node& node, T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      value = parse_double(node.scalar).value_or(0);
    } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      value = static_cast<T>(std::strtoull(node.scalar.c_str(), nullptr, 10));
    } else {
      FieldReader reader(node);
      fields(value, reader);
    }
  }

 private:
  const Node& object_;
};

template <typename T>
std::string fields_to_text(T& value) {
  FieldWriter writer;
  writer.write(value);
  return writer.json.take();
}

template <typename T>
T fields_from_text(std::string_view text) {
  T value;
  FieldReader::read(parse_json(text), value);
  return value;
}

}  // namespace

std::string task_to_text(NodeTask task) { return fields_to_text(task); }

NodeTask task_from_text(std::string_view text) {
  NodeTask task = fields_from_text<NodeTask>(text);
  for (NodeTask::Share& group : task.groups) {
    group.plan.reading = std::ranges::find(task.benchmarks, group.plan.benchmark, &NodeTask::Rules::benchmark)->reading;
  }
  return task;
}

std::string record_to_text(RunRecord record) { return fields_to_text(record); }
RunRecord record_from_text(std::string_view text) { return fields_from_text<RunRecord>(text); }

}  // namespace furlong
