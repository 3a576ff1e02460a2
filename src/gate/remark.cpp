#include "gate/remark.hpp"

#include <stdexcept>

namespace furlong {
namespace {

struct Traits {
  Severity severity;
  std::string_view name{};
  std::string_view brief{};
};

Traits traits_of(Remark::Kind kind) {
  using enum Remark::Kind;
  using enum Severity;
  switch (kind) {
    case same_code: return {voids, "same_code", "both sides ran the same program"};
    case leftover: return {voids, "leftover", "the head ran on a leftover"};
    case not_run: return {blocks, "not_run", "some groups have not run"};
    case not_measured: return {blocks, "not_measured", "a metric was not measured"};
    case not_judged: return {blocks, "not_judged", "a metric was not judged"};
    case limit_unsettled: return {blocks, "limit_unsettled", "a limit is not known to hold"};
    case accepted: return {warning, "accepted", "some changes were accepted"};
    case unused_acceptance: return {note, "unused_acceptance", "an acceptance does not apply"};
    case out_of_date: return {voids, "out_of_date", "the results are out of date"};
    case no_baseline: return {blocks, "no_baseline", "some results have no baseline"};
    case baseline_failed: return {blocks, "baseline_failed", "a baseline failed"};
    case nothing_judged: return {blocks, "nothing_judged", "a benchmark was not judged"};
    case throttled: return {blocks, "throttled", "a baseline was throttled"};
    case unpaired: return {blocks, "unpaired", "some results were not paired"};
    case shared_code: return {voids, "shared_code", "the sides did not each run their own code"};
    case moved: return {blocks, "no_direction", "a metric without a direction moved"};
    case output_changed: return {warning, "output_changed", "the output differs"};
    case campaign_changed: return {warning, "campaign_changed", "the campaign changed"};
    case script_changed: return {note, "script_changed", "the benchmark's script changed"};
    case incremental: return {note, "incremental", "the head was built incrementally"};
    case new_cells: return {note, "new_cells", "some benchmarks are new"};
    case no_direction: return {note, "no_direction", "a metric has no direction"};
    case retried: return {warning, "retried", "failed runs were retried"};
    case kept: return {warning, "kept", "out-of-date runs were kept"};
    case spoilt: return {warning, "spoilt", "the measure left a metric unjudged"};
    case unjudged_change: return {warning, "unjudged_change", "memory or CPU time rose"};
    case unjudged_gain: return {note, "unjudged_gain", "memory or CPU time fell"};
    case new_rows: return {note, "new_rows", "some results are new"};
    case imports_unused: return {warning, "imports_unused", "imported runs were left out"};
    case excluded: return {note, "excluded", "the selection left some out"};
    case units_apart: return {voids};
    case unread: return {blocks};
    case stalls:
    case few_rounds:
    case judged_unpaired:
    case several_baselines:
    case rivals_apart:
    case output:
    case machine:
    case heat:
    case lacking:
    case left_out: return {warning};
    case origin:
    case legend:
    case advice: return {note};
  }
  throw std::logic_error("a remark of an unknown kind");
}

Strings texts_in(const Remarks& remarks, bool of_notes) {
  Strings texts;
  for (const Remark& remark : remarks) {
    if ((remark.severity() == Severity::note) == of_notes) add_once(texts, remark.text);
  }
  return texts;
}

}  // namespace

Severity Remark::severity() const { return traits_of(kind).severity; }

std::string_view Remark::brief() const { return traits_of(kind).brief; }

std::string_view Remark::kind_name() const { return traits_of(kind).name; }

std::string_view Remark::effect_name() const { return blocks() ? "blocks" : "said"; }

Remarks remarks_of(Remark::Kind kind, const Strings& texts) {
  return mapped(texts, [&](const std::string& text) { return Remark{kind, text}; });
}

Remarks without_gaps(Remarks remarks) {
  std::erase_if(remarks, std::mem_fn(&Remark::is_gap));
  return remarks;
}

Remarks without_notes(Remarks remarks) {
  std::erase_if(remarks, [](const Remark& each) { return each.severity() == Severity::note; });
  return remarks;
}

Strings notes_in(const Remarks& remarks) { return texts_in(remarks, true); }

Strings warnings_in(const Remarks& remarks) { return texts_in(remarks, false); }

}  // namespace furlong
