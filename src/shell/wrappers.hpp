#pragma once

#include <span>

#include "shell/template.hpp"

namespace furlong {

inline const Strings named_wrappers{"toolbox", "podman", "docker", "apptainer", "ssh"};

/// A container or a host that a command is started in.
struct Wrapper {
  std::string program;  ///< One of `named_wrappers`.
  Template target{};    ///< Its container, image or host.
  Template options{};
  Template prefix{};  ///< Before its program, such as `sudo`.

  /// What starts a command behind it, with stdin passed on.
  [[nodiscard]] Strings words() const;
  /// "podman box"
  [[nodiscard]] std::string label() const { return program + ' ' + target.text(); }
  [[nodiscard]] bool is_host() const { return program == "ssh"; }
  /// The program that knows its container.
  [[nodiscard]] std::string engine() const { return program == "docker" ? "docker" : "podman"; }
};

/// The outermost comes first.
using Wrappers = std::vector<Wrapper>;

/// What starts these words behind all the wrappers. An inner client starts in `folder`, if its place has that.
Strings words_behind(std::span<const Wrapper> wrappers, Strings words, const std::string& folder = {});
/// "podman box on ssh alpha"
std::string label_of(std::span<const Wrapper> wrappers);
/// Those that lead to the machine, without the containers on it.
Wrappers way_to_machine(Wrappers wrappers);

/// The words of a resolved template.
Strings words_of(const Template& text);

}  // namespace furlong
