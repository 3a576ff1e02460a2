#pragma once

#include "model/campaign_progress.hpp"
#include "model/selection.hpp"
#include "stats/comparison_count.hpp"
#include "store/store.hpp"

namespace furlong {

// How stored results stand, worked out one group at a time and without the campaign's file.

CampaignProgress progress_of(const Store& store, const Selection& selection);

}  // namespace furlong
