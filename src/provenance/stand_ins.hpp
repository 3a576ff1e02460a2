// Tells by content and place, and never by a name alone, what two revisions used in place of their own code.

#pragma once

#include "provenance/joint_use.hpp"

namespace furlong {

/// By each shared file that is a copy of changed files which neither side used, or is made of them, those files.
Differences::Table installed_copies(const Differences& differences, const JointUse& use);

/// Likewise for the archives that two builds shared. No tool loads an archive, so it went into what they made.
Differences::Table linked_copies(const Differences& differences, const JointUse& use);

/// Those copies that the builds used, unless the runs use their own originals. A build's tool may depend on a release
/// of the project.
Strings copies_that_were_built_in(const Differences& differences, const JointUse& use);

/// The programs of the working tree that were built by hand, and that both used while a changed file went unmeasured.
Strings hand_built_programs(const Differences& differences, const JointUse& use);

}  // namespace furlong
