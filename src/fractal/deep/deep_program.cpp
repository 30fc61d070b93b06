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
  direct,  ///< A step of the formula itself, once the pixel is far from its neighbours.
  quick,   ///< A perturbed step in narrow numbers.
  split,   ///< The same with the first order apart, which keeps its precision by a critical point.
  hand_off,  ///< From those two to the direct steps.
  widen,     ///< From those two to the wide moves.
  route,     ///< Rebases if that helps, and chooses among the next three.
  skip,      ///< Many steps at once, while they are linear.
  careful,   ///< A split step in wide numbers.
  narrow,    ///< From the wide moves to the narrow steps.
};
static_assert(split == PixelProgram::last_repeated_move);

constexpr double largest_quick_difference = 0x1p20;
/// An error shows when it is more than 1 / visible of the value. A steep step can make much of less
/// than the eye would see.
constexpr double visible = 1024;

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
    std::vector<Routine> moves;
    for (int move = direct; move <= narrow; ++move) {
      Code code;
      write(static_cast<Move>(move), code);
      moves.push_back(code.finish());
    }
    Code start;
    write_start(start);
    return writer_.complete(start.finish(), std::move(moves));
  }

 private:
  void write(Move move, Code& code) {
    if (move == direct) write_direct(code);
    if (move == quick || move == split) write_narrow_step(code, move);
    if (move == hand_off) write_hand_off(code);
    if (move == route) write_route(code);
    if (move == skip) write_skip(code);
    if (move == careful) write_careful(code);
    if (move == widen || move == narrow) {
      const State state = read(code, move == narrow);
      store(code, state, move == widen);
      code.set(next_slot, move == widen ? Real(route)
                                        : narrow_step_or(careful, state,
                                                         {code, step_table, code.state(row_)}));
    }
  }

  const std::vector<Recurrence::Variable>& variables() const { return layout_.derived.variables; }
  bool is_fixed(size_t k) const { return variables()[k].is_fixed(); }
  double rounding() const { return std::ldexp(1.0, 1 - writer_.kind.bits()); }
  /// The rounding of terms of this size. Its direction is arbitrary, as that of real rounding is.
  Number noise(const Number& terms) const {
    return terms.with(terms.re * rounding(), terms.re * (0.7 * rounding()));
  }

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
  State carried_forward(const State& state, const Values& value) const {
    State next = writer_.next_tangents(value, {state.begin() + errors, state.end()});
    next.insert(next.begin(), state[differences]);
    return next;
  }

  Number size_of_next(const Differences& step) const {
    Numbers wholes;
    for (const auto& variable : variables()) wholes.push_back(step[variable.next].whole);
    return active_size(wholes);
  }

  /// Where the active variables of all pixels meet, the fixed ones still keep them apart.
  Real is_astray(const State& state) const {
    const Number of_fixed = largest(state[first_tangent], [&](size_t k) { return is_fixed(k); });
    return is_smaller(larger_size(spacing(state), of_fixed), active_size(state[errors]) * 16);
  }
  /// Whether the rounding of a jump has wiped out most of the difference that there was before.
  Real is_swamped(const State& before, const State& after) const {
    return is_smaller(active_size(before[differences]), active_size(after[errors]) * 0x1p12);
  }

  /// Counts the step, and returns the pixel's fate, or else `move`.
  Real fate_or(const Real& move, Code& code, const State& before, const State& after,
               const Differences& step) {
    const Real goes_on =
        writer_.conclude_step(code, step.wholes(), {before.begin() + first_tangent, before.end()});
    const Number error = active_size(after[errors]);
    const Number difference = active_size(after[differences]);
    const Real shows =
        either(is_swamped(before, after), either(is_smaller(difference, error * visible),
                                                 is_smaller(size_of_next(step), error * visible)));
    // A difference also fails where the reference has overflowed, or sits on a pole.
    const Real is_lost = either(shows * is_astray(after), goes_on * (1 - is_finite(difference)));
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
      state[errors][k] = state[errors][k] + select(must, noise(size_of(shifted[k])), Number());
    }
    return select(moves, row.real(Layout::target), row.index);
  }

  /// The cheaper narrow step that is accurate in this row, if either is.
  Real narrow_step_or(Move otherwise, const State& state, const Row& row) const {
    const Real size = active_size(state[differences]).narrowed().re;
    const Real step =
        select(size > row.real(Layout::quick_from), quick,
               select(size > row.real(Layout::split_from), Real(split), Real(otherwise)));
    return select(size < largest_quick_difference, step, otherwise);
  }

  /// A difference, with the size of the terms that were summed in it.
  struct Rounded {
    Number difference, terms;
  };

  static Number fact(const Row& row, Layout::Fact which, const Number& like) {
    return like.exponent ? row.size(which) : Number(row.real(which));
  }

  /// `size` is that of the differences that went into the step.
  static Rounded plain_difference(const Differences& step, const Row& row, int id,
                                  const Number& size) {
    const Differences::Perturbed& node = step[id];
    return {node.difference,
            larger_size(larger_size(size_of(node.difference), fact(row, Layout::gain, size) * size),
                        node.jump)};
  }

  /// That, or the first order plus the remainder if their terms are smaller.
  static Rounded best_difference(const Differences& step, const Row& row, int id,
                                 std::span<const Slope> slopes, const Numbers& of_leaves,
                                 const Number& size) {
    const Differences::Perturbed& node = step[id];
    Number sum = node.remainder;
    Number terms = larger_size(size_of(sum), fact(row, Layout::bend, size) * size * size);
    for (size_t k = 0; k < slopes.size(); ++k) {
      const Number term = moved_by(slopes[k], step.references(), of_leaves[k]);
      terms = larger_size(terms, size_of(term));
      sum = sum + term;
    }
    const Rounded plain = plain_difference(step, row, id, size);
    const Real splits = (1 - node.is_rough) * is_finite(sum) * is_smaller(terms, plain.terms);
    return {select(splits, sum, plain.difference), select(splits, terms, plain.terms)};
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
      const auto [difference, terms] =
          varies ? best_difference(start, row, id, {&layout_.derived.by_pixel[k], 1}, offset,
                                   size_of(offset[0]))
                 : Rounded();
      state[differences].push_back(difference);
      state[errors].push_back(noise(terms));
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

  void write_narrow_step(Code& code, Move form) {
    const State state = read(code, false);
    const Row row{code, step_table, code.state(row_)};
    const Differences step(writer_, layout_, row, state[differences]);
    State next = carried_forward(state, step.wholes());
    const Number before = active_size(state[differences]);
    const double underflow = writer_.kind.doubles ? 0x1p-950 : 0x1p-100;
    for (size_t k = 0; k < variables().size(); ++k) {
      if (is_fixed(k)) continue;
      const int id = variables()[k].next;
      const auto [difference, terms] =
          form == split ? best_difference(step, row, id, layout_.derived.jacobian[k],
                                          state[differences], before)
                        : plain_difference(step, row, id, before);
      next[differences][k] = difference;
      next[errors][k] = next[errors][k] + noise(terms + underflow);
    }
    const Real new_row = rebase(next, {code, step_table, row.index + 1}, false, 0);
    store(code, next, false);
    code.set(row_, new_row);

    // Once a pixel is far from the reference and its neighbours, the reference only adds rounding.
    const Real is_apart = spacing(next).re > larger(size_of_next(step).re, 1) *
                                                 (writer_.kind.doubles ? 0x1p-20 : 0x1p-12);
    const Real hands_off = is_apart * (active_size(next[differences]).re > 0x1p-3);
    const Real move =
        select(hands_off, hand_off, narrow_step_or(widen, next, {code, step_table, new_row}));
    code.set(next_slot, fate_or(move, code, state, next, step));
  }

  // The slots of the differences now hold the variables themselves.
  void write_direct(Code& code) {
    Evaluation value = writer_.write_direct_step(code);
    const State state = read(code, false);
    State next = carried_forward(state, std::ref(value));
    for (size_t k = 0; k < variables().size(); ++k)
      next[differences][k] = value(variables()[k].next);
    const Number size =
        larger_size(active_size(state[differences]), active_size(next[differences]));
    for (Number& error : next[errors]) error = error + noise(active_size(next[differences]));
    store(code, next, false);
    const Real is_lost = is_astray(next) * is_smaller(size, active_size(next[errors]) * visible);
    code.set(next_slot,
             select(is_lost * code.argument(checks_argument), fate_lost, code.latest(next_slot)));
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
    const State before = read(code, true);
    State state = before;
    const Row old_row{code, step_table, code.state(row_)};
    const Real must = old_row.real(Layout::is_last);
    const Row row{code, step_table, rebase(state, old_row, true, must)};
    store(code, state, true);
    code.set(row_, row.index);
    Traces traces = writer_.kind.traces;
    traces.period = false;  // It only counts the steps.
    code.set(skip_, row.real(traces.observe_steps() ? Layout::single_skip : Layout::longest_skip));
    const Real move =
        select(is_within(state, row, Layout::skip_limit, Layout::fixed_skip_limit), skip,
               select(narrow_step_or(careful, state, row) < careful, Real(narrow), Real(careful)));
    // An orbit that has settled on its cycle wraps round with a tiny jump, which does no harm.
    const Real is_lost = must * is_astray(state) * is_swamped(before, state) *
                         (active_size(state[differences]).narrowed().re > 0x1p-20);
    code.set(next_slot, select(is_lost * code.argument(checks_argument), fate_lost, move));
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
      next[errors][k] = next[errors][k] + noise(terms);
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
    State next = carried_forward(state, step.wholes());
    const Number size = active_size(state[differences]);
    Numbers moving;
    for (size_t k = 0; k < variables().size(); ++k) {
      if (is_fixed(k)) continue;
      const auto [difference, terms] = best_difference(
          step, row, variables()[k].next, layout_.derived.jacobian[k], state[differences], size);
      next[differences][k] = difference;
      next[errors][k] = next[errors][k] + noise(terms);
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
