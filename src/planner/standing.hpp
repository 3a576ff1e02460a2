#pragma once

#include "model/campaign_standing.hpp"
#include "model/selection.hpp"
#include "stats/comparison_count.hpp"
#include "store/store.hpp"

namespace furlong {

// How stored results stand, worked out one group at a time and without the campaign's file.

ComparisonCount count_comparisons(const Store& store);

CampaignStanding standing_of(const Store& store, const Selection& selection);

}  // namespace furlong
