#pragma once

#include "campaign/axis.hpp"
#include "revisions/repository.hpp"

namespace furlong {

/// Refuses a given build whose dates suggest that it holds the other side's code.
void check_finished_builds(const Repository& repository, const Revision& base, const Revision& head);

}  // namespace furlong
