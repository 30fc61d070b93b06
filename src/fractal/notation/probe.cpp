#include "fractal/notation/probe.h"

namespace mscope::typed {

namespace {

constexpr int probe_bits = 128;

ExactRun run_for(const std::vector<Term>& terms) {
  Recurrence still{*terms.front().graph};
  for (const int index : {0, 1}) {
    const int value = still.graph.variable(index).id;
    still.variables.push_back({value, still.graph.exact(0).id, value});
  }
  still.test = still.graph.exact(1).id;
  std::vector<int> watched(terms.size());
  std::ranges::transform(terms, watched.begin(), &Term::id);
  return {still, probe_bits, {}, watched};
}

}  // namespace

Probe::Probe(const std::vector<Term>& terms) : run_(run_for(terms)) {}

ComplexExp Probe::at(Point z, Point c) {
  run_.start({}, {}, {c.real(), c.imag()});
  run_.set_variables({BigFloat(z.real(), probe_bits), BigFloat(z.imag(), probe_bits)});
  run_.step();
  return run_.watched(0);
}

}  // namespace mscope::typed
