#include "fractal/program/bound_formula.h"

#include "fractal/deep/deep_program.h"
#include "fractal/program/program_writer.h"

namespace mscope::typed {

std::shared_ptr<const BoundFormula> BoundFormula::of(Recurrence recurrence) {
  constexpr size_t most_kept = 8;
  static std::mutex mutex;
  static std::list<std::shared_ptr<const BoundFormula>> recent;
  const std::lock_guard lock(mutex);
  const auto known = std::ranges::find(recent, recurrence, &BoundFormula::recurrence);
  if (known != recent.end()) {
    recent.splice(recent.begin(), recent, known);
  } else {
    recent.push_front(std::make_shared<const BoundFormula>(std::move(recurrence)));
    if (recent.size() > most_kept) recent.pop_back();
  }
  return recent.front();
}

const ReferenceLayout& BoundFormula::layout() const {
  const std::lock_guard lock(mutex_);
  if (!layout_) layout_.emplace(recurrence);
  return *layout_;
}

const PixelProgram& BoundFormula::program(const ProgramKind& kind) const {
  const std::lock_guard lock(mutex_);
  const auto known = std::ranges::find(programs_, kind, &PixelProgram::kind);
  if (known != programs_.end()) return *known;
  if (kind.perturbed) return programs_.emplace_back(deep_program(layout(), kind));
  const Derived* const derived = kind.traces.distance ? &layout().derived : nullptr;
  return programs_.emplace_back(ProgramWriter(recurrence, derived, kind).direct_program());
}

}  // namespace mscope::typed
