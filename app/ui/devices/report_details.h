#pragma once

#include "bench/report.h"

namespace mscope {

/// Every row of a benchmark, with its times scaled to a picture of `size`.
void draw_result_table(const BenchReport& report, Size size);
void draw_hardware_tables(const BenchReport& report);

}  // namespace mscope
