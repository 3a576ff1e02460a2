#pragma once

#include "provenance/joint_use.hpp"

namespace furlong {

/// The committed files that both sides used as they were, although they were put together from a source that changed.
Strings stale_bundles(const Differences& differences, const JointUse& use);

}  // namespace furlong
