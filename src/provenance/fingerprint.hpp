#pragma once

#include <cstdint>

#include "base/keys.hpp"

namespace furlong {

/// A thing that a run depends on. fingerprint.cpp has the table that says what each is.
enum class Part : std::uint8_t {
  command,
  environment,
  folder,
  shell,
  wrapper,
  hook,  ///< One for each hook.
  image,
  program,
  script,
  service_image,
  service_program,
  service_script,
  revision,
  axis_file,  ///< One for each axis of files.
  dependencies,
  ignored_exit_status,
  input,
  output_of_warm_up,
  measure,
  build_outcome,
  build,
};

/// What a run depends on. A stored run is current while the plan gives its cell the same one.
struct Fingerprint {
  /// The part `build` starts with it after `diff --incremental`.
  static inline const std::string mark_of_incremental = "incremental ";

  Keys parts;            ///< A digest for each thing that can change, by a name that is stored and shown.
  bool is_whole = true;  ///< Or else a wrapper could not be entered, and the parts that lie behind it are missing.

  /// `owner` is the name of the hook or axis, for the parts that have one.
  void set(Part part, std::string value, const std::string& owner = {});
  [[nodiscard]] bool has(Part part) const;
  /// Empty if it has no such part.
  [[nodiscard]] std::string get(Part part) const;

  [[nodiscard]] std::string digest() const;
  [[nodiscard]] bool is_of_incremental_build() const { return get(Part::build).starts_with(mark_of_incremental); }
  /// Whether the other is this one with the parts that lie behind a wrapper.
  [[nodiscard]] bool is_part_of(const Fingerprint& other) const;
  /// The parts that say how the program is run, whichever revision it is of.
  [[nodiscard]] Fingerprint of_settings(bool with_script) const;
  /// The parts that no build can change.
  [[nodiscard]] Fingerprint before_build() const;
  /// Why no run with the older one can be declared to have this one, or nothing.
  [[nodiscard]] std::string why_not_keep(const Fingerprint& older) const;
  /// The parts that surround a command: its environment, folder, shell, wrapper and hooks.
  [[nodiscard]] Keys surroundings() const;
  /// The digests of the files that its axes name, whatever the axes are called.
  [[nodiscard]] Strings axis_files() const;
  /// And in nothing that the campaign's file says.
  [[nodiscard]] bool differs_only_in_files_from(const Fingerprint& older) const;
  /// "the command and the program changed"
  [[nodiscard]] std::string difference_from(const Keys& older_parts) const;
};

}  // namespace furlong
