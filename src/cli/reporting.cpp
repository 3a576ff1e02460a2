#include "cli/reporting.hpp"

#include "cli/console.hpp"
#include "pictures/pictures.hpp"
#include "planner/code_gaps.hpp"
#include "report/gate_formats.hpp"
#include "report/summary.hpp"
#include "report/tables.hpp"
#include "store/earlier_results.hpp"

namespace furlong {
namespace {

std::optional<Strings> keys_given(const Arguments& arguments, const std::string& option) {
  return arguments.has(option) ? std::optional(split_list(join(arguments.all(option), ","))) : std::nullopt;
}

/// A default of the campaign gives way where a flag puts its key elsewhere.
Layout layout_of(const Arguments& flags, const Arguments& with_defaults) {
  const Strings names{"rows", "cols", "tables"};
  const auto part = [&](const std::string& name) {
    std::optional<Strings> keys = keys_given(with_defaults, name);
    if (!keys || flags.has(name)) return keys;
    for (const std::string& other : names) {
      const Strings placed = keys_given(flags, other).value_or(Strings{});
      std::erase_if(*keys, [&](const std::string& key) { return contains(placed, key); });
    }
    return keys;
  };
  return {part("rows"), part("cols"), part("tables")};
}

/// A heatmap with one column shows nothing, so where no rivals are named it takes the likeliest.
Report report_for_pictures(const Analysis& analysis, const Selection& selection, Layout layout) {
  const std::optional<std::string> rivals = likely_rivals(analysis, selection, layout);
  if (rivals) layout.columns = {*rivals};
  Report report = make_report(analysis, selection, layout);
  if (rivals) {
    report.notes.push_back(fmt::format(
        "The results name nothing to compare, so the columns are by {}; --cols chooses another key.", *rivals));
  }
  return report;
}

}  // namespace

Options report_options() {
  return Options{{"format", "text|md|csv|json|html|github|heatmap",
                  "The form of the report; github is a pull-request comment, and heatmap is for a terminal"},
                 {"outdir", "DIR", "Also write the heatmap, a chart for each test and index.html to this folder"},
                 {"rows", "KEYS", "The keys of the rows, with commas between (default: those that vary)"},
                 {"cols", "KEYS", "The keys of the columns, which compete (default: the compare axes)"},
                 {"tables", "KEYS", "The keys that make separate tables, beside metric"},
                 {"baseline", "KEY=NAME", "Show changes from this variant, in place of winners"},
                 {"threshold", "PERCENT", "The least change that matters, for every metric"}} +
         selection_options();
}

void write_pictures(const Analysis& analysis, const Selection& selection, const Layout& layout, const Path& folder,
                    const GateOptions& options) {
  const Report report = report_for_pictures(analysis, selection, layout);
  for (const std::string& warning : write_picture_set(report, summarise(report, selection, options), folder)) {
    tell_warning(warning);
  }
  tell_line(fmt::format("wrote the pictures and the page {}", short_path(folder / "index.html")));
}

void print_report(const Store& store, const Arguments& arguments, const Selection& given) {
  const Arguments settings = arguments.with_defaults(store.setting("report"), report_options());
  Results results = load_results(store, settings);
  if (settings.has("outdir") || settings.text("format") == "html") store.add_commands(results.cells);
  const std::string format = settings.text("format", "text");
  const bool is_against = arguments.has("against");
  if (is_against && arguments.has("baseline"))
    fail("--against makes the earlier results the baseline; leave out --baseline");
  if (is_against) results = set_against(store, std::move(results), arguments.text("against"));
  if (!is_against && (format == "text" || format == "md")) results.older = older_runs(store, results);
  Selection selection = given;
  if (given.empty()) {
    selection = selection_of(settings);
    if (std::ranges::any_of(results.runs, &Run::usable)) selection.resolve(results.axes(), results.output_keys());
  }
  const Analysis analysis(results, is_against ? Keys{} : baseline_of(settings, results));
  Layout layout = layout_of(arguments, settings);
  if (is_against && !arguments.has("cols")) layout.columns.reset();
  GateOptions gate;
  if (!is_against && (settings.has("outdir") || format == "html" || format == "github"))
    gate.gaps = code_gaps(store, results, selection);
  if (settings.has("outdir")) write_pictures(analysis, selection, layout, settings.text("outdir"), gate);
  const bool is_picture = format == "html" || format == "heatmap";
  const Report report =
      is_picture ? report_for_pictures(analysis, selection, layout) : make_report(analysis, selection, layout);
  if (format == "csv") {
    print(report_csv(report));
    Document remarks;
    add_failures(remarks, report);
    add_remarks(remarks, {}, report.warnings);
    tell(to_text(remarks, terminal_of(2)));
  } else if (format == "json") {
    print(report_json(report));
  } else if (format == "html") {
    print(html_page(report, summarise(report, selection, gate)));
  } else if (format == "github") {
    print(github_comment(report, summarise(report, selection, gate)));
  } else if (format == "heatmap") {
    Document document = compact_heatmap(make_heatmap(report), terminal_of(1).width);
    if (document.empty()) add_failures(document, report);
    add_remarks(document, report.notes, report.warnings);
    print(document);
  } else {
    print(report_document(report), format);
  }
}

Options gate_options() {
  return {{"format", "text|md|github|json|junit", "The form of the verdicts"},
          {"strict", "",
           "Exit 3 unless everything was judged, and every regression as large as the threshold is ruled out"},
          {"unpaired", "", "Also judge results that were not paired, which noise can fool"}};
}

void print_gate(const Gate& gate, const Arguments& arguments) {
  const std::string format = arguments.text("format", "text");
  if (format == "json" || format == "junit") {
    print(format == "json" ? gate_json(gate) : gate_junit(gate));
    for (const std::string& warning : with_gaps(gate, gate.warnings, Remark::warning)) tell_warning(warning);
  } else {
    print(gate_document(gate), format == "text" ? "text" : "md");
  }
}

int print_gate(const Analysis& analysis, const Selection& selection, const Arguments& arguments,
               const GateOptions& options) {
  const GateResult result = judge_gate(analysis, selection, options);
  if (const auto* nothing = std::get_if<NothingToJudge>(&result)) fail("{}", nothing->reason);
  const Gate& gate = std::get<Gate>(result);
  if (arguments.text("format") == "github") {
    const Report report = make_report(analysis, selection, {});
    print(github_comment(report, summarise(report, selection, options)));
  } else {
    print_gate(gate, arguments);
  }
  return static_cast<int>(gate.outcome);
}

}  // namespace furlong
