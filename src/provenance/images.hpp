#pragma once

#include "shell/command.hpp"

namespace furlong {

// Images of containers that a command starts by itself, and those of apptainer, which are files or folders. Each is
// known by a name such as "podman image alpine".

bool starts_container(const Strings& words);
/// Those that the words of a simple command could name. What is only the value of an option has no identity.
Strings images_in(const Strings& words, const Path& folder);
std::string image_at(const Path& path);
/// Whether its image cannot be looked up here by a name, so that only `Inside::image` tells it.
bool has_distant_image(const Command& command);
/// That of a named wrapper's container. Empty for other commands.
std::string container_of(const Command& command);
bool is_on_disk(const std::string& name);
/// With the path in it, if it has one, changed thus.
std::string with_path(const std::string& name, const std::function<std::string(const std::string&)>& change);
/// Changes when the image does. Empty if there is none.
std::string image_identity(const std::string& name);

}  // namespace furlong
