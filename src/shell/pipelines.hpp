#pragma once

#include "base/text.hpp"

namespace furlong {

/// The same script, in which a pipeline fails if any of its stages does, except by SIGPIPE. No shell has a setting for
/// that, and many an `sh` lacks even `pipefail`, so the stages report to a judge in plain POSIX.
///
/// A pipeline in the background stays as it is, and so does a script that minds its stages itself or that has a
/// mistake.
std::string with_checked_pipelines(const std::string& script);

}  // namespace furlong
