#include "base/json.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "extract/builtin.hpp"

namespace furlong {
namespace {

ExitStatus show_readers(const Arguments& arguments) {
  if (!arguments.operands.empty()) {
    print(builtin_reader(arguments.operands.front(), {}).text);
    return ExitStatus::fine;
  }
  Grid grid{{"Reader", "Reads"}, {false, false}, 1, {}};
  JsonWriter json(Audience::everyone);
  json.begin_object().member("format", 1).name("readers").begin_list();
  for (const BuiltinReader& reader : builtin_readers()) {
    const std::string about = reader.settings().text_of("about");
    grid.rows.push_back({{{reader.name}}, {{about}}});
    json.new_line().begin_object().member("name", reader.name).member("about", about).end_object();
  }
  if (arguments.text("format") == "json") {
    print(json.end_list().end_object().take() + '\n');
  } else {
    print(Document{grid}, arguments.text("format"));
  }
  return ExitStatus::fine;
}

}  // namespace

Subcommand readers_command() {
  return {"readers",
          "[NAME]",
          "List the built-in readers, or print one",
          "Each reader is a YAML file in the language of campaigns. You can save a reader, change it, and try it with "
          "'furlong read'.",
          {{"format", "text|md|json", "The form of the list"}},
          {"furlong readers", "furlong readers llama-bench"},
          show_readers};
}

}  // namespace furlong
