#pragma once

// What `furlong history` does. The first operand of each is its own name.

#include "cli/arguments.hpp"

namespace furlong {

int record_history(const Arguments& arguments);
int backfill_history(const Arguments& arguments);
int move_history_anchor(const Arguments& arguments);
int check_history(const Arguments& arguments);
int accept_in_history(const Arguments& arguments);
int show_history(const Arguments& arguments);
int import_into_history(const Arguments& arguments);

}  // namespace furlong
