#pragma once

#include <cstdint>
#include <span>

#include "base/text.hpp"

namespace furlong {

/// What a remark does to an answer.
enum class Severity : std::uint8_t {
  note,
  warning,
  blocks,  ///< The gate is undecided, unless it fails.
  voids,   ///< Likewise, and what was asked for was not measured, so nothing may be concluded or recorded.
};

/// Something to be said beside an answer.
struct Remark {
  enum class Kind : std::uint8_t {
    // The gaps, gravest first: what the gate did not judge, or where its verdict says less than it seems to.
    same_code,          ///< Both sides ran the same program.
    shared_code,        ///< Both sides used one copy of something that differs between them.
    leftover,           ///< One side ran on what an earlier run by hand had left.
    not_run,            ///< Groups that have no run yet.
    not_measured,       ///< A sensor, a counter or the like that was asked for gave nothing.
    not_judged,         ///< `--judge` names a metric that gets no verdict.
    limit_unsettled,    ///< A value lies too near its `max` or `min`, or is not there.
    out_of_date,        ///< Something that the runs depend on has changed since.
    baseline_failed,    ///< So its variants have nothing to be compared with.
    no_baseline,        ///< A benchmark or a cell has nothing to be compared with.
    nothing_judged,     ///< A cell has a baseline, and no metric to judge by.
    throttled,          ///< A baseline was, and its variant far less.
    unpaired,           ///< Comparisons whose sides were not measured in the same rounds.
    moved,              ///< A metric without a direction has changed.
    output_changed,     ///< A revision prints something else than its baseline.
    campaign_changed,   ///< The change edits what measures it.
    accepted,           ///< A regression or a missing result passes by `accept`.
    retried,            ///< Runs failed, and a retry took their place.
    kept,               ///< Runs were out of date, and `furlong keep` declared them current.
    spoilt,             ///< The measure keeps a metric from being judged.
    unjudged_change,    ///< Memory or CPU time clearly rose.
    no_direction,       ///< A metric of which it is not known whether more is better.
    imports_unused,     ///< Imported runs of a cell that was also measured.
    new_rows,           ///< Results that only the variant has, such as those of a new test.
    new_cells,          ///< Benchmarks that the change adds, and that the base cannot run.
    script_changed,     ///< The change edits a file that the benchmark's command names.
    incremental,        ///< The head has only those edits that its build tool noticed.
    unused_acceptance,  ///< It matches nothing, or the regression is larger.
    unjudged_gain,      ///< Memory or CPU time clearly fell.
    excluded,           ///< By `--only` or `--except`.

    units_apart,        ///< Numbers of one metric that cannot be compared.
    unread,             ///< A part of a history cannot be seen, and may hold a regression.
    stalls,             ///< The means tell another story than the verdict.
    few_rounds,         ///< Fewer than a change needs.
    judged_unpaired,    ///< Under `--unpaired`.
    several_baselines,  ///< A variant could have had another just as well.
    rivals_apart,       ///< A key keeps them from meeting in a row.
    output,             ///< A `failures` rule with `warn` matched.
    machine,            ///< Machines were unlike, busy, swapping or saving power.
    heat,               ///< Results sagged, or the machine throttled.
    left_out,           ///< A history or a search lacks something that it could have had.
    origin,             ///< What was measured, and how.
    legend,             ///< How to read the numbers.
    lacking,            ///< A side failed, and its checkout lacks what git ignores.
    advice,             ///< What would settle more.
  };

  Kind kind = Kind::legend;
  std::string text;  ///< Whole sentences, with the mend.
  Strings about{};   ///< The benchmarks, cells, metrics or files, in full.

  /// It follows from the kind.
  [[nodiscard]] Severity severity() const;
  [[nodiscard]] bool is_gap() const { return kind <= Kind::excluded; }
  [[nodiscard]] bool blocks() const { return severity() >= Severity::blocks; }
  /// A few words on a gap, for a headline: "results are out of date".
  [[nodiscard]] std::string_view brief() const;
  /// Of a gap, as JSON has them. They never change.
  [[nodiscard]] std::string_view kind_name() const;
  [[nodiscard]] std::string_view effect_name() const;
};

using Remarks = std::vector<Remark>;

inline Remarks& operator+=(Remarks& all, const Remarks& more) {
  append(all, more);
  return all;
}

Remarks remarks_of(Remark::Kind kind, const Strings& texts);
Remarks without_gaps(Remarks remarks);
Remarks without_notes(Remarks remarks);
// Each text once.
Strings notes_in(const Remarks& remarks);
Strings warnings_in(const Remarks& remarks);

}  // namespace furlong
