#pragma once

#include <cstdint>

#include "base/text.hpp"

namespace furlong {

/// Something that the gate did not judge, or whose verdict says less than it seems to.
struct Gap {
  /// The gravest first.
  enum class Kind : std::uint8_t {
    same_code,          ///< Both sides ran the same program.
    not_run,            ///< Groups that have no run yet.
    limit_unsettled,    ///< A value lies too near its `max` or `min`, or is not there.
    out_of_date,        ///< Something that the runs depend on has changed since.
    baseline_failed,    ///< So its variants have nothing to be compared with.
    no_baseline,        ///< A benchmark or a cell has nothing to be compared with.
    nothing_judged,     ///< A cell has a baseline, and no metric to judge by.
    unpaired,           ///< Comparisons whose sides were not measured in the same rounds.
    shared_code,        ///< Both sides ran some code that belongs to neither.
    accepted,           ///< A regression or a missing result passes by `accept`.
    retried,            ///< Runs failed, and a retry took their place.
    kept,               ///< Runs were out of date, and `furlong keep` declared them current.
    unjudged_change,    ///< Memory or CPU time clearly rose.
    no_direction,       ///< A metric of which it is not known whether more is better.
    imports_unused,     ///< Imported runs of a cell that was also measured.
    new_rows,           ///< Results that only the variant has, such as those of a new test.
    unused_acceptance,  ///< It matches nothing, or the regression is larger.
    unjudged_gain,      ///< Memory or CPU time clearly fell.
    excluded,           ///< By `--only` or `--except`.
  };
  enum class Effect : std::uint8_t {
    said,           ///< The outcome stays.
    blocks_strict,  ///< Under `--strict` the gate is undecided, unless it fails.
    blocks,         ///< The gate is undecided, unless it fails.
  };

  Kind kind = Kind::excluded;
  Strings about;        ///< The benchmarks, cells, metrics or files, in full.
  std::string message;  ///< Whole sentences, with the mend.

  /// It follows from the kind.
  [[nodiscard]] Effect effect() const;
  [[nodiscard]] bool blocks(bool strict) const;
  /// Otherwise it is only a note, and a pass stays a plain one.
  [[nodiscard]] bool is_warning() const { return kind < Kind::new_rows; }
  /// A few words for a headline: "results are out of date".
  [[nodiscard]] std::string_view brief() const;
};

/// As JSON has them. They never change.
std::string_view kind_name(Gap::Kind kind);
std::string_view effect_name(Gap::Effect effect);

/// How much of the results a gate speaks for.
struct Coverage {
  size_t variants = 0;    ///< The cells that are no baseline, selected or not.
  size_t judged = 0;      ///< Those of them that got a verdict, or failed the gate.
  std::vector<Gap> gaps;  ///< The gravest first.
};

}  // namespace furlong
