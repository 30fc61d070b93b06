#pragma once

#include "fractal/program/number.h"

namespace mscope::typed {

/// Where a pixel keeps a Number.
struct NumberSlot {
  int re = -1, im = -1, exponent = -1;

  /// It must be read as it was set.
  Number narrow(Code& code) const { return {code.state(re), code.state(im)}; }
  Number wide(Code& code) const { return {code.state(re), code.state(im), code.state(exponent)}; }
  Number read(Code& code, bool is_wide) const { return is_wide ? wide(code) : narrow(code); }

  void set(Code& code, const Number& value) const {
    code.set(re, value.re);
    code.set(im, value.im);
    if (value.exponent) code.set(exponent, *value.exponent);
  }
  void set_wide(Code& code, const Number& value) const {
    set(code, value.exponent && value.products == 0 ? value : value.widened());
  }
};

/// Hands out the slots of a pixel's state. Each is 0 before `start`.
struct Slots {
  int count;

  int real() { return count++; }
  NumberSlot number() { return {count++, count++, count++}; }
};

}  // namespace mscope::typed
