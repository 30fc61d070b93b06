#pragma once

#include "io/fractint/formula_entry.h"
#include "io/fractint/par_frame.h"

namespace mscope {

/// One of the types that Fractint has built in, written in its language of formulas.
struct BuiltInType {
  /// What the pixel stands for. Each gives z and c their first values.
  enum class Start {
    julia,       ///< z, and c is p1.
    mandelbrot,  ///< c, and z is `first_z` plus p1.
    /// The same, but under bof60 and bof61 the orbit starts a step earlier, at p1.
    critical,
    own,  ///< The type's own statements say.
  };

  const char* name;
  Start start;
  const char* loop;  ///< built_in_types.cpp lists the {marks} that it may have.
  const char* corners = "-2/2/-1.5/1.5";
  const char* params = "0/0";
  int bailout = 4;
  /// What Fractint assumes, where some function makes that untrue. It does not with `unless`.
  const char* symmetry = "";
  const char* unless = "";
  const char* setup = "";  ///< More statements for the start.
  const char* first_z = "c";
  bool has_own_test = false;    ///< It takes no notice of `bailoutest=`.
  bool numbers_itself = false;  ///< It leaves its colour's number in z.
};

/// Null for type=formula. Throws InputError for a type that we lack.
const BuiltInType* find_type(const ParWords& words);

/// The square of the escape radius. `type` may be null.
double bailout_of(const BuiltInType* type, const ParWords& words);

/// What Fractint adds to the number of steps, to make its count. `type` may be null.
int count_shift_of(const BuiltInType* type, const ParWords& words);

/// The most steps that Fractint makes. `type` may be null.
int64_t steps_of(const BuiltInType* type, const ParWords& words);

/// Throws InputError.
FormulaEntry entry_of(const BuiltInType& type, const ParWords& words, const ParFrame& frame);

/// "(re,im)", as the language writes a number.
std::string literal_of(std::complex<double> value);

}  // namespace mscope
