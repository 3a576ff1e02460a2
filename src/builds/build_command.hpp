#pragma once

#include "builds/build_inputs.hpp"
#include "builds/builds.hpp"

namespace furlong {

/// Sets the build's `failure` if it fails.
void run_build_command(Builds::Build& build, const std::string& label, BuildInputs& inputs, Progress& progress);
Surroundings surroundings_of(const Builds::Build& build);
/// Whether it is of a variable, the PATH or an image, to which the user may well go back.
bool is_of_environment(const WatchedFiles::value_type& change);

}  // namespace furlong
