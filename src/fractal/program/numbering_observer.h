#pragma once

#include "fractal/program/observers.h"

namespace mscope::typed {

/// Fills the channel `colour_numbers` by Fractint's rules.
class NumberingObserver final : public Observer {
 public:
  NumberingObserver(const Numbering& numbering, Slots& slots);

  void start(Code& code, const Number& z) override;
  void see_steps(Code& code, const Real& steps, const Number& z) override;
  void finish(Code& code, Outcome& outcome) override;

 private:
  /// A value that is gathered along the orbit. Fractint leaves out the step that fails the test,
  /// which is known only afterwards, so the value from before the latest step is kept too.
  struct Gathered {
    int latest, before;

    void set(Code& code, const Real& value) const;
    Real get(Code& code, const Real& ended) const;
  };

  Real count_after(const Real& steps) const;
  Real has_passed_bailout(Code& code) const;
  void look_for_cycle(Code& code, const Real& steps, const Number& z) const;

  Real angle_number(const Number& z) const;
  Real fmod_number(Code& code, const Real& ended) const;
  Real inside_number(Code& code, const Real& ended) const;
  Real outside_number(Code& code, const Real& converged) const;
  Real with_distance(Code& code, const Real& ended, const Real& inside, const Real& other) const;

  Numbering rules_;
  int steps_, least_size_, step_of_least_, period_;
  NumberSlot z_, saved_, derivative_;
  Gathered path_, near_size_, crossing_;
};

}  // namespace mscope::typed
