#include "base/unicode.hpp"
#include "report/gate_formats.hpp"
#include "report/header.hpp"
#include "report/tables.hpp"

namespace furlong {

namespace {

std::string_view sign_of(Tone tone) {
  switch (tone) {
    case Tone::bad: return "❌ ";
    case Tone::good: return "✅ ";
    case Tone::warning: return "⚠️ ";
    default: return "";
  }
}

/// Adds sections in order of importance, each with as many of its items as there is room for.
class Comment {
 public:
  using Render = std::function<Document(size_t items)>;

  void add(const std::string& title, size_t items, bool folded, const Render& render,
           size_t most_bytes = comment_bytes) {
    const auto section = [&](size_t shown) {
      const std::string body = to_markdown(render(shown));
      return without_runner_commands(
          folded ? fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", xml_text(title), body)
                 : fmt::format("\n**{}**\n\n{}", markdown_text(title), body));
    };
    const size_t room = std::min(most_bytes, comment_bytes - std::min(comment_bytes, text.size()));
    size_t fits = 0;
    for (size_t too_many = std::min(items, room / 8) + 1; fits + 1 < too_many;) {
      const size_t middle = (fits + too_many) / 2;
      if (section(middle).size() <= room) {
        fits = middle;
      } else {
        too_many = middle;
      }
    }
    if (fits > 0) text += section(fits);
    if (fits < items)
      left_out.push_back(fmt::format("{} of {} under “{}”", items - fits, items, shorten(redacted(title), 40)));
  }

  void add(const std::string& title, const Document& blocks, bool folded, size_t most_bytes) {
    add(
        title, blocks.size(), folded,
        [&](size_t shown) { return Document(blocks.begin(), blocks.begin() + static_cast<std::ptrdiff_t>(shown)); },
        most_bytes);
  }

  std::string text;
  Strings left_out;
};

}  // namespace

std::string comment_heading(const Paragraph& headline) {
  const std::string text = markdown_text(shorten(redacted(headline.text), 300));
  return without_runner_commands(fmt::format("### {}{}\n", sign_of(headline.tone), text));
}

std::string comment_without_verdict(const std::string& cause) {
  const Document lines{Bullet{std::string(split(cause, '\n').front()),
                              shorten(redacted(trim(cause.substr(std::min(cause.size(), cause.find('\n'))))), 4000)}};
  return comment_heading({"No verdict: nothing could be judged.", Tone::bad}) + '\n' +
         without_runner_commands(to_markdown(lines));
}

std::string github_comment(const Report& report, const ReportHeader& header,
                           const std::function<void(const std::string&)>& after_verdict) {
  Comment comment;
  comment.text = comment_heading(header.headline);
  const auto add_comparisons = [&](const std::string& title, std::span<const Comparison* const> all, bool folded) {
    comment.add(
        fmt::format("{} ({})", title, all.size()), all.size(), folded,
        [&](size_t shown) { return Document{comparison_grid(listed(all.first(shown)), header.gate != nullptr)}; },
        comment_bytes * 2 / 3);
  };
  Document new_failures;
  if (header.gate != nullptr) {
    std::ranges::transform(header.gate->failures, std::back_inserter(new_failures), gate_failure_bullet);
    comment.add(failures_title(*header.gate), new_failures, false, comment_bytes / 6);
  }
  add_comparisons(header.gate != nullptr ? "Regressions" : "Worse as logged", header.regressions, false);
  if (after_verdict) after_verdict(comment.text);
  if (header.gate != nullptr) comment.add("Why", explanations_document(*header.gate), false, comment_bytes / 12);
  Document gaps;
  Document changes;
  for (const Remark& gap : header.gate != nullptr ? header.gate->gaps() : Remarks{}) {
    const bool is_change = gap.kind == Remark::Kind::campaign_changed || gap.kind == Remark::Kind::script_changed;
    (is_change ? changes : gaps).emplace_back(Bullet{gap.text});
  }
  comment.add("Changes to the benchmark itself", changes, false, comment_bytes / 12);
  comment.add("What the verdict does not cover", gaps, false, comment_bytes / 12);

  Document summary = summary_document(header.summary, header.presentation, 10);
  if (header.headline_has_ranking) summary.erase(summary.begin());
  comment.add("Summary", summary, false, comment_bytes / 4);

  Document remarks;
  Remarks said = remarks_on(report);
  if (header.gate != nullptr) {  // its gaps stand above, and its warnings are of what it judged
    std::erase_if(said, [](const Remark& each) { return each.severity() > Severity::note; });
    said += without_notes(without_gaps(header.gate->remarks));
  }
  add_remarks(remarks, said);
  comment.add("Notes and warnings", remarks, true, comment_bytes / 12);
  Document failures;
  for (const FailureGroup& group : group_failures(report.failures))
    failures.emplace_back(failure_bullet(group, !report.cells.front()->is_of_only_benchmark));
  comment.add(fmt::format("Failed runs ({})", report.failures.size()), failures, true, comment_bytes / 6);
  add_comparisons(header.gate != nullptr ? "Improvements" : "Better as logged", header.improvements, true);
  add_comparisons("Same or inconclusive", header.others, true);

  if (report.analysis->comparisons().empty()) {
    for (const Table& table : header.presentation.applied_to(report).tables) {
      const Grid whole = table_grid(table);
      comment.add(table_title(table), whole.rows.size(), true, [&](size_t shown) {
        return Document{Grid{whole.headings,
                             whole.to_the_right,
                             whole.labels,
                             {whole.rows.begin(), whole.rows.begin() + static_cast<std::ptrdiff_t>(shown)}}};
      });
    }
  }
  if (comment.left_out.empty()) return comment.text;
  return fmt::format("{}\nLeft out for length: {}. `furlong report` shows everything.\n", comment.text,
                     without_runner_commands(markdown_text(join_some(comment.left_out, 4))));
}

}  // namespace furlong
