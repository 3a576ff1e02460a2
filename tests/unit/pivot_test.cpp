#include <gtest/gtest.h>

#include "analysis/table.hpp"
#include "stored_results.hpp"

namespace furlong {
namespace {

/// Two sides without a baseline. The new one wins model a, ties in b, and crashes in c.
class PivotTest : public testing::Test {
 protected:
  PivotTest() {
    results.play(sides_of_model("a"), {{100}, {50}});
    results.play(sides_of_model("b"), {{400}, {400}});
    results.play(sides_of_model("c"), {{10}, {StoredResults::crashes}});
    analysis.emplace(results.store.results());
  }

  /// Each row as its keys and then its values.
  static Strings rows_of(const Table& table) {
    const auto text_of = [](const Entry& entry) {
      return entry.value() ? fmt::format("{}", *entry.value()) : entry.failure();
    };
    return mapped(table.rows,
                  [&](const TableRow& row) { return row.keys.text() + ": " + join(mapped(row.entries, text_of)); });
  }

  StoredResults results{{.name = "b", .compare = {"side"}, .policy = {.rounds = 40}}};
  std::optional<Analysis> analysis;
};

TEST_F(PivotTest, PutsTheComparedAxisInTheColumns) {
  const Report report = make_report(*analysis, {}, {});
  ASSERT_EQ(report.tables.size(), 1U);
  EXPECT_EQ(report.tables[0].column_keys, Strings{"side"});
  EXPECT_EQ(rows_of(report.tables[0]),
            (Strings{"model=a: 100, 50", "model=b: 400, 400", "model=c: 10, runtime_error"}));
}

TEST_F(PivotTest, FindsTheLeadOfEachRow) {
  const Report report = make_report(*analysis, {}, {});
  const std::vector<Lead> leads = mapped(report.tables.at(0).rows, &TableRow::lead);
  EXPECT_EQ(mapped(leads, &Lead::kind), (std::vector{Lead::Kind::winner, Lead::Kind::tie, Lead::Kind::sole}));
  EXPECT_EQ(leads[0].columns, std::vector<size_t>{1});
  EXPECT_TRUE(leads[0].paired);
}

TEST_F(PivotTest, TurnsAndOrdersAsItIsTold) {
  const Report report = make_report(*analysis, {}, {.columns = Strings{"model"}, .order = {{"model", {"b"}}}});
  EXPECT_EQ(rows_of(report.tables.at(0)), (Strings{"side=old: 400, 100, 10", "side=new: 400, 50, runtime_error"}));
}

TEST_F(PivotTest, SplitsIntoTables) {
  const Report report = make_report(*analysis, {}, {.tables = Strings{"model"}});
  EXPECT_EQ(mapped(report.tables, [](const Table& table) { return table.keys.get("model"); }),
            (Strings{"a", "b", "c"}));
}

TEST_F(PivotTest, LeavesOutTheFailuresOfWhatIsNotSelected) {
  Selection selection({}, {"model=c"});
  selection.resolve({"model", "side"}, {});
  const Report report = make_report(*analysis, selection, {});
  EXPECT_EQ(report.tables.at(0).rows.size(), 2U);
  EXPECT_TRUE(report.failures.empty());
  EXPECT_FALSE(make_report(*analysis, {}, {}).failures.empty());
}

}  // namespace
}  // namespace furlong
