#pragma once

#include "revisions/git.hpp"

namespace furlong {

/// Replaces the Git LFS pointers of a fresh checkout. Where the working tree has a file's content, the checkout gets
/// its own from the objects that are here, even if the user's filters skip that. The rest is left to those filters.
/// Returns the files that are still pointers though the working tree has content.
Strings fill_in_large_files(const Git& user, const Git& checkout);

}  // namespace furlong
