#include <gtest/gtest.h>

#include "provenance/fingerprint.hpp"

namespace furlong {
namespace {

Fingerprint made_of(const std::vector<Part>& parts) {
  Fingerprint fingerprint;
  for (const Part part : parts) fingerprint.set(part, "1");
  return fingerprint;
}

TEST(Fingerprints, KeepTheNamesThatAreStored) {
  Fingerprint fingerprint =
      made_of({Part::command, Part::environment, Part::folder, Part::shell, Part::wrapper, Part::image, Part::program,
               Part::script, Part::service_image, Part::service_program, Part::service_script, Part::revision,
               Part::dependencies, Part::ignored_exit_status, Part::input, Part::build_outcome, Part::build});
  fingerprint.set(Part::hook, "1", "setup");
  fingerprint.set(Part::axis_file, "1", "model");
  EXPECT_EQ(join(fingerprint.parts.names()),
            "command, environment, folder, shell, wrapper, image, program, script, service's image, service's program, "
            "service's script, revision, files under 'depends', use of -i, input, build outcome, build, setup command, "
            "model file");
}

TEST(Fingerprints, OnlyWhatLiesBehindAWrapperMayBeMissing) {
  const Fingerprint whole = made_of({Part::command, Part::environment, Part::image, Part::program});
  EXPECT_TRUE(made_of({Part::command, Part::environment}).is_part_of(whole));
  EXPECT_FALSE(made_of({Part::command, Part::image}).is_part_of(whole));
}

TEST(Fingerprints, SettingsAreTheSameForEveryRevision) {
  const Fingerprint built =
      made_of({Part::command, Part::image, Part::program, Part::script, Part::revision, Part::build});
  EXPECT_EQ(built.before_build().parts.names(), (Strings{"command", "image", "revision"}));
  EXPECT_EQ(built.of_settings(false).parts.names(), Strings{"command"});
  EXPECT_EQ(built.of_settings(true).parts.names(), (Strings{"command", "script"}));
}

TEST(Fingerprints, NameWhatChanged) {
  const Fingerprint before = made_of({Part::command, Part::program});
  Fingerprint after = before;
  after.set(Part::program, "2");
  after.set(Part::environment, "2");
  EXPECT_NE(after.digest(), before.digest());
  EXPECT_EQ(after.difference_from(before.parts), "the program and the environment changed");
  after.set(Part::build_outcome, "failed");
  EXPECT_EQ(after.difference_from(before.parts), "the build fails");
}

}  // namespace

}  // namespace furlong
