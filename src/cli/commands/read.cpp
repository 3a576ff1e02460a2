#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "ingest/import.hpp"
#include "report/export.hpp"

namespace furlong {
namespace {

ReaderConfig chosen_reading(const Arguments& arguments, const Log& log, std::string& name) {
  if (arguments.has("regex")) {
    Node keys = Node::of_kind(Node::Kind::list, Place::named("--keys"));
    for (const std::string& key : split_list(arguments.text("keys"))) keys.items.push_back(Node::of_text(key));
    Node reader;
    reader.set("regex", arguments.node("regex"));
    reader.set("keys", keys);
    Node settings;
    settings.set("read", reader);
    name = "regex";
    return parse_reading(settings, ".");
  }
  std::string why_not;
  name = arguments.has("read") ? arguments.text("read") : detect_reader(log, why_not);
  if (name.empty()) fail(Place::named(log.name()), "{}", why_not);
  return load_reading(name);
}

Grid measurement_grid(const Run& run, const Metrics& metrics) {
  Grid grid{{"Metric", "Keys", "Value", "Unit", "Stddev", "N", "Better"},
            {false, false, true, false, true, true, false},
            2,
            {}};
  const auto number = [](const auto& value) {
    return value ? fmt::format("{:.10g}", static_cast<double>(*value)) : "";
  };
  for (const Measurement& m : run.measurements) {
    const Metric metric = metrics.describe(m);
    std::string better;
    if (metric.better == Better::lower) better = "lower";
    if (metric.better == Better::higher) better = "higher";
    if (!better.empty() && !metric.judged) better += " (not judged)";
    grid.rows.push_back({{{m.metric}},
                         {{m.keys.text()}},
                         {{number(m.value)}},
                         {{m.unit}},
                         {{number(m.stddev)}},
                         {{number(m.n)}},
                         {{better}}});
  }
  return grid;
}

/// A name is listed more than once if tables or rows give it different roles.
using ColumnRoles = std::vector<std::pair<std::string, Classification>>;

Grid role_grid(const ColumnRoles& columns) {
  Grid grid{{"Column", "Role", "Because"}, {false, false, false}, 1, {}};
  for (const auto& [name, classification] : columns) {
    grid.rows.push_back(
        {{{name}}, {{std::string(role_name(classification.role))}}, {{std::string(classification.reason)}}});
  }
  return grid;
}

void write_roles(JsonWriter& json, const ColumnRoles& columns) {
  json.name("columns").begin_list();
  for (const auto& [name, classification] : columns) {
    json.begin_object().member("name", name).member("role", role_name(classification.role));
    json.member("reason", classification.reason).end_object();
  }
  json.end_list();
}

ExitStatus try_reader(const Arguments& arguments) {
  const std::string& given = arguments.operands.front();
  std::optional<TemporaryFolder> scratch;
  Path path = given;
  if (!file_stamp(path)) {  // a pipe can be read only once
    scratch.emplace();
    path = scratch->path() / "input";
    write_file(path, read_file(given == "-" ? "/dev/stdin" : given, Log::max_whole_size));
  }
  const Output output{{Log(given, path)}};
  std::string reader;
  const ReaderConfig config = chosen_reading(arguments, output.streams.front(), reader);
  Run run;
  Strings steps;
  ColumnRoles columns;
  const Trace trace{
      [&](const std::string& step) { add_once(steps, step); },
      [&](const std::string& name, const Classification& role) { add_once(columns, std::pair(name, role)); }};
  read_output(run, config, output, trace);

  if (arguments.text("format") == "json") {
    JsonWriter json(Audience::everyone);
    json.begin_object().member("format", 1).member("reader", reader).member("status", run.status);
    json.member_or_null("evidence", run.evidence).member("warnings", run.warnings.values());
    write_measurements(json, run);
    write_roles(json, columns);
    print(json.end_object().take() + '\n');
  } else {
    Document document;
    if (!steps.empty()) document.emplace_back(Heading{"What " + reader + " matched"});
    for (const std::string& step : steps) {
      const size_t cut = std::min(step.find('\n'), step.size());
      document.emplace_back(Bullet{step.substr(0, cut), step.substr(std::min(cut + 1, step.size()))});
    }
    if (!columns.empty()) document.emplace_back(role_grid(columns));
    if (!run.measurements.empty()) document.emplace_back(measurement_grid(run, config.metrics));
    if (!run.promoted.empty()) {
      document.emplace_back(Paragraph{"Became keys, since rows differ in them: " + join(run.promoted), Tone::faint});
    }
    for (const std::string& warning : run.warnings.values())
      document.emplace_back(Paragraph{"⚠ " + warning, Tone::warning});
    document.emplace_back(Paragraph{"Status: " + run.status, run.failed() ? Tone::bad : Tone::good});
    if (run.failed() && run.status != status::incomplete) document.emplace_back(Paragraph{run.evidence});
    if (run.status == status::incomplete &&
        !contains(steps, "problem: " + run.evidence.substr(0, run.evidence.find('\n'))) &&
        !contains(steps, "problem: " + run.evidence)) {
      document.emplace_back(Paragraph{run.evidence});
    }
    print(document);
  }
  return exit_status_of({.has_failure = run.failed()});
}

}  // namespace

Subcommand read_command() {
  return {"read",
          "LOG",
          "Try a reader on one log, and store nothing",
          "furlong shows the lines that matched, the role of each column, the measurements and the status. If nothing "
          "matched, it says why. LOG may be - for stdin. The exit status is 1 unless the log reads as ok.",
          {{"read", "READER", "A built-in reader, or a YAML file or campaign with 'read' (default: detect the format)"},
           {"regex", "PATTERN", "Try this pattern, whose named groups are metrics"},
           {"keys", "NAMES", "The groups of --regex that are keys, with commas between"},
           {"format", "text|json", "The form of the answer"}},
          {"furlong read bench.log", "furlong read out.txt --regex 'took (?P<time>[\\d.]+ ?\\w+)'"},
          try_reader};
}

}  // namespace furlong
