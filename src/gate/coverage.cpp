#include "gate/coverage.hpp"

#include <array>
#include <stdexcept>

namespace furlong {
namespace {

struct GapTraits {
  std::string_view name;
  Gap::Effect effect;
  std::string_view brief;
};

GapTraits traits_of(Gap::Kind kind) {
  using enum Gap::Kind;
  using enum Gap::Effect;
  switch (kind) {
    case same_code: return {"same_code", blocks, "both sides ran the same program"};
    case not_run: return {"not_run", blocks, "some groups have not run"};
    case limit_unsettled: return {"limit_unsettled", blocks, "a limit is not known to hold"};
    case accepted: return {"accepted", said, "some changes were accepted"};
    case unused_acceptance: return {"unused_acceptance", said, "an acceptance does not apply"};
    case out_of_date: return {"out_of_date", blocks_strict, "the results are out of date"};
    case no_baseline: return {"no_baseline", blocks_strict, "some results have no baseline"};
    case baseline_failed: return {"baseline_failed", blocks_strict, "a baseline failed"};
    case nothing_judged: return {"nothing_judged", blocks_strict, "a benchmark has no metric to judge"};
    case unpaired: return {"unpaired", blocks_strict, "some results were not paired"};
    case shared_code: return {"shared_code", said, "both sides shared some code"};
    case no_direction: return {"no_direction", said, "a metric has no direction"};
    case retried: return {"retried", said, "failed runs were retried"};
    case kept: return {"kept", said, "out-of-date runs were kept"};
    case unjudged_change: return {"unjudged_change", said, "memory or CPU time rose"};
    case unjudged_gain: return {"unjudged_gain", said, "memory or CPU time fell"};
    case new_rows: return {"new_rows", said, "some results are new"};
    case imports_unused: return {"imports_unused", said, "imported runs were left out"};
    case excluded: return {"excluded", said, "the selection left some out"};
  }
  throw std::logic_error("a gap of an unknown kind");
}

}  // namespace

Gap::Effect Gap::effect() const { return traits_of(kind).effect; }

bool Gap::blocks(bool strict) const {
  return effect() == Effect::blocks || (strict && effect() == Effect::blocks_strict);
}

std::string_view Gap::brief() const { return traits_of(kind).brief; }

std::string_view kind_name(Gap::Kind kind) { return traits_of(kind).name; }

std::string_view effect_name(Gap::Effect effect) {
  constexpr std::array<std::string_view, 3> names{"said", "blocks_strict", "blocks"};
  return names.at(static_cast<size_t>(effect));
}

}  // namespace furlong
