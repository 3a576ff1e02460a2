#pragma once

#include "gate/remark.hpp"

namespace furlong {

enum class ExitStatus : std::uint8_t { fine = 0, failed = 1, unable = 2, undecided = 3 };

/// What a command has found, as far as its exit status goes.
struct Grounds {
  bool has_failure = false;  ///< A regression, a broken limit, a failed run, or a search in which nothing worked.
  bool has_no_answer = false;
  bool is_open = false;  ///< More rounds would tell more.
  std::span<const Remark> remarks{};
};

/// Every command that has an answer gets its exit status here. An error makes it `unable`.
inline ExitStatus exit_status_of(const Grounds& grounds) {
  if (grounds.has_failure) return ExitStatus::failed;
  if (grounds.has_no_answer) return ExitStatus::unable;
  return grounds.is_open || std::ranges::any_of(grounds.remarks, &Remark::blocks) ? ExitStatus::undecided
                                                                                  : ExitStatus::fine;
}

}  // namespace furlong
