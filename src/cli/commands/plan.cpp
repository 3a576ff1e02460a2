#include "base/unicode.hpp"
#include "cli/campaign_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "workflows/plan/preview.hpp"
#include "workflows/status/status.hpp"

namespace furlong {
namespace {

void print_command(const std::string& command) {
  const std::string shown = redacted(command, Audience::user);
  for (const std::string_view line : split(shown, '\n')) print_line(fmt::format("    {}", line));
}

Phrase state_of(const CellPreview& cell) {
  if (cell.done && cell.status != status::ok) return {cell.status + "; --retry-failed repeats it", Tone::warning};
  if (cell.done && !cell.kept_despite.empty()) return {"done; kept although " + cell.kept_despite, Tone::good};
  if (cell.done) return {"done", Tone::good};
  if (cell.reason.empty()) return {"to run", Tone::faint};
  return {"to run again: " + cell.reason, Tone::faint};
}

void print_cell(const CellPreview& cell, const Terminal& terminal) {
  const Phrase state = state_of(cell);
  const auto painted = [&](const std::string& text, Tone tone) {
    return terminal.paint(without_runner_commands(printable(text, Audience::user)), tone);
  };
  print(fmt::format("{}  {}\n", painted(cell_label(cell.benchmark, cell.cell), Tone::strong),
                    painted('[' + state.text + ']', state.tone)));
  print_command(cell.command);
}

WatchedFiles files_among(const WatchedFiles& watched) {
  using enum WatchedFile::Kind;
  WatchedFiles files = watched;
  std::erase_if(files, [](const auto& entry) {
    return entry.second.is_written() ||
           contains(std::array{absent, folder, program, variable, older_variable}, entry.second.kind);
  });
  return files;
}

std::string watched_in_words(const CellPreview& cell) {
  constexpr size_t most_names = 10;
  if (!cell.watched) return "known once it has run";
  const Strings files = shown_names(files_among(*cell.watched));
  Strings lines = filtered(files, std::not_fn(is_system_path));
  const size_t own = lines.size();
  lines.resize(std::min(own, most_names));
  const auto count_of = [&](WatchedFile::Kind kind) {
    return static_cast<size_t>(std::ranges::count(*cell.watched | std::views::values, kind, &WatchedFile::kind));
  };
  Strings others;
  if (own > most_names) others.push_back(fmt::format("{} more", own - most_names));
  if (files.size() > own) others.push_back(counted(files.size() - own, "system file"));
  if (const size_t absent = count_of(WatchedFile::Kind::absent); absent > 0)
    others.push_back(counted(absent, "absent path"));
  if (const size_t hashes = count_of(WatchedFile::Kind::variable); hashes > 1)
    others.push_back(counted(hashes - 1, "variable"));
  if (!others.empty()) lines.push_back((lines.empty() ? "" : "and ") + join(others));
  return lines.empty() ? "nothing" : join(lines, "\n         ");
}

void print_details(const CellPreview& cell) {
  for (const auto& [name, command] : cell.hooks) print_command(name + ": " + command);
  print_command("watched: " + watched_in_words(cell));
  if (!cell.rule.empty()) print_command("         (not wholly traced; see below)");
}

void print_duration(const TimeLeft& left) {
  if (!left.seconds) return;
  Strings remarks{"That takes " + duration_text(left)};
  if (left.estimated_cells > 0)
    remarks.push_back(fmt::format("going by similar cells for {} of them", left.estimated_cells));
  if (left.unknown_cells > 0)
    remarks.push_back(fmt::format("without {} of which nothing is known", left.unknown_cells));
  print(join(remarks) + '\n');
}

ExitStatus plan(const Arguments& arguments) {
  const std::unique_ptr<Plan> plan = load_plan(arguments);
  std::optional<Store> store;
  if (Store::exists(plan->results())) store.emplace(plan->results());
  const bool as_json = arguments.text("format") == "json";
  const Terminal terminal = terminal_of(1);

  Strings builds;
  for (const Builds::Build& build : plan->builds().all()) {
    if (build.wanted && build.command && (build.revision == nullptr || !build.is_cached)) {
      builds.push_back(build.command->text());
    }
  }
  if (!as_json) {
    for (const std::string& build : builds) {
      print(terminal.paint("build", Tone::strong) + '\n');
      print_command(build);
    }
  }
  JsonWriter json(Audience::user);
  json.begin_object().member("format", 1).name("cells").begin_list();
  size_t cells = 0;
  size_t done = 0;
  std::map<std::string, size_t> untraced;  // by rule
  const PlanPreview whole =
      preview(*plan, store ? &*store : nullptr, arguments.has("fill"), [&](const CellPreview& cell) {
        ++cells;
        done += cell.done ? 1 : 0;
        if (!cell.rule.empty()) ++untraced[cell.rule];
        if (cell.done && arguments.has("pending")) return;
        if (!as_json) {
          print_cell(cell, terminal);
          if (arguments.has("verbose")) print_details(cell);
          return;
        }
        json.new_line().begin_object().member("benchmark", cell.benchmark).member("cell", cell.cell);
        json.member("command", cell.command).member("done", cell.done).member_or_null("status", cell.status);
        json.member_or_null("reason", cell.reason).member_or_null("kept_despite", cell.kept_despite);
        json.member("traced", cell.rule.empty());
        if (arguments.has("verbose")) {
          json.member("hooks", cell.hooks);
          json.member("watched", cell.watched ? std::optional(shown_names(files_among(*cell.watched))) : std::nullopt);
        }
        print(json.end_object().take());
      });

  const size_t stored = whole.stored_comparisons;
  const ComparisonCount least = plan->least_comparisons();
  const bool can_grow = least.unseen_groups > 0;
  const size_t comparisons = std::max(least.known(), stored);
  if (as_json) {
    json.end_list().new_line().member("builds", builds).member("m", comparisons);
    json.member("seconds", whole.left.seconds);
    print(json.member("rounds_needed", comparisons > 0 ? std::optional(rounds_needed(comparisons)) : std::nullopt)
              .end_object()
              .take() +
          '\n');
  } else {
    print("\n");
    for (const auto& [rule, count] : untraced)
      print(Document{Paragraph{fmt::format("For {}: {}.", counted(count, "cell"), rule)}});
    print(fmt::format("{}: {} done, {} to run\n", counted(cells, "cell"), done, cells - done));
    print_duration(whole.left);
    if (comparisons > 0) {
      print(fmt::format("Among {}{}, proving a change takes at least {} rounds, or {} if the sides never overlap\n",
                        counted(comparisons, "comparison"),
                        can_grow && stored == 0 ? " (more if the output has keys or further metrics)" : "",
                        rounds_needed(comparisons), rounds_to_separate(comparisons)));
    }
  }
  flush_results();
  if (const std::string advice = whole.news.to_repeat.advice(); !advice.empty()) tell_warning(advice);
  if (const std::string warning = rounds_warning(*plan); !warning.empty()) tell_warning(warning);
  return ExitStatus::fine;
}

}  // namespace

Subcommand plan_command() {
  return {"plan",
          "[FILE]",
          "List the cells and their exact commands, and run nothing",
          "The plan shows which cells are done, and why a cell that has runs will run again. If stored runs give a "
          "hint, the plan also tells how long the rest will take. FILE defaults to furlong.yaml.",
          campaign_options() + fill_option() +
              Options{{"format", "text|json", "The form of the list"},
                      {"pending", "", "List only the cells that will run"},
                      {"verbose", "", "Also show each cell's hooks, its service and its watched files"}},
          {"furlong plan", "furlong plan sweep.yaml --only 'model=gemma*' --format json"},
          plan};
}

}  // namespace furlong
