// Seeded through RC_PARAMS; see tests/CMakeLists.txt.

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "base/csv.hpp"
#include "base/json.hpp"
#include "base/numbers.hpp"
#include "base/units.hpp"
#include "executor/node_task.hpp"
#include "extract/log/name_pattern.hpp"
#include "extract/log/pattern.hpp"
#include "extract/values/formula.hpp"
#include "process/tool.hpp"
#include "shell/template.hpp"
#include "shell/words.hpp"
#include "stats/pair.hpp"
#include "store/run_record.hpp"

namespace furlong {
namespace {

rc::Gen<std::string> text_of(Strings pieces) {
  return rc::gen::map(rc::gen::container<Strings>(rc::gen::elementOf(std::move(pieces))),
                      [](const Strings& parts) { return join(parts, ""); });
}

/// Full of what shells, CSV and JSON give a meaning.
rc::Gen<std::string> awkward_text() {
  return text_of({"a", "1", " ", "\t", "\n", "'", "\"", "\\", "$", "`", "{", "}", "{v}", "(",
                  ")", "*", ";", ",",  "|",  "&", "#",  "~",  "=", "!", "-", "é", "模"});
}

rc::Gen<double> positive_number() {
  return rc::gen::map(rc::gen::resize(100, rc::gen::inRange(-4000, 4000)), [](int n) { return std::exp(n / 200.0); });
}

RC_GTEST_PROP(Quoting, WordsSurviveJoiningAndSplitting, ()) {
  const Strings words = *rc::gen::container<Strings>(awkward_text());
  RC_ASSERT(split_words(shell_join(words)) == std::optional(words));
}

RC_GTEST_PROP(Placeholders, ARealShellSeesTheValueWhereverItStands, ()) {
  const std::string value = *awkward_text() + '.';
  const std::string command =
      *rc::gen::elementOf(Strings{"printf %s {v}", "printf %s '{v}'", "printf %s \"{v}\"", "x={v}; printf %s \"$x\"",
                                  "printf %s \"$(printf %s {v})\"", "x=`printf %s {v}`; printf %s \"$x\"",
                                  "x=$(cat <<END\n{v}\nEND\n); printf %s \"$x\""});
  RC_ASSERT(run_tool({{"sh", "-c", Template::command(command).bind(Keys{{"v", value}}).text()}}).output == value);
}

RC_GTEST_PROP(NamePatterns, GiveBackTheKeysThatMadeTheName, ()) {
  const auto word = rc::gen::nonEmpty(text_of({"a", "B", "7", ".", "-", " ", "+", "(", "[", "é"}));
  const Keys keys{{"model", *word}, {"env", *word}, {"fa", *rc::gen::oneOf(word, rc::gen::just<std::string>("0"))}};
  const std::string name = fmt::format("logs/{}__{}{}.log", keys.get("model"), keys.get("env"),
                                       keys.get("fa") == "0" ? "" : "__fa" + keys.get("fa"));
  RC_ASSERT(NamePattern("{model}__{env}[__fa{fa=0}].log", {}).match(name) == std::optional(keys));
}

RC_GTEST_PROP(Patterns, FindInALongTextWhatTheyFindInAShortOne, ()) {
  const Pattern pattern(*rc::gen::elementOf(Strings{"ab=\\d+", "^ab", "ab|ac", "(?i)ab=", "\\bab", "\\B=1|ab=1",
                                                    "(?:ab)?=1", "ab\\s+=", "abb*$", "(?:ab)+", "é=|éa", "^ab|=1"}));
  const std::string text = *text_of({"ab", "AB", "b", "c", "a", "=", "1", " ", "\n", "é"}) + '\n';
  const auto places = [&](const std::string& in) {
    std::vector<std::pair<size_t, size_t>> all;
    for (auto match = pattern.find(in); match; match = pattern.next(in, *match))
      all.emplace_back(match->begin, match->end);
    return all;
  };
  RC_ASSERT(places(text + std::string(70'000, '.')) == places(text));
}

RC_GTEST_PROP(Units, ConvertThereAndBackAndNeverAcrossKinds, ()) {
  const std::vector<Strings> kinds{{"ns", "µs", "us", "ms", "s", "min", "h"},
                                   {"B", "kB", "KiB", "MB", "MiB", "GiB", "Mbit"},
                                   {"B/s", "MB/s", "GiB/s", "Gbps", "kB/ms"}};
  const Strings kind = *rc::gen::elementOf(kinds);
  const Strings other_kind = *rc::gen::distinctFrom(rc::gen::elementOf(kinds), kind);
  const std::string from = *rc::gen::elementOf(kind);
  const std::string to = *rc::gen::elementOf(kind);
  const double value = *positive_number();
  RC_ASSERT(std::abs(convert(convert(value, from, to).value(), to, from).value() / value - 1) < 1e-14);
  RC_ASSERT(!convert(value, from, *rc::gen::elementOf(other_kind)));
  const Quantity read = parse_quantity(fmt::format("{} {}", value, from));
  RC_ASSERT(read.value == value);
  RC_ASSERT(read.unit == from);
}

RC_GTEST_PROP(Csv, TextAndEveryDigitSurvive, ()) {
  const std::string text = 'a' + *awkward_text() + 'z';  // blanks around a cell do not count, and a formula gets a mark
  const double number = *rc::gen::arbitrary<double>();
  const CsvTable table =
      parse_csv(CsvWriter().texts({"name", "value"}).end_row().text(text).number(number).end_row().take());
  RC_ASSERT(table.rows.size() == 1U);
  RC_ASSERT(table.rows[0].cells.at(0) == text);
  RC_ASSERT(parse_double(table.rows[0].cells.at(1)) == std::optional(number));
}

RC_GTEST_PROP(Json, TextAndEveryDigitSurvive, ()) {
  const Keys keys{{*awkward_text(), *awkward_text() + '\1'}};
  const double number = *rc::gen::arbitrary<double>();
  RC_ASSERT(parse_json(to_json(keys)).keys() == keys);
  RC_ASSERT(parse_double(parse_json(to_json(std::vector{number})).items.at(0).scalar) == std::optional(number));
}

RC_GTEST_PROP(Records, KeepAnyBytesAndSeeds, (const std::string& bytes, uint64_t seed, int exit_code)) {
  RunRecord record{{}, Round{"id", seed, {}}, {}, {}};
  record.run.cell = {{"path", bytes}};
  record.run.ending.exit_code = exit_code;
  const RunRecord back = record_from_text(record_to_text(record));
  RC_ASSERT(back.run.cell == record.run.cell);
  RC_ASSERT(back.run.ending.exit_code == record.run.ending.exit_code);
  RC_ASSERT(back.round.value().seed == seed);
}

RC_GTEST_PROP(Judge, SwappingTheSidesOrTheDirectionMirrorsTheVerdict, ()) {
  const double factor = *rc::gen::element(0.8, 0.97, 1.0, 1.01, 1.3);
  const double unit = *positive_number();
  Pair plain(Better::lower, 0.02, false);
  Pair swapped = plain;
  Pair inverted(Better::higher, 0.02, false);
  for (const int noise : *rc::gen::nonEmpty(rc::gen::container<std::vector<int>>(rc::gen::inRange(-80, 80)))) {
    const double variant = factor * std::exp(noise / 1013.0);
    plain.add(1, variant);
    swapped.add(variant * unit, unit);
    inverted.add(1, variant);
  }
  const Judgement judgement = plain.judge(3);
  RC_ASSERT(swapped.judge(3).reversed().verdict == judgement.verdict);
  RC_ASSERT(inverted.judge(3).reversed().verdict == judgement.verdict);
  RC_ASSERT(std::abs(swapped.judge(3).ratio.value() * judgement.ratio.value() - 1) < 1e-6);
  RC_ASSERT(judgement.low.value_or(0) <= judgement.ratio.value());
}

TEST(Formula, FollowsTheRulesOfArithmetic) {
  const auto value = [](std::string_view text) { return Formula(text, {}).evaluate({2, 8}); };
  EXPECT_EQ(value("a + b * 3 - 1 - 1"), 24);
  EXPECT_EQ(value("a * 0 + b / a / a"), 2);
  EXPECT_EQ(value("-a^2 + 2^3^2 + 2**-1"), 508.5);
  EXPECT_EQ(value("max(a, b, 3) + log2(b) * (1e3 - .5e3)"), 1508);
  EXPECT_EQ(value("a < b && b <= 7 ? 1 : a == 2 ? 5 : 6"), 5);
  for (const char* bad : {"", "a +", "(a", "a b", "sqr(a)", "pow(a)", "a ? 1", "1e999"}) {
    EXPECT_THROW(value(bad), Error) << bad;
  }
}

}  // namespace
}  // namespace furlong
