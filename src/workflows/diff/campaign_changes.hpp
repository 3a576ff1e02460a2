#pragma once

#include "workflows/diff/sides.hpp"

namespace furlong {

/// How today's campaign, which measures both sides, differs from the base's.
Campaign::AgainstBase against_base(const CampaignText& text, const Overrides& overrides, const Campaign& campaign,
                                   const BaseCampaign& base);

}  // namespace furlong
