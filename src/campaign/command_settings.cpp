#include "campaign/settings.hpp"

namespace furlong {
namespace {

Template command_template(const Node& node) {
  if (node.is_list()) fail(node.place, "write the command as one line of text; if it starts with [, put it in quotes");
  return Template::command(node.text(), node.place);
}

/// YAML takes a lone placeholder such as `{wrapper}` for a mapping with one blank member.
bool is_lone_placeholder(const Node& node) {
  return node.is_map() && node.items.size() == 1 && node.items[0].is_blank();
}

bool is_prefix(const Node& node) {
  return !node.is_map() || (is_lone_placeholder(node) && !contains(named_wrappers, node.items[0].name));
}

Wrapper parse_wrapper(const Node& node) {
  Strings allowed = named_wrappers;
  allowed.emplace_back("options");
  node.allow(allowed);
  Wrapper wrapper;
  for (const Node& member : node.members()) {
    if (!contains(named_wrappers, member.name)) continue;
    if (!wrapper.program.empty()) {
      fail(member.name_place,
           "'inside' takes one wrapper, or a list with the outermost first, as in [{{ssh: HOST}}, {{podman: NAME}}]");
    }
    wrapper = {member.name, Template::plain(member.text(), member.place)};
  }
  if (wrapper.program.empty()) {
    fail(node.place, "'inside' needs one of {}, or a command prefix such as 'taskset -c 2'", join(named_wrappers));
  }
  if (const Node* options = given(node, "options")) wrapper.options = command_template(*options);
  return wrapper;
}

void parse_inside(Command& command, const Node& node) {
  if (node.is_map() && node.items.empty()) return;
  for (const Node* layer : node.elements()) {
    if (layer->is_list() || layer->is_null())
      fail(layer->place, "each entry of 'inside' is a wrapper such as {{ssh: HOST}}, or a prefix such as sudo");
    if (!is_prefix(*layer)) {
      command.wrappers.push_back(parse_wrapper(*layer));
      command.wrappers.back().prefix = std::exchange(command.prefix, {});
    } else if (command.prefix.empty()) {
      command.prefix = command_template(*layer);
    } else {
      fail(layer->place, "two prefixes follow each other; write them as one line of text");
    }
  }
}

/// From settings that hold `run` and what surrounds it.
Command parse_command(const Node& settings, const Path& folder) {
  const Node& run = settings.at("run");
  if (run.is_scalar() && trim(run.scalar).empty()) fail(run.name_place, "the command is empty; write what to run");
  Command command{.script = command_template(run), .base = folder};
  if (const Node* node = given(settings, "env")) {
    for (const Node& entry : node->members()) {
      if (entry.name.empty() || has_text(entry.name, "=")) {
        fail(entry.name_place, "write a variable as 'NAME: value', not '{}'", entry.name);
      }
      command.env.push_back({entry.name, Template::environment(entry.text(), entry.place)});
    }
  }
  if (const Node* node = given(settings, "dir")) command.dir = Template::plain(node->text(), node->place);
  if (const Node* node = given(settings, "shell")) command.shell = command_template(*node);
  if (const Node* node = given(settings, "inside")) parse_inside(command, *node);
  if (const Node* node = given(settings, "timeout"); node != nullptr && node->duration() > 0) {
    command.timeout = node->duration();
  }
  return command;
}

/// A hook shares the surroundings of `run`, except for its timeout, and may have its own.
Command parse_hook(const Node& hook, const Node& settings, const Path& folder) {
  Node own{.kind = Node::Kind::map, .place = hook.place, .name = hook.name};
  for (const char* name : {"env", "dir", "shell", "inside"}) {
    if (const Node* shared = settings.find(name)) own.set(name, *shared);
  }
  if (hook.is_map() && !is_lone_placeholder(hook)) {
    hook.allow({"run", "env", "dir", "shell", "inside", "timeout"});
    own = merged(std::move(own), hook);
  } else {
    own.set("run", hook);
  }
  return parse_command(own, folder);
}

/// `ready` shares the surroundings of its service, and may have its own.
void parse_service(Commands& commands, Node service, const Node& settings, const Path& folder) {
  const Node* found = given(service, "ready");
  const std::optional<Node> ready = found != nullptr ? std::optional(*found) : std::nullopt;
  if (service.is_map() && service.items.size() > 1) {
    service.allow({"run", "ready", "reuse", "timeout", "env", "dir", "shell", "inside"});
  }
  std::erase_if(service.items, [](const Node& member) { return member.name == "ready" || member.name == "reuse"; });
  commands.service = parse_hook(service, settings, folder);
  if (ready) commands.ready = parse_hook(*ready, service.is_map() ? merged(settings, service) : settings, folder);
}

}  // namespace

Commands parse_commands(const Node& settings, const Path& folder) {
  Commands commands{parse_command(settings, folder)};
  for (const auto& [setting, member] : Commands::others()) {
    const Node* hook = given(settings, setting);
    if (hook == nullptr) continue;
    if (setting == "service") {
      parse_service(commands, *hook, settings, folder);
    } else {
      commands.*member = parse_hook(*hook, settings, folder);
    }
  }
  return commands;
}

}  // namespace furlong
