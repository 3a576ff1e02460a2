#pragma once

#include "extract/values/column_role.hpp"

namespace furlong {

using RoleListener = std::function<void(const std::string& name, const Classification&)>;

/// Gives every field of one table its role, and spells keys and metrics as the settings do. `listener` may be empty.
/// Returns the decimal sign for the table's numbers: the given one, or else the one that its metrics show.
Decimal assign_roles(std::vector<Row>& rows, const Reader& reader, const Metrics& metrics, Decimal decimal,
                     const RoleListener& listener);

/// The entry under `metrics` that names the field, unless that metric is computed from others. Otherwise null.
const Metric* declared_metric(const Metrics& metrics, const Field& field);

Quantity quantity_of(const Field& field, Decimal decimal);

}  // namespace furlong
