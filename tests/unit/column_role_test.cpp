#include "extract/values/column_role.hpp"

#include <gtest/gtest.h>

namespace furlong {
namespace {

using Origin = Field::Origin;

constexpr ColumnContent counts{.numbers = 2};
constexpr ColumnContent fractions{.numbers = 2, .whole_numbers = false};
constexpr ColumnContent labels{.texts = 2, .whole_numbers = false};

void expect_role(const Column& column, Role role, std::string_view part_of_reason) {
  const Classification found = classify(column);
  EXPECT_EQ(role_name(found.role), role_name(role)) << found.reason;
  EXPECT_TRUE(has_text(found.reason, part_of_reason)) << found.reason;
}

TEST(ColumnRole, SettingsWinInOrder) {
  Column column{.name = "x", .content = labels};
  expect_role(column, Role::fact, "text");
  column.settings.under_metrics = true;
  expect_role(column, Role::metric, "'metrics'");
  column.settings.values_are_listed = true;
  expect_role(column, Role::fact, "not listed under 'values'");
  column.settings.under_values = true;
  expect_role(column, Role::metric, "'values'");
  column.settings.under_keys = true;
  expect_role(column, Role::key, "'keys'");
  column.settings.under_ignore = true;
  expect_role(column, Role::dropped, "'ignore'");
}

TEST(ColumnRole, ContentDecidesOnlyWhatSettingsLeaveOpen) {
  EXPECT_FALSE(classify_by_settings({.name = "x"}).has_value());
  expect_role({.name = "x", .content = {.numbers = 1, .texts = 1}}, Role::metric, "half");
  expect_role({.name = "x", .content = {.numbers = 1, .texts = 2}}, Role::fact, "text");
  expect_role({.name = "x", .content = {.numbers = 1, .texts = 2, .measured = true}}, Role::metric, "unit");
  expect_role({.name = "x", .settings = {.from_regex = true}, .content = labels}, Role::metric, "regex");
  expect_role({.name = "x", .settings = {.left_out_of_facts = true}, .content = labels}, Role::dropped, "'facts'");
}

TEST(ColumnRole, OriginLimitsTheRole) {
  expect_role({.name = "x", .origin = Origin::title, .content = fractions}, Role::key, "'section'");
  expect_role({.name = "x", .origin = Origin::context, .content = fractions}, Role::dropped, "around the row");
  expect_role({.name = "x", .origin = Origin::context, .settings = {.under_keys = true}}, Role::key, "'keys'");
  expect_role({.name = "x", .origin = Origin::list, .content = fractions}, Role::metric, "numbers");
  expect_role({.name = "x", .origin = Origin::list, .content = labels}, Role::dropped, "list");
}

TEST(ColumnRole, ACompanionIsAMetricOnlyIfNamedAsOne) {
  expect_role({.name = "t_n", .settings = {.describes_another = true}}, Role::companion, "describes");
  expect_role({.name = "t_n", .settings = {.under_metrics = true, .describes_another = true}}, Role::metric,
              "'metrics'");
}

TEST(ColumnRole, ALongFormRowHasOneMetric) {
  expect_role({.name = "value", .settings = {.in_long_form = true}}, Role::metric, "its row names");
  expect_role({.name = "x", .settings = {.in_long_form = true}, .content = fractions}, Role::fact, "'value'");
  expect_role({.name = "metric", .settings = {.under_keys = true, .in_long_form = true, .describes_another = true}},
              Role::companion, "describes");
}

TEST(ColumnRole, WholeNumbersTellRowsApartOnlyWhereKeysRepeatAndAMetricIsLeft) {
  const auto role_of = [](const std::string& name, const ColumnContent& other, bool keys_repeat) {
    const TableContent table = table_content({{name, counts}, {"other", other}}, [&] { return keys_repeat; });
    return role_name(classify({.name = name, .content = counts, .table = table}).role);
  };
  EXPECT_EQ(role_of("threads", fractions, true), "fact");
  EXPECT_EQ(role_of("threads", fractions, false), "metric");
  EXPECT_EQ(role_of("threads", labels, true), "metric");
  EXPECT_EQ(role_of("misses", fractions, true), "metric");
  EXPECT_EQ(role_of("misses", {.numbers = 2, .named_as_metric = true}, true), "fact");
}

TEST(ColumnRole, AUserCanDropAColumnOrMakeAKeyOfAFact) {
  EXPECT_EQ(reclassify({Role::fact, ""}, {.under_keys = true}).role, Role::key);
  EXPECT_EQ(reclassify({Role::metric, ""}, {.under_keys = true}).role, Role::metric);
  EXPECT_EQ(reclassify({Role::key, ""}, {.under_ignore = true, .under_keys = true}).role, Role::dropped);
}

}  // namespace
}  // namespace furlong
