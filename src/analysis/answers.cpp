#include "analysis/answers.hpp"

#include <fcntl.h>

#include "base/redaction.hpp"
#include "base/unicode.hpp"
#include "model/layout.hpp"
#include "stats/contest.hpp"

namespace furlong {
namespace {

using Runs = std::vector<const Run*>;

Runs runs_with_output(const CellRuns& cell) {
  Runs runs;
  for (const Run& run : cell.runs) {
    if (run.usable() && !run.printed.digest.empty()) runs.push_back(&run);
  }
  return runs;
}

/// Null if all print this.
const Run* first_unlike(const Runs& runs, const Run& model) {
  const auto found =
      std::ranges::find_if(runs, [&](const Run* run) { return run->printed.digest != model.printed.digest; });
  return found == runs.end() ? nullptr : *found;
}

/// The start of what it printed. Absent if that is not among the logs.
std::optional<std::string> text_of(const Run& run, const Path& results) {
  if (run.printed.digest == Run::Printed::nothing) return "";
  const Path file = results / run.logs.folder / layout::output_name;
  if (run.logs.folder.empty() || !file_stamp(file)) return std::nullopt;
  const size_t whole = Run::Logs::kept_of_each_end * (run.logs.cut ? 1 : 2);
  const std::string text = Descriptor::open(file, O_RDONLY).read(whole, file.native());
  return run.printed.checkout.empty() ? text : replace_all(text, run.printed.checkout, "…");
}

/// A secret is taken out first, since half of one would not be known.
std::string first_difference(const Run& baseline, const Run& variant, const Path& results) {
  constexpr size_t shown = 60;
  const std::optional<std::string> older = text_of(baseline, results);
  const std::optional<std::string> newer = text_of(variant, results);
  if (!older || !newer) return "the logs that would show where are gone";
  const auto at = static_cast<size_t>(std::ranges::mismatch(*older, *newer).in2 - newer->begin());
  if (*older == *newer || ((baseline.logs.cut || variant.logs.cut) && at >= Run::Logs::kept_of_each_end))
    return fmt::format("the first {} KiB are the same", Run::Logs::kept_of_each_end >> 10U);
  if (contains(*older, '\0') || contains(*newer, '\0')) return fmt::format("byte {} is another", at + 1);
  const size_t start = at == 0 ? 0 : newer->rfind('\n', at - 1) + 1;
  const auto line_of = [&](const std::string& text) {
    return redacted(text.substr(start, text.find('\n', start) - start));
  };
  const std::array lines{line_of(*older), line_of(*newer)};
  const auto number = std::ranges::count(std::string_view(*newer).substr(0, start), '\n') + 1;
  if (lines[0] == lines[1] && !lines[0].empty())
    return fmt::format("line {} differs in its end or in something private", number);
  const auto common = static_cast<size_t>(std::ranges::mismatch(lines[0], lines[1]).in1 - lines[0].begin());
  const size_t skipped = common > shown * 2 / 3 ? common - shown / 3 : 0;
  const auto quoted = [&](const std::string& text, const std::string& line) {
    if (start >= text.size()) return std::string("missing");
    return fmt::format("“{}{}”", skipped > 0 ? "…" : "", shorten(printable(valid_utf8(line.substr(skipped))), shown));
  };
  return fmt::format("line {} is {}, and was {}", number, quoted(*newer, lines[1]), quoted(*older, lines[0]));
}

/// Empty if the variant is known to print what its reference does, round by round.
std::string why_not_the_same(const CellRuns& reference, const CellRuns& variant, const Path& results) {
  const auto lacks_output = [](const Run& run) { return run.usable() && run.printed.digest.empty(); };
  if (std::ranges::any_of(reference.runs, lacks_output) || std::ranges::any_of(variant.runs, lacks_output))
    return "what its stored runs printed cannot be compared; measure again with --fresh";
  const Runs models = runs_with_output(reference);
  const Runs own = runs_with_output(variant);
  if (models.empty()) return {};
  const std::string other = reference.cell.keys.only(reference.cell.keys.names_unlike(variant.cell.keys)).text();
  const Run* stray = first_unlike(models, *models.front());
  if (stray == nullptr) {
    const Run* unlike = first_unlike(own, *models.front());
    return unlike == nullptr ? ""
                             : fmt::format("its output differs from that of {}: {}", other,
                                           first_difference(*models.front(), *unlike, results));
  }
  const auto differs_in_its_round = [&](const Run* run) {
    const Runs partners = filtered(models, [&](const Run* each) { return each->round == run->round; });
    return !partners.empty() && partners.back()->printed.digest != run->printed.digest;
  };
  if (std::ranges::none_of(own, differs_in_its_round)) return {};
  return fmt::format(
      "its output differs from that of {}, which varies from run to run too: {}; leave out what varies, or use "
      "'verify'",
      other, first_difference(*models.front(), *stray, results));
}

void fail_all(CellRuns& cell, const std::string& evidence) {
  for (Run& run : cell.runs) {
    if (run.usable()) run.end_as(status::wrong_result, evidence);
  }
}

}  // namespace

void fail_wrong_answers(const std::vector<CellRuns*>& group, const Results& results) {
  for (CellRuns* cell : group) {
    const auto wrong = std::ranges::find(cell->runs, status::wrong_result, &Run::status);
    if (wrong != cell->runs.end()) fail_all(*cell, wrong->evidence);
  }
  const BenchmarkInfo& definition = results.definition(group.front()->cell.benchmark);
  if (!definition.needs_same_output || !results.period_key.empty()) return;
  const std::vector<Keys> keys = mapped(group, [](const CellRuns* each) { return each->cell.keys; });
  // Without a baseline, the first that has worked stands for one.
  const auto first =
      std::ranges::find_if(group, [](const CellRuns* each) { return std::ranges::any_of(each->runs, &Run::usable); });
  if (first == group.end()) return;
  const std::vector<std::optional<size_t>> bases =
      definition.baseline.empty() ? std::vector<std::optional<size_t>>(group.size(), first - group.begin())
                                  : baselines_of(keys, definition.baseline);
  for (size_t i = 0; i < group.size(); ++i) {
    const size_t base = bases[i].value_or(i);
    const std::string why = base == i ? "" : why_not_the_same(*group[base], *group[i], results.folder);
    if (!why.empty()) fail_all(*group[i], why);
  }
}

std::string change_of_output(const CellRuns& baseline, const CellRuns& variant, const Path& results) {
  const Runs models = runs_with_output(baseline);
  if (models.empty() || (models.size() == 1 && !models.front()->printed.repeats) ||
      first_unlike(models, *models.front()) != nullptr)
    return {};
  const Run* unlike = first_unlike(runs_with_output(variant), *models.front());
  return unlike == nullptr ? "" : first_difference(*models.front(), *unlike, results);
}

}  // namespace furlong
