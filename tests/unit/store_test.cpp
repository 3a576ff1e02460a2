#include <gtest/gtest.h>

#include <array>

#include "base/error.hpp"
#include "model/layout.hpp"
#include "process/machine.hpp"
#include "store/migrations.hpp"
#include "store/run_record.hpp"
#include "store/writer.hpp"

namespace furlong {
namespace {

class Migration : public testing::Test {
 protected:
  void SetUp() override {
    StoreWriter store(folder.path());
    Run run;
    run.id = "kept";
    store.add(run);
    store.commit();
  }

  using Run = furlong::Run;
  TemporaryFolder folder;
  std::vector<std::string_view> steps{schema_steps().begin(), schema_steps().end()};
};

TEST_F(Migration, RunsOnlyTheNewStepsAndKeepsTheRuns) {
  const Database database(layout::database(folder.path()), Database::Access::existing);
  steps.emplace_back("ALTER TABLE runs ADD COLUMN joules REAL DEFAULT 7");
  migrate(database, steps);
  EXPECT_EQ(database.number("PRAGMA user_version"), steps.size());
  EXPECT_EQ(database.number("SELECT joules FROM runs WHERE id = 'kept'"), 7);
}

TEST_F(Migration, ThatFailsChangesNothing) {
  const Database database(layout::database(folder.path()), Database::Access::existing);
  steps.emplace_back("DELETE FROM runs; SELECT * FROM no_such_table");
  EXPECT_THROW(migrate(database, steps), Error);
  EXPECT_EQ(database.number("PRAGMA user_version"), schema_steps().size());
  EXPECT_EQ(database.number("SELECT count(*) FROM runs"), 1);
}

TEST(Plans, ReplaceEachOtherAndCanGrow) {
  const TemporaryFolder folder;
  StoreWriter store(folder.path());
  store.begin_plan({});
  store.plan({"b", {{"n", "1"}}, "old"}, {});
  store.plan({"b", {{"n", "2"}}, "old"}, {});
  store.commit();
  store.begin_plan({});
  store.plan({"b", {{"n", "1"}}, "new"}, {});
  store.commit();
  store.plan({"b", {{"n", "3"}}, "new"}, {});
  store.commit();
  Strings cells;
  for (const StoredCell& cell : store.cells()) cells.push_back(cell.keys.text() + ' ' + cell.fingerprint);
  EXPECT_EQ(cells, (Strings{"n=1 new", "n=3 new"}));
}

TEST(Records, OfFormatOneAreStillRead) {
  const RunRecord record = record_from_text(R"({"run": {"id": "a", "cell": {"entries": [{"name": "n", "value": "1"}]},
    "round": 2, "ending": "crash", "exit_code": null, "signal": 11, "paired": 0, "replaced": 0,
    "measurements": [{"metric": "wall_time", "keys": {"entries": []}, "value": 1, "unit": "s"}]},
    "round": null, "replaced": [], "machine": {"entries": []}})");
  EXPECT_EQ(record.run.cell.text(), "n=1");
  EXPECT_EQ(record.run.ending.signal, 11);
  EXPECT_EQ(record.run.measurements.at(0).source, Source::process);

  const std::string line = R"({"id": "a", "cell": {"n": "1"}, "round": 0, "boot_id": "b"})";
  const RunNote note = note_from_text(line + "\nthe end of a longer note").value();
  EXPECT_EQ(note.run.cell.text(), "n=1");
  EXPECT_TRUE(note.run.is_warm_up());
  EXPECT_FALSE(note_from_text(line.substr(0, 20)));
}

TEST(Machine, NamesTheGpuAndItsDriver) {
  const TemporaryFolder root;
  const std::array<std::pair<Path, std::string>, 4> files{
      {{"sys/bus/pci/devices/0000:c5:00.0/class", "0x038000\n"},
       {"sys/bus/pci/devices/0000:c5:00.0/uevent", "DRIVER=amdgpu\nPCI_ID=1002:1586\n"},
       {"sys/bus/pci/devices/0000:00:01.0/class", "0x060400\n"},
       {"sys/module/amdgpu/version", "6.14\n"}}};
  for (const auto& [path, text] : files) {
    make_folders((root.path() / path).parent_path());
    write_file(root.path() / path, text);
  }
  EXPECT_EQ(machine_facts(root.path()).get("gpu"), "PCI 1002:1586");
  EXPECT_EQ(machine_facts(root.path()).get("gpu_driver"), "amdgpu 6.14");
}

TEST(CellIdentity, IgnoresOrderAndTellsAbsentFromEmpty) {
  EXPECT_EQ(cell_identity("b", {{"x", "1"}, {"y", "2"}}), cell_identity("b", {{"y", "2"}, {"x", "1"}}));
  EXPECT_NE(cell_identity("b", {{"x", "1"}, {"y", ""}}), cell_identity("b", {{"x", "1"}}));
  EXPECT_NE(cell_identity("b", {{"x", "1;y=2"}}), cell_identity("b", {{"x", "1"}, {"y", "2"}}));
}

}  // namespace
}  // namespace furlong
