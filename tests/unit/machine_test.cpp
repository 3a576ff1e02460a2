#include <gtest/gtest.h>

#include "base/files.hpp"
#include "process/machine.hpp"

namespace furlong {
namespace {

Keys facts_from(const Keys& files) {
  const TemporaryFolder root;
  for (const auto& [name, content] : files) {
    make_folders((root.path() / name).parent_path());
    write_file(root.path() / name, content);
  }
  return machine_facts(root.path());
}

TEST(MachineFacts, AnArmPartComesWithItsImplementer) {
  const Keys facts = facts_from({{"proc/cpuinfo", "processor\t: 0\nCPU implementer\t: 0x41\nCPU part\t: 0xd0c\n"}});
  EXPECT_EQ(facts.get("cpu"), "implementer 0x41, part 0xd0c");
}

TEST(MachineFacts, TheTightestLimitsOfTheControlGroupsAreRecorded) {
  const Keys free{{"proc/meminfo", "MemTotal: 8388608 kB\n"},
                  {"proc/self/cgroup", "0::/job/step\n"},
                  {"sys/fs/cgroup/job/step/memory.max", "max\n"},
                  {"sys/fs/cgroup/job/step/cpu.max", "max 100000\n"}};
  EXPECT_TRUE(facts_from(free).only({"usable_cores", "usable_memory"}).empty());
  const Keys facts = facts_from(
      free.with({{"sys/fs/cgroup/job/memory.max", "2147483648\n"}, {"sys/fs/cgroup/cpu.max", "50000 100000\n"}}));
  EXPECT_EQ(facts.only({"memory", "usable_memory", "usable_cores"}),
            (Keys{{"memory", "8.0 GiB"}, {"usable_memory", "2.0 GiB"}, {"usable_cores", "0.5"}}));
}

}  // namespace
}  // namespace furlong
