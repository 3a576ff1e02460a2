#include "planner/reconciler.hpp"

#include <gtest/gtest.h>

#include "store/writer.hpp"

namespace furlong {
namespace {

/// Stores one run of each cell of a campaign, and then asks what other campaigns make of them. Nothing is executed.
class ReconcilerTest : public testing::Test {
 protected:
  ReconcilerTest() {
    write_file(folder.path() / "b.sh", "echo one\n");
    for (const GroupState& state : states_of(campaign)) {
      const Variant& variant = state.plan.variants.front();
      store.save(plan->definitions().front(), 1);
      store.plan({"furlong", variant.cell, variant.fingerprint, variant.run.text(), 1},
                 state.cells[0].fingerprint.parts);
      furlong::Run run;
      run.id = new_id();
      run.benchmark = "furlong";
      run.cell = variant.cell;
      run.fingerprint = variant.fingerprint;
      run.readers_digest = plan->campaign().benchmarks.front().reader_config->digest;
      if (variant.cell.get("n") == "2") run.status = status::runtime_error;
      store.add(run);
    }
    store.commit();
  }

  std::vector<GroupState> states_of(const std::string& text, const Repeats& repeats = {}) {
    write_file(folder.path() / "furlong.yaml", text);
    plan = plan_of(make_campaign(CampaignText::read(folder.path() / "furlong.yaml"), {}, {}), {}, store.folder());
    Reconciler reconciler(*plan, &store, repeats);
    std::vector<GroupState> states =
        mapped(plan->groups(), [&](const Group& group) { return reconciler.of_group(group); });
    news = reconciler.news();
    return states;
  }

  using Counts = std::vector<size_t>;
  Counts current_runs(const std::string& text, const Repeats& repeats = {}) {
    return mapped(states_of(text, repeats), [](const GroupState& state) { return state.runs.front().size(); });
  }

  const std::string campaign = "matrix: {n: [1, 2]}\nrun: sh b.sh {n}\n";
  TemporaryFolder folder;
  StoreWriter store{folder.path() / "results"};
  std::unique_ptr<Plan> plan;
  Reconciler::News news;
};

TEST_F(ReconcilerTest, KeepsTheRunsOfUnchangedCellsWithTheirStatus) {
  const std::vector<GroupState> states = states_of("matrix: {n: [3, 2, 1]}\nrun: sh b.sh {n}\n");
  EXPECT_EQ(mapped(states, [](const GroupState& state) { return state.cells[0].status; }),
            (Strings{"", status::runtime_error, status::ok}));
  EXPECT_TRUE(news.out_of_date.empty());
}

TEST_F(ReconcilerTest, DropsTheRunsOfAChangedCommandAndSaysWhy) {
  const std::vector<GroupState> states = states_of("matrix: {n: [1, 2]}\nrun: sh b.sh -x {n}\n");
  EXPECT_TRUE(states[0].runs[0].empty());
  EXPECT_EQ(news.out_of_date, (std::map<std::string, size_t>{{states[0].cells[0].reason, 2}}));
  EXPECT_TRUE(has_text(states[0].cells[0].reason, "command"));
}

TEST_F(ReconcilerTest, TakesRunsBackWhenAFileIsAgainAsItWas) {
  write_file(folder.path() / "b.sh", "echo another\n");
  EXPECT_EQ(current_runs(campaign), (Counts{0, 0}));
  write_file(folder.path() / "b.sh", "echo one\n");
  EXPECT_EQ(current_runs(campaign), (Counts{1, 1}));
}

TEST_F(ReconcilerTest, RepeatsWhatIsAskedForAndWritesNothingItself) {
  EXPECT_EQ(current_runs(campaign, {.retry_failed = true}), (Counts{1, 0}));
  EXPECT_EQ(current_runs(campaign, {.fresh = true}), (Counts{0, 0}));
  EXPECT_EQ(states_of(campaign, {.fresh = true})[0].changes.set_aside.size(), 1U);
  EXPECT_EQ(current_runs(campaign), (Counts{1, 1}));
}

}  // namespace
}  // namespace furlong
