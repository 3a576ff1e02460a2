#pragma once

#include "model/run_json.hpp"

namespace furlong {

/// Does for a run outside the database what the `schema_steps` do for those in it. Jobs of an older furlong may go on
/// writing such runs after the database was migrated, so each is converted when it is read.
void migrate_record(Json& run);

}  // namespace furlong
