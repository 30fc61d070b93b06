// A deep pixel carries three things for each variable: its difference from the reference, the
// tangent that says how far the next pixel is, and an error. Each move adds its own rounding to the
// error, and carries the old error forward as it does the tangent. A pixel is lost when its error
// shows and is also more than a sixteenth of a pixel's worth.

#include "fractal/deep/deep_program.h"

#include "fractal/deep/differences.h"

namespace mscope::typed {

namespace {

using Layout = ReferenceLayout;

enum Move {
  direct,    ///< A step of the formula itself, once the pixel is far from its neighbours.
  quick,     ///< A perturbed step in narrow numbers.
  widen,     ///< From a quick step to the wide moves.
  route,     ///< Rebases if that helps, and chooses among the next three.
  skip,      ///< Many steps at once, while they are linear.
  careful,   ///< A perturbed step in wide numbers, which keeps its precision at a critical point.
  narrow,    ///< From the wide moves to a quick step.
  hand_off,  ///< From a quick step to the direct ones.
};
static_assert(quick == PixelProgram::last_repeated_move);

constexpr double largest_quick_difference = 0x1p20;

/// The differences, the errors, and then the tangents.
using State = std::vector<Numbers>;
constexpr size_t differences = 0, errors = 1, first_tangent = 2;

class DeepWriter {
 public:
  DeepWriter(const Layout& layout, const ProgramKind& kind)
      : layout_(layout), writer_(layout.derived, &layout.derived, kind) {
    Slots& slots = writer_.slots;
    narrow_ = {writer_.values, writer_.values};
    for (NumberSlot& slot : narrow_[errors]) slot = slots.number();
    narrow_.insert(narrow_.end(), writer_.tangents.begin(), writer_.tangents.end());
    // A fixed variable is kept both ways, since its narrow difference may underflow.
    wide_ = narrow_;
    for (auto& list : wide_) {
      for (size_t k = 0; k < list.size(); ++k) list[k] = is_fixed(k) ? slots.number() : list[k];
    }
  }

  PixelProgram program() {
    const auto written = [&](void (DeepWriter::*write)(Code&)) {
      Code code;
      (this->*write)(code);
      return code.finish();
    };
    std::vector<Routine> moves;
    for (const auto write :
         {&DeepWriter::write_quick, &DeepWriter::write_widen, &DeepWriter::write_route,
          &DeepWriter::write_skip, &DeepWriter::write_careful, &DeepWriter::write_narrow,
          &DeepWriter::write_hand_off}) {
      moves.push_back(written(write));
    }
    return writer_.complete(written(&DeepWriter::write_start), std::move(moves));
  }

 private:
  const std::vector<Recurrence::Variable>& variables() const { return layout_.derived.variables; }
  bool is_fixed(size_t k) const { return variables()[k].is_fixed(); }
  double rounding() const { return std::ldexp(1.0, 1 - writer_.kind.bits()); }
  /// An error of this size. Its direction is arbitrary, as that of rounding is.
  static Number noise(const Number& size) { return size.with(size.re, size.re * 0.7); }

  State read(Code& code, bool wide) const {
    State state;
    for (const auto& list : wide ? wide_ : narrow_) state.push_back(read_all(code, list, wide));
    return state;
  }

  /// Stores the variables that change.
  void store(Code& code, const State& state, bool wide) const {
    for (size_t list = 0; list < state.size(); ++list) {
      for (size_t k = 0; k < variables().size(); ++k) {
        if (is_fixed(k)) continue;
        wide ? wide_[list][k].set_wide(code, state[list][k])
             : narrow_[list][k].set(code, state[list][k].narrowed());
      }
    }
  }

  template <class Counts>
  static Number largest(const Numbers& numbers, const Counts& counts) {
    Number size;
    for (size_t k = 0; k < numbers.size(); ++k) {
      if (counts(k)) size = larger_size(size, size_of(numbers[k]));
    }
    return size;
  }
  Number active_size(const Numbers& numbers) const {
    return largest(numbers, [&](size_t k) { return layout_.active[k]; });
  }
  Number spacing(const State& state) const {
    const Number across = active_size(state[first_tangent]);
    return state.size() > first_tangent + 1 ? larger_size(across, active_size(state.back()))
                                            : across;
  }
  Real is_within(const State& state, const Row& row, int limit, int fixed_limit) const {
    const auto size = [&](bool fixed) {
      return largest(state[differences], [&](size_t k) { return is_fixed(k) == fixed; });
    };
    return is_smaller(size(false), row.size(limit)) * is_smaller(size(true), row.size(fixed_limit));
  }

  /// The state after a step, but for its new differences and their rounding.
  State carried_forward(const State& state, const Differences& step) const {
    State next = writer_.next_tangents(step.wholes(), {state.begin() + errors, state.end()});
    next.insert(next.begin(), state[differences]);
    return next;
  }

  Number size_of_next(const Differences& step) const {
    Numbers wholes;
    for (const auto& variable : variables()) wholes.push_back(step[variable.next].whole);
    return active_size(wholes);
  }

  /// Counts the step, and returns the pixel's fate, or else `move`.
  Real fate_or(const Real& move, Code& code, const State& before, const State& after,
               const Differences& step) {
    const Real goes_on =
        writer_.conclude_step(code, step.wholes(), {before.begin() + first_tangent, before.end()});
    const Number error = active_size(after[errors]);
    const Number difference = active_size(after[differences]);
    const Real shows =
        either(is_smaller(difference, error * 128), is_smaller(size_of_next(step), error * 128));
    // A difference also fails where the reference has overflowed, or sits on a pole.
    const Real is_lost = either(shows * is_smaller(spacing(after), error * 16),
                                goes_on * (1 - is_finite(difference)));
    return select(is_lost * code.argument(checks_argument), fate_lost,
                  select(goes_on, move, fate_ended));
  }

  /// Moves to the target row where the pixel is nearer to that, which is Zhuoran's rebasing.
  /// Returns the row that the pixel is then at.
  Real rebase(State& state, const Row& row, bool wide, const Real& must) const {
    Numbers shifted = state[differences];
    for (size_t k = 0; k < shifted.size(); ++k) {
      if (!is_fixed(k))
        shifted[k] =
            shifted[k] + (wide ? row.wide(Layout::shift(k)) : row.narrow(Layout::shift(k)));
    }
    const Real moves =
        either(must, is_smaller(active_size(shifted), active_size(state[differences])));
    for (size_t k = 0; k < shifted.size(); ++k) {
      state[differences][k] = select(moves, shifted[k], state[differences][k]);
      state[errors][k] =
          state[errors][k] + select(must, noise(size_of(shifted[k]) * rounding()), Number());
    }
    return select(moves, row.real(Layout::target), row.index);
  }

  Real can_be_quick(const State& state, const Row& row) const {
    const Real size = active_size(state[differences]).narrowed().re;
    return (size > row.real(Layout::quick_from)) * (size < largest_quick_difference);
  }

  /// A node's difference and its rounding, by whichever of its two forms rounds less.
  std::pair<Number, Number> best_difference(const Differences& step, const Row& row, int id,
                                            std::span<const Slope> slopes, const Numbers& of_leaves,
                                            const Number& size) const {
    const Differences::Perturbed& node = step[id];
    Number linear;
    Number terms = larger_size(size_of(node.remainder), row.size(Layout::bend) * size * size);
    for (size_t k = 0; k < slopes.size(); ++k) {
      const Number term = moved_by(slopes[k], step.references(), of_leaves[k]);
      terms = larger_size(terms, size_of(term));
      linear = linear + term;
    }
    const Number plain_terms = larger_size(
        larger_size(size_of(node.difference), row.size(Layout::gain) * size), node.jump);
    const Number split = linear + node.remainder;
    const Real splits = (1 - node.is_rough) * is_finite(split) * is_smaller(terms, plain_terms);
    return {select(splits, split, node.difference),
            noise(select(splits, terms, plain_terms) * rounding())};
  }

  void write_start(Code& code) {
    const Number point = ProgramWriter::point(code);
    const Numbers offset{Number(point.re, point.im, code.argument(exponent_argument)).widened()};
    const Row row{code, start_table, 0};
    const Differences start(writer_, layout_, row, offset);
    State state(first_tangent);
    for (size_t k = 0; k < variables().size(); ++k) {
      const int id = variables()[k].start;
      const bool varies = layout_.derived.graph[id].varies != Varies::never;
      const auto [difference, error] =
          varies ? best_difference(start, row, id, {&layout_.derived.by_pixel[k], 1}, offset,
                                   size_of(offset[0]))
                 : std::pair<Number, Number>();
      state[differences].push_back(difference);
      state[errors].push_back(error);
    }
    for (const Numbers& tangent : writer_.first_tangents(code, start.wholes()))
      state.push_back(tangent);
    for (size_t list = 0; list < state.size(); ++list) {
      for (size_t k = 0; k < variables().size(); ++k) {
        narrow_[list][k].set(code, state[list][k].narrowed());
        wide_[list][k].set_wide(code, state[list][k]);
      }
    }
    writer_.note_start(code, start[variables().front().start].whole);
    code.set(next_slot, route);
  }

  void write_quick(Code& code) {
    const State state = read(code, false);
    const Row row{code, step_table, code.state(row_)};
    const Differences step(writer_, layout_, row, state[differences]);
    State next = carried_forward(state, step);
    const Real terms = row.real(Layout::gain) * active_size(state[differences]).re;
    const double underflow = writer_.kind.doubles ? 0x1p-1000 : 0x1p-120;
    for (size_t k = 0; k < variables().size(); ++k) {
      if (is_fixed(k)) continue;
      const Differences::Perturbed& node = step[variables()[k].next];
      next[differences][k] = node.difference;
      next[errors][k] =
          next[errors][k] +
          noise((terms + size_of(node.difference).re + node.jump) * rounding() + underflow);
    }
    const Real new_row = rebase(next, {code, step_table, row.index + 1}, false, 0);
    store(code, next, false);
    code.set(row_, new_row);

    // Direct steps take over when their rounding is far below a pixel's worth, even after a pass
    // by a critical point that is as close as the difference is small.
    const Real size = active_size(next[differences]).re;
    const Real apart = spacing(next).re;
    const Real hands_off =
        (size > 0x1p-7) * (active_size(next[errors]).re * 16 <= apart) *
        (apart * smaller(size, 1) > larger(size_of_next(step).re, 1) * (rounding() * 0x1p11));
    const Real move =
        select(hands_off, hand_off,
               select(can_be_quick(next, {code, step_table, new_row}), Real(quick), Real(widen)));
    code.set(next_slot, fate_or(move, code, state, next, step));
  }

  void write_widen(Code& code) {
    store(code, read(code, false), true);
    code.set(next_slot, route);
  }

  void write_narrow(Code& code) {
    store(code, read(code, true), false);
    code.set(next_slot, quick);
  }

  void write_hand_off(Code& code) {
    const Row row{code, step_table, code.state(row_)};
    for (size_t k = 0; k < variables().size(); ++k) {
      const NumberSlot& slot = writer_.values[k];
      slot.set(code,
               slot.narrow(code) + row.narrow(layout_.entry(step_table, variables()[k].value)));
    }
    code.set(next_slot, direct);
  }

  void write_route(Code& code) {
    State state = read(code, true);
    const Row before{code, step_table, code.state(row_)};
    const Row row{code, step_table, rebase(state, before, true, before.real(Layout::is_last))};
    store(code, state, true);
    code.set(row_, row.index);
    Traces traces = writer_.kind.traces;
    traces.period = false;  // It only counts the steps.
    code.set(skip_, row.real(traces.observe_steps() ? Layout::single_skip : Layout::longest_skip));
    code.set(next_slot,
             select(is_within(state, row, Layout::skip_limit, Layout::fixed_skip_limit), skip,
                    select(can_be_quick(state, row), Real(narrow), Real(careful))));
  }

  void write_skip(Code& code) {
    const State state = read(code, true);
    const Real first = code.state(skip_);
    Real found = 0;
    Real index = first;
    for (int k = Layout::skips_at_once - 1; k >= 0; --k) {
      const Real fits =
          is_within(state, {code, skip_table, first + k}, Layout::limit, Layout::fixed_limit);
      index = select(fits, first + k, index);
      found = either(fits, found);
    }
    const Row row{code, skip_table, index};
    const Values slope = [&](int entry) { return row.wide(entry); };
    State next = state;
    for (size_t k = 0; k < variables().size(); ++k) {
      if (is_fixed(k)) continue;
      std::vector<Slope> slopes;
      Number terms;
      for (size_t by = 0; by < variables().size(); ++by) {
        const int entry = layout_.skip_slope(k, by);
        slopes.push_back({entry, layout_.derived.has_conformal_step ? -1 : entry + 1});
        const Number& change = state[differences][by];
        terms = larger_size(terms, size_of(moved_by(slopes.back(), slope, change)));
        if (slopes.back().along_im >= 0)
          terms = larger_size(terms, size_of(slope(entry) * change.with(change.re, 0)));
      }
      for (size_t list = 0; list < state.size(); ++list)
        next[list][k] = moved_by(slopes, slope, state[list]);
      next[errors][k] = next[errors][k] + noise(terms * rounding());
    }
    store(code, next, true);
    code.set(row_, code.state(row_) + row.real(Layout::length));
    writer_.note_steps(code, row.real(Layout::length), row.narrow(Layout::last_z));
    for (size_t k = 0; k < layout_.bailouts.size(); ++k)
      writer_.smoothing.see(code, k, row.real(Layout::quantity(k)));
    // If none fits, the pixel stays as it was, and tries the shorter ones.
    code.keep_state_unless(found);
    code.set(skip_, first + Layout::skips_at_once);
    code.set(next_slot, select(found, Real(route), Real(skip)));
  }

  void write_careful(Code& code) {
    const State state = read(code, true);
    const Row row{code, step_table, code.state(row_)};
    const Differences step(writer_, layout_, row, state[differences]);
    State next = carried_forward(state, step);
    const Number size = active_size(state[differences]);
    Numbers moving;
    for (size_t k = 0; k < variables().size(); ++k) {
      if (is_fixed(k)) continue;
      const auto [difference, error] = best_difference(
          step, row, variables()[k].next, layout_.derived.jacobian[k], state[differences], size);
      next[differences][k] = difference;
      next[errors][k] = next[errors][k] + error;
      moving.push_back(difference.widened());
    }
    store(code, next, true);
    code.set(row_, row.index + 1);
    const Real fate = fate_or(route, code, state, next, step);
    const Real repeats = writer_.cycles.repeats(code, moving, row.index + 1);
    code.set(next_slot, select(repeats * (fate >= 0), fate_inside, fate));
  }

  const Layout& layout_;
  ProgramWriter writer_;
  const int row_ = writer_.slots.real();
  const int skip_ = writer_.slots.real();
  std::vector<std::vector<NumberSlot>> narrow_, wide_;  // In the order of a State.
};

}  // namespace

PixelProgram deep_program(const ReferenceLayout& layout, const ProgramKind& kind) {
  return DeepWriter(layout, kind).program();
}

}  // namespace mscope::typed
