#include "profile/runtimes.hpp"

#include "base/embedded.hpp"
#include "base/json.hpp"
#include "base/numbers.hpp"
#include "process/process_spec.hpp"
#include "process/tool.hpp"
#include "profile/call_graph.hpp"
#include "shell/words.hpp"

namespace furlong {

EmbeddedFiles embedded_hooks();

namespace {

const Keys hook_files{
    {"sitecustomize", "sitecustomize.py"}, {"profiler", "profiler.cjs"}, {"recording", "recording.jfc"}};

void put_in_front(Command& command, const std::string& variable, const std::string& value, char separator) {
  const auto declared = std::ranges::find(command.env, variable, &Command::Variable::name);
  std::vector<Template::Piece> pieces{{environment().get(variable)}};
  if (declared != command.env.end()) {
    pieces = declared->value.value_or(Template()).pieces();
    command.env.erase(declared);
  }
  const bool is_alone = Template(pieces, {}).text().empty();
  pieces.insert(pieces.begin(), {is_alone ? value : value + separator});
  command.env.push_back({variable, Template(std::move(pieces), {})});
}

/// cProfile goes by the clock on the wall, so whoever waits for a busy thread or child would share its growth.
bool is_wait_of_python(const std::string& function) {
  static const Strings waits{"_thread.*.acquire", "_thread.*.join", "posix.wait*", "select.*", "time.sleep"};
  return any_glob_match(waits, function);
}

/// As the hooks write it.
void read_call_graph(const Path& file, Clock clock, Stacks& stacks) {
  const JsonPrefix json = parse_json_prefix(read_file(file, size_t{512} << 20U));
  if (!json.whole) return;  // its process was killed
  const auto number = [](const std::string& text) { return parse_double(text).value_or(0); };
  CallGraph graph;
  for (const Node& function : json.value.at("functions").items) {
    const std::string name = function.text_of("name");
    const uint32_t place = graph.add_function({.object = function.text_of("file"),
                                               .symbol = name,
                                               .code = Code::script,
                                               .lines = {static_cast<int>(number(function.text_of("first"))),
                                                         static_cast<int>(number(function.text_of("last")))},
                                               .is_nameless = function.text_of("nameless") == "true"});
    if (clock == Clock::waiting || !is_wait_of_python(name)) graph.add_cost(place, 0, number(function.text_of("cost")));
  }
  for (const Node& call : json.value.at("calls").items)
    graph.add_call(call.items.at(0).count(), 0, call.items.at(1).count(), number(call.items.at(2).scalar));
  graph.add_stacks_to(stacks);
}

}  // namespace

RuntimeProfilers::RuntimeProfilers(const Path& java) : jfr_(java.parent_path() / "jfr") {
  for (const EmbeddedFile& file : embedded_hooks())
    write_file(folder_.path() / hook_files.get(file.name), file.content);
  make_folders(folder_.path() / "out");
  if (java.empty() || !file_stamp(jfr_)) jfr_ = find_program("jfr", {});
}

bool RuntimeProfilers::can_profile(const Path& interpreter) {
  return any_glob_match({"python", "python3*", "node", "nodejs", "java"}, interpreter.filename());
}

Command RuntimeProfilers::applied_to(Command command) const {
  const std::string folder = folder_.path();
  put_in_front(command, "PYTHONPATH", folder, ':');
  put_in_front(command, "NODE_OPTIONS", fmt::format(R"(--require="{}/{}")", folder, hook_files.get("profiler")), ' ');
  if (!jfr_.empty()) {
    // Without DebugNonSafepoints, the time of an inlined method goes to whatever has the next safepoint.
    put_in_front(command, "JAVA_TOOL_OPTIONS",
                 fmt::format(R"("-XX:StartFlightRecording=settings={0}/{1},filename={0}/out/" )"
                             "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints",
                             folder, hook_files.get("recording")),
                 ' ');
  }
  if (shell_quote(folder) != folder) return command;
  // "PYTHONPATH=src python3 ..." would hide the hook.
  std::vector<Template::Piece> pieces = command.script.pieces();
  for (Template::Piece& piece : pieces)
    piece.text = replace_all(piece.text, "PYTHONPATH=", "PYTHONPATH=" + folder + ':');
  command.script = Template(std::move(pieces), command.script.place());
  return command;
}

void RuntimeProfilers::read_recording(const Path& file, Clock clock, Stacks& stacks) const {
  const ToolAnswer listing =
      run_tool({.arguments = {jfr_, "-J-Duser.language=en", "print", "--stack-depth", "64", file},
                .unset = {"JAVA_TOOL_OPTIONS"}});
  read_flight_listing(listing.output, clock, stacks);
}

Stacks RuntimeProfilers::take(Clock clock, const Path& kept) {
  const Path out = folder_.path() / "out";
  Stacks stacks;
  remove_tree(kept);
  for (const std::string& name : list_files(out)) {
    const Path file = out / name;
    if (file.extension() == ".json") {
      add_once(names_, name.starts_with("python") ? "cProfile" : "Node's profiler");
      read_call_graph(file, clock, stacks);
    } else {
      make_folders(kept);
      std::filesystem::copy_file(file, kept / name);
    }
    if (file.extension() == ".jfr") {
      add_once(names_, "Java Flight Recorder");
      read_recording(file, clock, stacks);
    }
    std::filesystem::remove(file);
  }
  return stacks;
}

}  // namespace furlong
