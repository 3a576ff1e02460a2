#include "campaign/settings.hpp"
#include "shell/words.hpp"

namespace furlong {
namespace {

const Strings builtin_placeholders{"out", "round", "here", "source", "build", "build_args"};

void check_field(const Axis& axis, const std::string& field, const Place& place) {
  Strings fields{"name"};
  for (const AxisValue& value : axis.values) {
    if (value.field(field) != nullptr) return;
    for (const std::string& name : value.fields.names()) add_once(fields, name);
  }
  fail(place, "no value of the axis '{}' has the field '{}'; {}", axis.name, field, suggest(field, fields));
}

Strings variables_in(std::string_view text) {
  Strings names;
  expand_word(text, [&](const std::string& name) {
    if (is_identifier(name) && !has_text(name, "-")) add_once(names, name);
    return std::nullopt;
  });
  return names;
}

[[noreturn]] void refuse_unset(const std::string& name, const Place& place) {
  fail(place, "${{{0}}} is not set; set it, or write ${{{0}:-}} if it may be empty", name);
}

/// Whether the script can have variables that are neither furlong's nor in its text.
bool has_unknown_variables(const Command& command) {
  const auto brings_some = [](const Strings& words) {
    return contains(Strings{".", "source", "eval", "module"}, words.front());
  };
  const bool is_of_shell = command.shell.empty() || split(command.shell.text(), ' ').front().ends_with("sh");
  return !is_of_shell || command.is_wrapped() || !command.prefix.empty() || has_text(command.script.text(), "<<") ||
         std::ranges::any_of(simple_commands(command.script.text()), brings_some);
}

void refuse_unused_build_args(const Campaign& campaign, const Keys& variables_from_flags) {
  bool are_given = !variables_from_flags.get("build_args").empty();
  Place place = Place::named("--build-args");
  for (const Benchmark& benchmark : campaign.benchmarks) {
    if (std::ranges::any_of(benchmark.commands.all(),
                            [](const Command* command) { return command->uses("build_args"); }))
      return;
    if (benchmark.commands.build) place = benchmark.commands.build->script.place();
    for (const Axis& axis : benchmark.axes)
      are_given |= std::ranges::any_of(
          axis.values, [](const AxisValue& value) { return value.revision && !value.revision->build_args.empty(); });
  }
  if (are_given) fail(place, "build arguments were given, but no command uses them; add {{build_args...}} to 'build'");
}

class BenchmarkCheck {
 public:
  BenchmarkCheck(const Benchmark& benchmark, Strings& used_variables, NamedValues& named)
      : benchmark_(benchmark), used_variables_(used_variables), named_(named) {}

  void check(const Strings& axes_of_campaign) {
    Strings earlier_axes;
    for (const Axis& axis : benchmark_.axes) {
      check_condition(axis.when, earlier_axes, "earlier axis");
      earlier_axes.push_back(axis.name);
    }
    // Defaults hold for every benchmark, so they may exclude by an axis that this one lacks.
    for (const CellCondition& condition : benchmark_.excluded) check_condition(condition, axes_of_campaign, "axis");
    for (const CellFilter& filter : benchmark_.filters) filter.note_texts(benchmark_, named_);
    check_command(benchmark_.commands.run, "run");
    for (const auto& [name, member] : Commands::others()) {
      if (const std::optional<Command>& command = benchmark_.commands.*member) check_command(*command, name);
    }
    for (const Template& option : benchmark_.sbatch_options) check_template(option, "slurm", true);
    for (const Template& path : benchmark_.depends) check_template(path, "depends", true);
    for (const Template& path : benchmark_.ignored) check_template(path, "depends", true);
    for (const Reader& reader : benchmark_.reader_config->readers) {
      for (const Slot& slot : Template::plain(reader.from).slots()) add_once(used_variables_, slot.name);
    }
  }

 private:
  void check_condition(const CellCondition& condition, const Strings& allowed, std::string_view kind) {
    for (const CellCondition::Term& term : condition.terms) {
      if (term.axis == benchmark_key || benchmark_.variables.has(term.axis)) {
        add_once(used_variables_, term.axis);
        continue;
      }
      if (!contains(allowed, term.axis)) {
        fail(term.place, "there is no {} '{}'; {}", kind, term.axis, suggest(term.axis, allowed));
      }
      const std::optional<size_t> index = benchmark_.axis_index(term.axis);
      if (!index) continue;
      const Axis& axis = benchmark_.axes[*index];
      check_field(axis, term.field, term.place);
      const auto matches = [&](const AxisValue& value) {
        return value.field(term.field) != nullptr && any_glob_match(term.globs, *value.field(term.field));
      };
      if (!contains(term.globs, "")) named_.note(term.place, axis, term.field, join(term.globs, "' or '"), matches);
    }
  }

  void check_command(const Command& command, const std::string& setting) {
    for (const Template* text : {&command.script, &command.dir, &command.shell, &command.prefix}) {
      check_template(*text, setting, true);
    }
    for (const Wrapper& each : command.wrappers) {
      for (const Template* text : {&each.target, &each.options, &each.prefix}) check_template(*text, setting, true);
    }
    for (const Command::Variable& variable : command.env) {
      if (!variable.value) continue;
      check_template(*variable.value, setting, false);
      check_bare_variables(*variable.value);
    }
    check_shell_variables(command);
  }

  [[nodiscard]] bool is_own_name(const std::string& name) const {
    return benchmark_.axis_index(name).has_value() || benchmark_.variables.has(name);
  }

  /// `${level}` for `{level}` is empty to the shell, so every cell would run the same command.
  void check_shell_variables(const Command& command) {
    static const Strings set_by_others = split_list(
        "BASH*,ZSH*,PWD,OLDPWD,PPID,IFS,PS?,OPT*,RANDOM,SECONDS,EPOCH*,LINENO,*UID,HOSTNAME,*TYPE,PIPESTATUS,REPLY,"
        "SLURM*,OMPI_*,PMI*,XDG_CACHE_HOME,_");
    const std::string script = command.script.text();
    for (const std::string& name : variables_in(script)) {
      const bool is_set = environment().has(name) || command.sets(name) || has_text(script, "${" + name + ":-") ||
                          Pattern(R"(\b(?:(?:for|read|getopts|mapfile|readarray) [^;\n]*)" + Pattern::quote(name) +
                                  R"(\b|)" + Pattern::quote(name) + "[:+]?=)")
                              .occurs_in(script);
      if (is_set) continue;
      if (is_own_name(name)) {
        fail(command.script.place(),
             "${0} is a shell variable that is not set; for the campaign's '{0}', write {{{0}}}, and for the shell's, "
             "${{{0}:-}}",
             name);
      }
      const auto is_of_a_variant = [&](const AxisValue& value) {
        return value.revision && value.revision->run_env.has(name);
      };
      const bool may_be_set =
          any_glob_match(set_by_others, name) || has_unknown_variables(command) ||
          std::ranges::any_of(benchmark_.axes | std::views::transform(&Axis::values) | std::views::join,
                              is_of_a_variant);
      // What stands in single quotes is for another program.
      static const Pattern quoted(R"('[^']*'|\\.)");
      if (!may_be_set && has_text(quoted.replace_all(script, ""), "${" + name + '}'))
        refuse_unset(name, command.script.place());
    }
  }

  void check_bare_variables(const Template& value) {
    const std::string text = value.bind([](const Slot&) { return std::optional<std::string>(""); }).text();
    for (const std::string& name : variables_in(text)) {
      if (has_text(text, "${" + name) || (!is_own_name(name) && !environment().has(name))) continue;
      fail(value.place(),
           "${0} would stay as typed under 'env'; for its value, write {1}{{{0}}}, and for the plain text, put it "
           "under 'vars'",
           name, is_own_name(name) ? "" : "$");
    }
  }

  /// The value of an `env` variable is not `strict`: if it uses a placeholder that its command lacks, it is left unset.
  void check_template(const Template& text, const std::string& setting, bool strict) {
    for (const Slot& slot : text.slots()) {
      const size_t dot = slot.name.find('.');
      const std::string name = slot.name.substr(0, dot);
      const std::optional<size_t> axis = benchmark_.axis_index(name);
      if (name.starts_with('$')) {
        if (!environment().has(name.substr(1))) {
          refuse_unset(name.substr(1), text.place());
        }
      } else if (axis) {
        if (const std::optional<Slot> chooser = slot.field_chooser()) {
          if (contains(builtin_placeholders, chooser->name)) {
            fail(text.place(), "{{{}}} cannot choose a field of '{}'; use an axis or a variable", chooser->name, name);
          }
          check_template(Template({{"", chooser}}, text.place()), setting, strict);
        } else if (dot != slot.name.npos) {
          check_field(benchmark_.axes[*axis], slot.name.substr(dot + 1), text.place());
        }
        if (setting == "slurm" && contains(benchmark_.compare, name)) {
          fail(text.place(),
               "all values of '{}' run in one job, so 'slurm' cannot use {{{}}}; ask for what the largest needs", name,
               slot.name);
        }
        if (strict && (setting == "setup" || setting == "cleanup") && contains(benchmark_.compare, name)) {
          fail(text.place(),
               "'{0}' runs once for all values of '{1}', so it cannot use {{{2}}}; use '{3}', or give '{0}' "
               "its own 'inside' and 'dir'",
               setting, name, slot.name, setting == "setup" ? "prepare" : "conclude");
        }
      } else if (benchmark_.variables.has(slot.name)) {
        add_once(used_variables_, slot.name);
      } else if (slot.name == "undecided") {  // not among the built-in ones, since a campaign may have its own
        if (setting != "run") fail(text.place(), "{{undecided}} belongs to 'run', so '{}' cannot use it", setting);
      } else if (slot.name == "status") {  // likewise
        if (setting != "on-failure")
          fail(text.place(), "{{status}} belongs to 'on-failure', so '{}' cannot use it", setting);
      } else if (setting == "verify" && (slot.name == "stdout" || slot.name == "stderr")) {  // likewise
        if (benchmark_.commands.verify && benchmark_.commands.verify->is_wrapped()) {
          fail(text.place(),
               "{{{}}} is a file on this machine; write 'verify: {{run: COMMAND, inside: null}}' to check it here",
               slot.name);
        }
      } else if (!contains(builtin_placeholders, slot.name)) {
        refuse_unknown(slot, text.place());
      } else if (strict && (name == "out" || name == "round") &&
                 !contains(Strings{"run", "prepare", "verify", "conclude"}, setting)) {
        fail(text.place(), "{{{}}} belongs to one run, so '{}' cannot use it", name, setting);
      }
    }
  }

  [[noreturn]] void refuse_unknown(const Slot& slot, const Place& place) const {
    Strings known = benchmark_.axis_names();
    append(known, benchmark_.variables.names());
    append(known, builtin_placeholders);
    fail(place, "unknown placeholder {{{0}}}; {1} (for the plain text, write {{{{{0}}}}})", slot.name,
         suggest(slot.name.substr(0, slot.name.find('.')), known));
  }

  const Benchmark& benchmark_;
  Strings& used_variables_;
  NamedValues& named_;
};

}  // namespace

void check_new_name(const std::string& name, const Place& place) {
  if (!is_identifier(name)) {
    fail(place, "'{}' cannot be a placeholder's name; use letters, digits, _ and -, and start with a letter", name);
  }
  if (name == benchmark_key || name == metric_key || (contains(builtin_placeholders, name) && name != "build_args")) {
    fail(place, "the name '{}' is built in; choose another", name);
  }
}

void check_campaign(Campaign& campaign, const Keys& variables_from_flags, Strings used_variables) {
  Strings axes;
  for (const Benchmark& benchmark : campaign.benchmarks) {
    for (const Axis& axis : benchmark.axes) add_once(axes, axis.name);
  }
  NamedValues named;
  for (const Benchmark& benchmark : campaign.benchmarks) BenchmarkCheck(benchmark, used_variables, named).check(axes);
  named.refuse_unknown();
  refuse_unused_build_args(campaign, variables_from_flags);
  for (const auto& [name, value] : variables_from_flags) {
    if (!contains(used_variables, name) && name != "build_args") {
      fail("--set {}: the campaign has no such variable; {}", name, suggest(name, used_variables));
    }
  }
}

}  // namespace furlong
