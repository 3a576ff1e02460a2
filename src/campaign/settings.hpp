#pragma once

#include "campaign/campaign.hpp"

namespace furlong {

// The parts of reading a campaign that load.cpp leaves to other files.

/// Mappings merge by key, and other settings are replaced.
Node merged(Node settings, const Node& own);
/// The setting, unless it is absent or was taken back with an empty value.
const Node* given(const Node& settings, std::string_view name);

Commands parse_commands(const Node& settings, const Path& folder);
void parse_slurm(Benchmark& benchmark, const Node& node);

/// Refuses a name for an axis or variable that placeholders could not use, or that is taken.
void check_new_name(const std::string& name, const Place& place);

/// Refuses unknown placeholders, conditions on unknown axes and variables from flags that nothing uses, and warns of
/// what is allowed and probably a slip. `used_variables` are those that are declared or that axes used.
void check_campaign(Campaign& campaign, const Keys& variables_from_flags, Strings used_variables);

}  // namespace furlong
