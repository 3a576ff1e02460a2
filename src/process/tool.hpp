#pragma once

#include "base/files.hpp"
#include "base/keys.hpp"

namespace furlong {

/// A call of a program that furlong itself needs, such as git or squeue. Unlike a measured command it keeps the
/// terminal, so that it can ask for a passphrase.
struct ToolCall {
  Strings arguments;
  Path folder = ".";
  Keys variables{};
  std::string input{};
  std::optional<double> timeout{};
  int tolerated_interrupts = 0;
  Strings unset{};
};

struct ToolAnswer {
  int status = 0;  ///< As a shell gives it: 128 + N after signal N.
  std::string output{};
  std::string errors{};

  explicit operator bool() const { return status == 0; }
  /// The output without its closing newline.
  [[nodiscard]] std::string line() const { return output.substr(0, output.size() - (output.ends_with('\n') ? 1 : 0)); }
  /// What it said on stderr, or else its status.
  [[nodiscard]] std::string complaint() const;
};

/// Fails if the program is missing, and throws Interrupted after a signal.
ToolAnswer run_tool(const ToolCall& call);

}  // namespace furlong
