#pragma once

#include "campaign/campaign.hpp"
#include "executor/progress.hpp"

namespace furlong {

/// What is asked of the base or of the head.
struct SideRequest {
  std::optional<std::string> ref{};        ///< Exactly this commit.
  std::optional<std::string> typed_ref{};  ///< As on the command line. Stored runs must then be of it.
  bool use_stored_runs = false;
  Path finished_build{};  ///< Empty to build it.
};

/// What `diff` is asked to compare.
struct SidesRequest {
  SideRequest base;  ///< Without a ref, the merge base with `base_branch`.
  SideRequest head;  ///< Without a ref, `pull_request`, or else the working tree.
  std::optional<std::string> base_branch;
  std::optional<int> pull_request;
  std::string remote;  ///< Empty for the usual one.
  std::string build_args;
  std::string head_build_args;  ///< Added to `build_args`.
  Strings variants;             ///< Each as NAME:K=V,...:ARGS.
  bool skips_builds = false;
  bool is_incremental = false;
  /// What untracked files count as, if they are all that is uncommitted on the default branch.
  enum class Untracked : std::uint8_t { unknown, no_change, the_change };
  Untracked untracked = Untracked::unknown;
};

/// The campaign's file, as the base has it.
struct BaseCampaign {
  std::optional<std::string> text{};
  bool is_absent = false;
  bool is_added = false;  ///< The head has committed it.
};

/// The revisions that `diff` compares.
struct Sides {
  std::vector<AxisValue> values;           ///< `base`, `head`, then the variants.
  std::string note;                        ///< Which commits they are.
  bool use_stored_runs = false;            ///< For one of them or both.
  bool same = false;                       ///< Nothing tells them apart.
  std::vector<AcceptRule> accept_rules{};  ///< From the trailers of the commits that only the head has.
  BaseCampaign base_campaign{};
  /// The untracked files of unknown effect, if the base would be the head's parent but for them.
  Strings untracked_alone{};
};

Sides sides_of(const SidesRequest& request, const CampaignText& text, const Path& results, Progress& progress);

}  // namespace furlong
