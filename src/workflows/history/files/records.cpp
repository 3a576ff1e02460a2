#include "workflows/history/files/records.hpp"

#include <set>
#include <span>

#include "base/hash.hpp"
#include "base/json.hpp"
#include "base/numbers.hpp"
#include "model/run.hpp"

namespace furlong {
namespace {

const Strings direction_words{"neither", "lower", "higher"};
const Strings outcome_words{"unproven", "dismissed", "proven"};

/// Hashes must stay whole, so a header's texts are redacted one by one.
JsonWriter header_of(std::string_view kind) {
  JsonWriter json(Audience::furlong);
  json.begin_object().member("format", history_format).member("kind", kind);
  return json;
}

void write_commit(JsonWriter& json, std::string_view member, const Commit& commit) {
  if (commit.hash.empty() && commit.date_ms == 0) return;
  json.name(member).begin_object().member("hash", commit.hash).member("tree", commit.tree);
  json.member("date_ms", commit.date_ms).member("subject", redacted(commit.subject)).member("tag", commit.tag);
  json.end_object();
}

std::string series_json(const SeriesName& name) {
  JsonWriter json(Audience::everyone);
  json.begin_object().member("benchmark", name.benchmark).member("keys", name.keys).member("metric", name.metric);
  json.member("unit", name.unit).member("better", direction_words.at(static_cast<size_t>(name.better)));
  return json.member("threshold", name.threshold).end_object().take();
}

void write_ratio(JsonWriter& json, const MeasuredRatio& ratio) {
  json.value(ratio.value).value(ratio.low).value(ratio.high);
}

int64_t whole_number(const Node& node, std::string_view member) {
  return parse_integer(node.text_of(member)).value_or(0);
}

Commit commit_in(const Node& header, std::string_view member) {
  const Node* node = header.find(member);
  if (node == nullptr) return {};
  return {node->text_of("hash"), node->text_of("tree"), whole_number(*node, "date_ms"), node->text_of("subject"),
          node->text_of("tag")};
}

double needed_number(std::string_view text) {
  const std::optional<double> number = parse_double(trim(text));
  if (!number) fail("'{}' is no number", text);
  return *number;
}

MeasuredRatio ratio_in(std::span<const std::string_view> numbers) {
  if (numbers.size() < 3 || needed_number(numbers[0]) <= 0) fail("a ratio is not whole");
  return {needed_number(numbers[0]), parse_double(trim(numbers[1])), parse_double(trim(numbers[2]))};
}

/// A line is `[{series}, value]`, or `[{series}, value, anchor's value, ratio, low, high]`. There are millions, and few
/// different series, so only a new one goes through the JSON parser.
HistoryValue reading_in(std::string_view line, SeriesList& list) {
  const size_t end = line.rfind("},");
  if (end == line.npos || !line.starts_with("[{") || !line.ends_with(']')) fail("a line is no reading");
  const std::vector<std::string_view> numbers = split(line.substr(end + 2, line.size() - end - 3), ',');
  HistoryValue entry{list.place_of_json(line.substr(1, end)), needed_number(numbers[0])};
  if (numbers.size() == 1) return entry;
  entry.anchor_value = needed_number(numbers[1]);
  entry.ratio = ratio_in(std::span(numbers).subspan(2));
  return entry;
}

HistoryPoint point_in(const Node& header, std::span<const std::string_view> lines, SeriesList& list) {
  HistoryPoint point{.commit = commit_in(header, "commit"),
                     .index = parse_integer(header.text_of("index")),
                     .measured_ms = whole_number(header, "measured_ms"),
                     .scope = header.text_of("scope"),
                     .anchor = commit_in(header, "anchor"),
                     .next_anchor = commit_in(header, "next_anchor"),
                     .rounds = static_cast<int>(whole_number(header, "rounds")),
                     .machine = header.at("machine").keys(),
                     .definition = header.text_of("definition")};
  point.values.reserve(lines.size());
  for (const std::string_view line : lines) {
    if (!line.empty()) point.values.push_back(reading_in(line, list));
  }
  return point;
}

Proof proof_in(const Node& header, std::string_view series, SeriesList& list) {
  std::vector<std::string_view> ratio;
  for (const Node& number : header.at("ratio").items) ratio.emplace_back(number.scalar);
  return {.series = list.place_of_json(series),
          .from = commit_in(header, "from"),
          .to = commit_in(header, "to"),
          .outcome = static_cast<Proof::Outcome>(header.at("outcome").choice(outcome_words)),
          .ratio = ratio.empty() ? std::nullopt : std::optional(ratio_in(ratio)),
          .is_worse = header.at("is_worse").boolean(),
          .rounds = static_cast<size_t>(whole_number(header, "rounds")),
          .last_good = commit_in(header, "last_good"),
          .first_bad = commit_in(header, "first_bad"),
          .commits = static_cast<size_t>(whole_number(header, "commits")),
          .is_of_drift = header.at("is_of_drift").boolean(),
          .is_of_fix = header.text_of("is_of_fix") == "true",
          .is_finished = header.at("is_finished").boolean(),
          .remark = header.text_of("remark"),
          .made_ms = whole_number(header, "made_ms")};
}

void add_record_to(History& history, const std::string& name, std::string_view text, SeriesList& list) {
  const std::vector<std::string_view> lines = split(text, '\n');
  const JsonPrefix start = parse_json_prefix(lines.front());
  if (!start.whole || !start.value.is_map())
    fail("it is damaged; restore it, or remove it and record its commit again");
  const Node& header = start.value;
  if (whole_number(header, "format") > history_format)
    fail("a newer furlong wrote it, in format {}; upgrade furlong", header.text_of("format"));
  if (!record_name(text).ends_with(name.substr(name.rfind('/') + 1)))
    fail("it is damaged, as its content does not match its name; restore it, or remove it and record its commit again");
  const std::string kind = header.text_of("kind");
  if (kind == "point") {
    history.points.push_back(point_in(header, std::span(lines).subspan(1), list));
    history.points.back().record = name.substr(name.rfind('/') + 1);
  } else if (kind == "replacement") {
    history.replacements.push_back(
        {header.at("outdated").texts(), header.at("current").texts(), whole_number(header, "made_ms")});
  } else if (kind == "proof" && lines.size() > 1) {
    history.proofs.push_back(proof_in(header, lines[1], list));
  } else if (kind == "acceptance") {
    const auto since = header.find("since") != nullptr ? std::optional(commit_in(header, "since")) : std::nullopt;
    history.acceptances.push_back({commit_in(header, "commit"), since, header.text_of("reason"),
                                   header.at("only").texts(), header.at("except").texts(),
                                   header.at("is_undone").boolean(), whole_number(header, "made_ms")});
  } else {
    fail("it is of the unknown kind '{}'; upgrade furlong", kind);
  }
}

}  // namespace

std::string to_record(const HistoryPoint& point, const std::vector<SeriesName>& series) {
  JsonWriter header = header_of("point");
  write_commit(header, "commit", point.commit);
  write_commit(header, "anchor", point.anchor);
  write_commit(header, "next_anchor", point.next_anchor);
  header.member("index", point.index).member("measured_ms", point.measured_ms).member("scope", point.scope);
  header.member("rounds", point.rounds).member("machine", redacted(point.machine));
  header.member("definition", point.definition);
  std::string text = header.end_object().take() + '\n';
  std::set<std::string> masked;
  for (const HistoryValue& entry : point.values) {
    const SeriesName& name = series[entry.series];
    const std::string json = series_json(name);
    if (has_text(json, nameless_secret) && !masked.insert(json).second) {
      fail(
          "two results of {} differ only in a password, which a history does not keep; give each a name of its "
          "own, or rename the variable if it holds no secret",
          cell_label(name.benchmark, name.keys));
    }
    JsonWriter numbers(Audience::furlong);
    numbers.value(entry.value);
    if (entry.ratio) write_ratio(numbers.value(entry.anchor_value), *entry.ratio);
    text += fmt::format("[{},{}]\n", json, numbers.take());
  }
  return text;
}

std::string to_record(const Proof& proof, const SeriesName& series) {
  JsonWriter json = header_of("proof");
  write_commit(json, "from", proof.from);
  write_commit(json, "to", proof.to);
  write_commit(json, "last_good", proof.last_good);
  write_commit(json, "first_bad", proof.first_bad);
  json.member("outcome", outcome_words.at(static_cast<size_t>(proof.outcome))).name("ratio").begin_list();
  if (proof.ratio) write_ratio(json, *proof.ratio);
  json.end_list().member("is_worse", proof.is_worse).member("rounds", proof.rounds).member("commits", proof.commits);
  json.member("is_of_drift", proof.is_of_drift).member("is_finished", proof.is_finished);
  json.member("is_of_fix", proof.is_of_fix).member("remark", redacted(proof.remark));
  return json.member("made_ms", proof.made_ms).end_object().take() + '\n' + series_json(series) + '\n';
}

std::string to_record(const HistoryAcceptance& acceptance) {
  JsonWriter json = header_of("acceptance");
  write_commit(json, "commit", acceptance.commit);
  if (acceptance.since) write_commit(json, "since", *acceptance.since);
  json.member("reason", redacted(acceptance.reason));
  json.name("only").raw(to_json(acceptance.only, Audience::everyone));
  json.name("except").raw(to_json(acceptance.except, Audience::everyone));
  return json.member("is_undone", acceptance.is_undone).member("made_ms", acceptance.made_ms).end_object().take() +
         '\n';
}

std::string to_record(const Replacement& replacement) {
  JsonWriter json = header_of("replacement");
  json.member("outdated", replacement.outdated).member("current", replacement.current);
  return json.member("made_ms", replacement.made_ms).end_object().take() + '\n';
}

std::string record_name(std::string_view record) {
  const std::string hash = digest(record);
  return fmt::format("{}/{}.jsonl", hash.substr(0, 2), hash);
}

bool is_record_name(std::string_view name) {
  return name.ends_with(".jsonl") && !name.starts_with('.') && !has_text(name, "/.");
}

uint32_t SeriesList::place_of(const SeriesName& name) { return place_of_json(series_json(name)); }

uint32_t SeriesList::place_of_json(std::string_view json) {
  std::string text(json);
  if (const auto known = places_.find(text); known != places_.end()) return known->second;
  const Node node = parse_json(text);
  // A series that was recorded with a whole path goes on under its short name.
  series_.push_back({node.text_of("benchmark"), redacted(node.at("keys").keys()), node.text_of("metric"),
                     node.text_of("unit"), static_cast<Better>(node.at("better").choice(direction_words)),
                     needed_number(node.text_of("threshold"))});
  return places_[std::move(text)] = static_cast<uint32_t>(series_.size() - 1);
}

void read_record(const std::string& name, std::string_view text, History& history, SeriesList& list) {
  try {
    // Git may have changed the line ends of a folder that is checked out.
    add_record_to(history, name, replace_all(text, "\r\n", "\n"), list);
  } catch (const Error& error) {
    history.warnings.push_back(fmt::format("left out the history's file {}: {}", name, error.what()));
  }
}

}  // namespace furlong
