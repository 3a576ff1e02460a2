#pragma once

#include "cli/campaign_flags.hpp"

namespace furlong {

// What `diff` and `bisect` have in common.

/// With `campaign_options` and `run_options`: the flags that stand in for a campaign file, and the build's arguments.
Options revision_options();

/// Given `--run` and no file, none is read, and the benchmark is named after the command.
CampaignText revision_campaign(const Arguments& arguments, const std::string& file, const std::string& command);
/// With what `revision_options` replace.
Overrides revision_overrides(const Arguments& arguments);
void warn_of_unused_build_args(const Campaign& campaign, const std::vector<AxisValue>& sides);

}  // namespace furlong
