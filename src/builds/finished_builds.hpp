#pragma once

#include "campaign/axis.hpp"
#include "revisions/repository.hpp"

namespace furlong {

/// Signs that the builds given with `--baseline-dir` and `--branch-dir` are not those of their sides, as warnings.
Strings doubts_about_finished_builds(const Repository& repository, const Revision& base, const Revision& head);

}  // namespace furlong
