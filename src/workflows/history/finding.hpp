#pragma once

#include "workflows/history/history.hpp"

namespace furlong {

/// The commits after `since`, up to and with `until`.
struct CommitRange {
  const Commit* since = nullptr;
  const Commit* until = nullptr;
};

/// A step or a creep, and what is known of it. It refers to the history.
struct Finding {
  enum class State : std::uint8_t { suspect, unproven, dismissed, proven, accepted, fixed };

  size_t index = 0;   ///< Of its first changed point, or of the last point of a creep.
  size_t before = 0;  ///< Of the last point without it.
  CommitRange place{};
  /// What a proof compares. It is wider than the place where noise blurs that.
  CommitRange ends{};
  bool is_creep = false;
  bool is_rebased = false;  ///< Its commits have left the branch, and it has not.
  State state = State::suspect;
  double change = 0;              ///< On the scale of its `Course`.
  std::optional<double> ratio{};  ///< Absent unless the level before it is positive, and that after it not negative.
  double difference = 0;          ///< In the trend's unit.
  bool is_worse = false;
  bool blocks = false;  ///< It may be a regression, so the check cannot pass.
  /// For an open regression: a later commit that may be back at the level before it, and is yet to be measured.
  const Commit* possible_fix = nullptr;
  const Proof* proof = nullptr;
  const HistoryAcceptance* acceptance = nullptr;

  [[nodiscard]] bool is_proven() const { return proof != nullptr && proof->outcome == Proof::Outcome::proven; }
  [[nodiscard]] bool is_pending() const { return state <= State::unproven; }
  [[nodiscard]] bool is_open_regression() const { return state == State::proven && is_worse; }
  /// What could not be settled is tried again for as long as it blocks, since its cause may have been mended.
  [[nodiscard]] bool needs_proof() const {
    return state == State::suspect || blocks || (state == State::proven && !proof->is_finished);
  }
};

}  // namespace furlong
