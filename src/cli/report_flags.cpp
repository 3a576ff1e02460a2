#include "cli/console.hpp"
#include "cli/reporting.hpp"
#include "cli/results_flags.hpp"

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
             {"best-of", "KEYS", "Compare each variant at its own best value of these keys, such as a batch size"},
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

ReportRequest report_request(const Store& store, const Arguments& arguments, const Selection& given) {
  const Arguments settings = arguments.with_defaults(store.setting("report"), report_options());
  ReportRequest request{.selection = given.empty() ? with_statuses(selection_of(settings), &store) : given,
                        .is_selection_typed = arguments.has("only") || arguments.has("except"),
                        .layout = layout_of(arguments, settings),
                        .presentation = presentation_of(settings),
                        .best_of = keys_given(settings, "best-of").value_or(Strings{}),
                        .by = settings.find("by"),
                        .threshold = threshold_of(settings),
                        .against = arguments.find("against")};
  if (!request.against) request.baseline = settings.assignments("baseline");
  if (request.against && arguments.has("baseline"))
    fail("--against makes the earlier results the baseline; leave out --baseline");
  if (request.against && !arguments.has("cols")) request.layout.columns.reset();
  return request;
}

void warn_about(const StoredReport& stored) {
  if (const Strings changed = stored.inputs->changed(); !changed.empty()) {
    tell_warning(
        fmt::format("{} changed since runs were made, so their values are {}; measure again, or declare them current "
                    "with 'furlong keep'",
                    join_some(changed, 3), stored.request.shows_older_values ? "marked as older" : "left out"));
  }
  if (const Strings unknown = stored.unknown_labels(); !unknown.empty())
    tell_warning(fmt::format("a label or an order names what no result has: {}", join_some(unknown, 5)));
}

}  // namespace furlong
