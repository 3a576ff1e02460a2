#pragma once

#include "shell/command.hpp"
#include "stats/contest.hpp"

namespace furlong {

/// Who runs next in a group, and when it has had enough under `rounds: auto`.
class StopRule : public Interface {
 public:
  /// The order of a round among these variants. By default they are shuffled, so that no place in it favours one.
  [[nodiscard]] virtual std::vector<size_t> order(std::vector<size_t> variants, uint64_t seed) const;
  /// Whether more rounds of the `present` variants are of no use.
  [[nodiscard]] virtual bool has_enough(const Contest& contest, const std::vector<bool>& present,
                                        const EvidenceLevel& level) const = 0;
  /// Those of the `present` variants that the next round needs. By default it needs them all.
  [[nodiscard]] virtual std::vector<bool> players(const Contest& /*contest*/, const std::vector<bool>& present,
                                                  const EvidenceLevel& /*level*/) const {
    return present;
  }
  /// The values of the key `test` that it needs; absent for all.
  [[nodiscard]] virtual std::optional<Strings> tests(const Contest& /*contest*/, const std::vector<bool>& /*present*/,
                                                     const EvidenceLevel& /*level*/) const {
    return std::nullopt;
  }
  /// Whether the verdicts are what the group waits for, so that progress may show them.
  [[nodiscard]] virtual bool waits_for_verdicts() const = 0;
};

/// Plays until every verdict that matters is in.
class UntilVerdicts : public StopRule {
 public:
  explicit UntilVerdicts(bool quick) : quick_(quick) {}

  [[nodiscard]] bool has_enough(const Contest& contest, const std::vector<bool>& present,
                                const EvidenceLevel& level) const override {
    return contest.settled(present, level, quick_);
  }
  /// Without a baseline, a variant that is beaten in everything sits out.
  [[nodiscard]] std::vector<bool> players(const Contest& contest, const std::vector<bool>& present,
                                          const EvidenceLevel& level) const override;
  [[nodiscard]] std::optional<Strings> tests(const Contest& contest, const std::vector<bool>& present,
                                             const EvidenceLevel& level) const override;
  [[nodiscard]] bool waits_for_verdicts() const override { return true; }

 private:
  bool quick_;
};

/// Plays until a question about all the variants is answered, or one of them has dropped out.
class UntilAnswered : public StopRule {
 public:
  explicit UntilAnswered(std::function<bool(const Contest&)> is_answered) : is_answered_(std::move(is_answered)) {}

  [[nodiscard]] bool has_enough(const Contest& contest, const std::vector<bool>& present,
                                const EvidenceLevel& /*level*/) const override {
    return contains(present, false) || is_answered_(contest);
  }
  [[nodiscard]] bool waits_for_verdicts() const override { return false; }

 private:
  std::function<bool(const Contest&)> is_answered_;
};

/// Fills in `{undecided}` with a regular expression for these tests, and `{undecided...}` with their names. Absent
/// tests are all of them, which is a pattern that matches anything, and no words.
Command with_undecided(const Command& command, const std::optional<Strings>& tests);

}  // namespace furlong
