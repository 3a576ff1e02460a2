#include "cli/report_flags.hpp"

#include <set>

#include "cli/console.hpp"
#include "store/earlier_results.hpp"

namespace furlong {
namespace {

std::optional<Strings> keys_given(const Arguments& arguments, const std::string& option) {
  return arguments.has(option) ? std::optional(split_list(join(arguments.all(option), ","))) : std::nullopt;
}

/// A default of the campaign gives way where a flag puts its key elsewhere.
Layout layout_of(const Arguments& flags, const Arguments& with_defaults) {
  const Strings names{"rows", "cols", "compete", "tables"};
  const auto part = [&](const std::string& name) {
    std::optional<Strings> keys = keys_given(with_defaults, name);
    if (!keys || flags.has(name)) return keys;
    for (const std::string& other : names) {
      const Strings placed = keys_given(flags, other).value_or(Strings{});
      std::erase_if(*keys, [&](const std::string& key) { return contains(placed, key); });
    }
    return keys;
  };
  Layout layout{part("rows"), part("cols"), part("tables")};
  if (flags.has("compete") && flags.has("cols")) fail("--compete names the columns too; leave out --cols");
  if (with_defaults.has("compete") && !flags.has("cols")) {
    layout.columns = part("compete");
    layout.output_keys_compete = true;
  }
  for (const std::string& text : with_defaults.all("order")) {
    const auto [key, values] = split_assignment(text, "--order");
    for (const std::string& value : split_list(values)) layout.order[key].push_back(value);
  }
  return layout;
}

Presentation presentation_of(const Arguments& settings) {
  Presentation presentation{settings.text("title"), settings.text("description")};
  for (const std::string& text : settings.all("label")) {
    const size_t sign = text.find('=');
    if (sign == text.npos || sign + 1 == text.size())
      fail("--label '{}' has no text; write KEY=TEXT or KEY:VALUE=TEXT", text);
    presentation.labels.set(text.substr(0, sign), text.substr(sign + 1));
  }
  return presentation;
}

}  // namespace

Options report_options() {
  return Options{
             {"format", "text|md|csv|json|html|github|heatmap",
              "The form of the report; github is a pull-request comment, and heatmap is for a terminal"},
             {"outdir", "DIR", "Also write the heatmap, a chart for each test and index.html to this folder"},
             {"rows", "KEYS", "The keys of the rows, with commas between (default: those that vary)"},
             {"cols", "KEYS", "The keys of the columns, which compete (default: the compare axes)"},
             {"tables", "KEYS", "The keys that make separate tables, beside metric"},
             {"compete", "KEYS", "Like --cols, and keys that are read from the output compete too"},
             {"by", "KEY", "In the summary, name the best for each value of this key (default: the first of the rows)"},
             {"title", "TEXT", "The title of the page and the heatmap"},
             {"description", "TEXT", "A paragraph below the title of the page"},
             {"label", "KEY=TEXT", "What readers see in place of a key; KEY:VALUE=TEXT labels a value", 0, {"labels"}},
             {"order", "KEY=VALUES", "The values of a key that come first, with commas between"},
             {"baseline", "KEY=NAME", "Show changes from this variant, in place of winners"},
             {"threshold", "PERCENT", "The least change that matters, for every metric"}} +
         selection_options();
}

Options against_option() {
  return {{"against", "WHEN",
           "Compare with earlier results. WHEN is a date such as 2026-01-31, another results folder, or 'previous' for "
           "the runs that the current runs replaced"}};
}

ReportRequest::ReportRequest(const Store& store, const Arguments& arguments, const Selection& given,
                             bool shows_older_values)
    : settings(arguments.with_defaults(store.setting("report"), report_options())),
      selection(given.empty() ? with_statuses(selection_of(settings), &store) : given),
      layout(layout_of(arguments, settings)),
      presentation(presentation_of(settings)),
      by(settings.find("by")) {
  load(store, arguments);
  const std::string format = settings.text("format", "text");
  if (arguments.has("against")) {
    if (!arguments.has("cols")) layout.columns.reset();
  } else {
    baseline = baseline_of(settings, results);
    if (shows_older_values && (format == "text" || format == "md")) results.older = older_runs(store, results);
  }
  if (std::ranges::any_of(results.runs, &Run::usable)) check_names();
}

void ReportRequest::load(const Store& store, const Arguments& arguments) {
  Strings named = selection.keys();
  for (const std::optional<Strings>& part :
       {layout.rows, layout.columns, layout.tables, std::optional(by ? Strings{*by} : Strings{})}) {
    for (const std::string& key : part.value_or(Strings{})) add_once(named, key);
  }
  Strings axes = named.empty() ? Strings{} : store.axes();
  Strings others = named.empty() ? Strings{} : store.output_keys();
  const bool names_facts = std::ranges::any_of(named, [&](const std::string& key) {
    return !contains(axes, key) && !contains(others, key) && key != metric_key && key != benchmark_key;
  });
  results = load_results(store, settings, names_facts || makes_page() ? Facts::kept : Facts::left_out);
  if (arguments.has("against")) {
    if (arguments.has("baseline")) fail("--against makes the earlier results the baseline; leave out --baseline");
    results = set_against(store, std::move(results), arguments.text("against"));
    axes.push_back(results.period_key);
  }
  if (makes_page()) store.add_commands(results.cells);
  for (const std::string& fact : names_facts ? results.fact_names() : Strings{}) {
    if (!contains(axes, fact) && fact != status_key) add_once(others, fact);
  }
  // With every run failed there are no output keys to check against, and the failures should still be listed.
  if (std::ranges::none_of(results.runs, &Run::usable) && !arguments.has("only") && !arguments.has("except")) return;
  if (!selection.empty()) selection.resolve(axes, others);
  others.insert(others.end(), axes.begin(), axes.end());
  if (by && !contains(others, *by) && *by != benchmark_key)
    fail("--by: there is no key '{}'; {}", *by, suggest(*by, others));
}

/// A label or an order outlives the results that it was written for, so one that fits nothing is only pointed out.
void ReportRequest::check_names() const {
  if (presentation.labels.empty() && layout.order.empty()) return;
  std::set<std::string> known;
  const auto note = [&](const Keys& keys) {
    for (const auto& [key, value] : keys) known.insert({key, key + ':' + value});
  };
  for (const Run& run : results.runs) {
    note(run.cell.with(results.definition(run.benchmark).fields_of(run.cell)).with({{benchmark_key, run.benchmark}}));
    for (const Measurement& measurement : run.measurements) note(measurement.keys.with(measurement.facts));
  }
  Strings unknown = presentation.labels.names();
  for (const auto& [key, values] : layout.order) {
    for (const std::string& value : values) add_once(unknown, key + ':' + value);
  }
  std::erase_if(unknown, [&](const std::string& name) { return known.contains(name); });
  if (!unknown.empty())
    tell_warning(fmt::format("a label or an order names what no result has: {}", join_some(unknown, 5)));
}

Report report_with_rivals(const Analysis& analysis, const Selection& selection, Layout layout) {
  const std::optional<std::string> rivals = likely_rivals(analysis, selection, layout);
  if (rivals) layout.columns = {*rivals};
  Report report = make_report(analysis, selection, layout);
  if (rivals) {
    report.notes.push_back(fmt::format(
        "The results name nothing to compare, so the columns are by {}; --cols chooses another key.", *rivals));
  }
  return report;
}

}  // namespace furlong
