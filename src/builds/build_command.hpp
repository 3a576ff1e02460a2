#pragma once

#include "builds/build_inputs.hpp"
#include "builds/builds.hpp"

namespace furlong {

/// Sets the build's `failure` if it fails.
void run_build_command(Builds::Build& build, const std::string& label, BuildInputs& inputs, Progress& progress);
Surroundings surroundings_of(const Builds::Build& build);
/// Whether it is of a variable, the PATH or an image, to which the user may well go back.
bool is_of_environment(const WatchedFiles::value_type& change);

/// Of the changes since the build that left this `record`, those that a build tool would not notice. It notices a
/// source that is newer than its products, and little else. CMake even keeps its first flags.
WatchedFiles unnoticed_among(const WatchedFiles& changes, const Path& record);
/// A build that has little to do reads little, so it stands on what the `earlier` ones used.
Observation with_earlier_inputs(const Observation& inputs, const Observation& earlier, const WatchedFiles& changes);
/// Notes in the slot what its build used, made and installed. `before` are the files that no build made.
void record_build(const BuildSlot& slot, const BuildInputs& inputs, const Observation& used,
                  const CheckoutFiles& before);

}  // namespace furlong
