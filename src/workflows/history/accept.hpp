#pragma once

#include "workflows/history/open_history.hpp"

namespace furlong {

/// Stores an acceptance, or takes one back. `place` is a commit, or a range as `history check` lists it.
void accept_changes(OpenHistory& open, const std::string& place, HistoryAcceptance acceptance, Progress& progress);

}  // namespace furlong
