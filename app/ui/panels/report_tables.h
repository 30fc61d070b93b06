#pragma once

#include "bench/report.h"

namespace mscope {

/// For each scene, each device's best checked row.
void draw_speed_bars(const BenchReport& report);
void draw_result_table(const BenchReport& report);
void draw_hardware_tables(const BenchReport& report);

}  // namespace mscope
