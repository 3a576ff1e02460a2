#pragma once

// The flags of the commands that plan or run a campaign.

#include "cli/results_flags.hpp"

namespace furlong {

/// With `selection_options`, for the commands that take FILE.
Options campaign_options();

/// The flags that replace settings of a campaign.
Overrides overrides_of(const Arguments& arguments);
/// Loads FILE and checks it, with warnings on stderr. It writes nothing.
std::unique_ptr<Plan> load_plan(const Arguments& arguments);
/// The `-o DIR`, or the folder beside the campaign file.
Path results_of(const CampaignText& text, const Arguments& arguments);
/// Checks the campaign, with warnings on stderr.
Campaign campaign_of(const CampaignText& text, const Overrides& overrides, const Path& results);
Options fill_option();
/// `--on` and `--detach`.
Options cluster_options();
void tell_detached(const Path& results, const std::string& command);
/// `--retry-failed`, `--fresh`, `--rebuild` and `--jobs`.
Options run_options();
RunOptions run_options_of(const Arguments& arguments);

// What `diff` and `bisect` have in common.

/// With `campaign_options` and `run_options`: the flags that stand in for a campaign file, and the build's arguments.
Options revision_options();

/// Given `--run` and no file, none is read, and the benchmark is named after the command.
CampaignText revision_campaign(const Arguments& arguments, const std::string& file, const std::string& command);
/// With what `revision_options` replace.
Overrides revision_overrides(const Arguments& arguments);

}  // namespace furlong
