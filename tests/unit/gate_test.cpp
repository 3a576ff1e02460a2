#include "gate/gate.hpp"

#include <gtest/gtest.h>

#include "stored_results.hpp"

namespace furlong {
namespace {

/// The gate's answer for the sides of one or more models.
class GateTest : public testing::Test {
 protected:
  void measure(const StoredResults::Times& old_times, const StoredResults::Times& new_times, int rounds = 40) {
    results.emplace(compared_with_old({.rounds = rounds})).play(sides_of_model("a"), {old_times, new_times});
  }

  ExitStatus status(const GateOptions& options = {}, const Selection& selection = {}) {
    gate = judge_gate(results->store, analysis.emplace(results->store.results()), selection, options);
    return gate.status;
  }

  [[nodiscard]] std::vector<Remark::Kind> gaps() const { return mapped(gate.gaps(), &Remark::kind); }

  std::optional<StoredResults> results;
  std::optional<Analysis> analysis;
  Gate gate;
};

TEST_F(GateTest, FailsForARegressionAlone) {
  for (const auto& [time, verdict] : {std::pair(120., Verdict::worse), {100., Verdict::same}, {80., Verdict::better}}) {
    measure({100}, {time});
    EXPECT_EQ(status(), verdict == Verdict::worse ? ExitStatus::failed : ExitStatus::fine);
    EXPECT_EQ(gate.count(verdict), 1U);
    EXPECT_TRUE(gaps().empty());
  }
}

TEST_F(GateTest, IsUndecidedWhereTheRoundsCouldProveNothing) {
  measure({100}, {500}, 3);
  EXPECT_EQ(status(), ExitStatus::undecided);
  EXPECT_EQ(gate.undecided.size(), 1U);
}

TEST_F(GateTest, IsUndecidedUnderStrictWhileARegressionIsPossible) {
  measure({100}, {90, 111});
  EXPECT_EQ(status({.strict = true}), ExitStatus::undecided);
  EXPECT_EQ(gate.count(Verdict::inconclusive), 1U);
}

TEST_F(GateTest, JudgesUnpairedRunsOnlyOnRequest) {
  measure({100}, {500}, 1);
  EXPECT_EQ(status(), ExitStatus::unable);
  EXPECT_EQ(gaps(), std::vector{Remark::Kind::unpaired});
  EXPECT_EQ(status({.unpaired = true}), ExitStatus::failed);
}

TEST_F(GateTest, FailsForACrashOfTheVariantAndIsUndecidedForOneOfTheBaseline) {
  measure({100}, {StoredResults::crashes});
  EXPECT_EQ(status(), ExitStatus::failed);
  EXPECT_EQ(mapped(gate.failures, &GateFailure::status), Strings{status::runtime_error});
  measure({StoredResults::crashes}, {100});
  EXPECT_EQ(status(), ExitStatus::undecided);
  EXPECT_TRUE(contains(gaps(), Remark::Kind::baseline_failed));
}

TEST_F(GateTest, IsUndecidedWhileASelectedGroupHasNotRun) {
  measure({100}, {100});
  results->plan(sides_of_model("b"));
  EXPECT_EQ(status(), ExitStatus::undecided);
  EXPECT_EQ(gaps(), std::vector{Remark::Kind::not_run});
  Selection only_a({"model=a"}, {});
  only_a.resolve({"model", "side"}, {});
  EXPECT_EQ(status({}, only_a), ExitStatus::fine);
  EXPECT_EQ(gaps(), std::vector{Remark::Kind::excluded});
}

TEST_F(GateTest, PutsTheWorstFirst) {
  measure({100}, {80});
  results->play(sides_of_model("b"), {{100}, {110}});
  results->play(sides_of_model("c"), {{100}, {150}});
  EXPECT_EQ(status(), ExitStatus::failed);
  const auto model_of = [](const Comparison* each) { return each->variant->cell->axes.get("model"); };
  EXPECT_EQ(mapped(gate.comparisons, model_of), (Strings{"c", "b", "a"}));
}

TEST(ExitStatusOf, PutsAFailureBeforeNoAnswerAndThatBeforeDoubt) {
  EXPECT_EQ(exit_status_of({.has_failure = true, .has_no_answer = true, .is_open = true}), ExitStatus::failed);
  EXPECT_EQ(exit_status_of({.has_no_answer = true, .is_open = true}), ExitStatus::unable);
  EXPECT_EQ(exit_status_of({.is_open = true}), ExitStatus::undecided);
  EXPECT_EQ(exit_status_of({}), ExitStatus::fine);
}

TEST(ExitStatusOf, GoesByTheKindOfARemark) {
  const auto status_for = [](Remark::Kind kind) {
    const Remarks remarks{{kind, "any text"}};
    return exit_status_of({.remarks = remarks});
  };
  EXPECT_EQ(status_for(Remark::Kind::same_code), ExitStatus::undecided);
  EXPECT_EQ(status_for(Remark::Kind::out_of_date), ExitStatus::undecided);
  EXPECT_EQ(status_for(Remark::Kind::machine), ExitStatus::fine);
}

}  // namespace
}  // namespace furlong
