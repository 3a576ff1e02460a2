#pragma once

#include "extract/reader_config.hpp"
#include "model/run.hpp"
#include "model/run_settings.hpp"
#include "provenance/observer.hpp"

namespace furlong {

/// One cell, ready to run. Only the placeholders of a single run, such as `{out}`, are left in its commands.
struct Variant {
  Keys cell;
  std::string fingerprint;
  std::string commit;
  Command run;
  std::optional<Command> prepare;
  std::optional<Command> conclude;
  std::optional<Command> service;
  std::optional<Command> ready;
  std::optional<Command> on_failure;
  std::optional<Command> verify;
  Keys reader_placeholders;
  std::vector<Path> given{};  ///< The files of its `files` values, and those under `depends`.
  Strings ignored{};          ///< What `depends` takes out, as absolute globs.
  Path slot{};                ///< Of its revision's build.
  Path products{};            ///< A file that changes with anything that this build has made.
  Keys stand_ins{};  ///< Files of its checkout that are not what was asked for, each with the error for using it.
};

/// All that it takes to run one group. It refers to no campaign file and no store.
struct GroupPlan {
  std::string benchmark;
  std::vector<Variant> variants;
  std::optional<Command> setup;
  std::optional<Command> cleanup;
  std::shared_ptr<const ReaderConfig> reader_config;
  RunSettings settings;
  int warmup = 0;
  bool shares_service = true;  ///< Or else its variants differ in it, and it starts afresh for every run.
  /// Under `reuse`, equal for the groups that would start the same service. Otherwise empty.
  std::string reused_service{};
};

/// Those that have a part in a run that works.
inline std::vector<const Command*> commands_that_count(const GroupPlan& plan, const Variant& variant) {
  std::vector commands{&variant.run};
  for (const std::optional<Command>* other :
       {&plan.setup, &variant.service, &variant.prepare, &variant.verify, &variant.conclude}) {
    if (other->has_value()) commands.push_back(&**other);
  }
  return commands;
}

inline Surroundings surroundings_of(const GroupPlan& plan, const Variant& variant) {
  Surroundings surroundings{variant.slot, variant.ignored, &variant.run};
  for (const Command* command : commands_that_count(plan, variant)) surroundings.texts += command->text() + '\n';
  return surroundings;
}

}  // namespace furlong
