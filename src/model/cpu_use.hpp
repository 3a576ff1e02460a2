#pragma once

#include "model/run.hpp"

namespace furlong {

enum class CpuUse : std::uint8_t { unknown, mostly_waits, one_core, several_cores };

/// By its CPU time against its wall time.
CpuUse cpu_use_of(const Run& run);

}  // namespace furlong
