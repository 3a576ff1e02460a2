#pragma once

#include "extract/reader_config.hpp"
#include "model/run.hpp"
#include "model/run_settings.hpp"
#include "provenance/observer.hpp"

namespace furlong {

/// One cell, ready to run. Only `{out}` and `{round}` are left in its commands.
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
  Keys reader_placeholders;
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
  ProjectFolders project{};
};

}  // namespace furlong
