#pragma once

#include <string>

#include "fractal/view.h"

namespace mscope {

/// 2 / radius, as other deep zoomers define it: "1.6", "2,500", "3.2e45".
std::string zoom_text(const View& view);
/// "−0.8 + 0.156i", with that many significant digits in each part.
std::string complex_text(const Decimal& re, const Decimal& im, int64_t digits);
/// "0.42 ms", "16 ms", "2.5 s", "4 min", "1.5 h".
std::string time_text(double milliseconds);
/// "1,250,000".
std::string count_text(int64_t count);

/// With a capital, and with a full stop unless it has an end.
std::string as_sentence(std::string words);

/// "off", or "3x3".
std::string samples_text(int supersample);

/// "1,000 iterations".
std::string limit_text(const View& view);

}  // namespace mscope
