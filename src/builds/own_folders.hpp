#pragma once

#include "builds/slot.hpp"
#include "shell/command.hpp"

namespace furlong {

// What would be one folder for all projects, and so would hand one revision's products to another.

/// Gives the command a cache folder in the slot, and a target folder if Cargo's is outside the project.
void give_own_folders(Command& command, const BuildSlot& slot);
/// Makes that cache folder, with links to the downloads and packages in the user's.
void fill_own_cache(const BuildSlot& slot);

}  // namespace furlong
