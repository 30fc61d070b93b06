#include "fractal/deep/typed_reference.h"

#include <fmt/format.h>

#include "base/cache_files.h"
#include "base/raw_bytes.h"
#include "fractal/deep/reference_orbits.h"

namespace mscope::typed {

namespace {

/// A reference that takes less time is not worth a file.
constexpr double least_saved_reference_ms = 400;

std::string cache_key(const ReferencePlan& plan) {
  const ReferenceLayout& layout = plan.formula->layout();
  const Graph& graph = layout.derived.graph;
  std::string key =
      fmt::format("typed {} {} {} {} {} {}p{} {} {}", MANDELSCOPE_VERSION, plan.re.text(),
                  plan.im.text(), plan.bits, plan.limit, plan.reach.mantissa, plan.reach.exponent,
                  layout.width(step_table), layout.derived.test);
  for (const auto& variable : layout.derived.variables)
    key += fmt::format(" {} {}", variable.start, variable.next);
  for (int id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    key += fmt::format("\n{} {} {} {} {} {}", static_cast<int>(node.op), node.operands[0],
                       node.operands[1], node.operands[2], node.value, node.index);
    if (node.op == Op::given)
      key += " " + graph.given(node.index).re.text() + " " + graph.given(node.index).im.text();
  }
  return key;
}

double part_of(const ComplexExp& entry, Column::Part part) {
  // clang-format off
  switch (part) {
    case Column::re: return entry.to_double().real();
    case Column::im: return entry.to_double().imag();
    case Column::mantissa_re: return entry.re;
    case Column::mantissa_im: return entry.im;
    default: return std::max(static_cast<double>(entry.exponent), lowest_exponent);
  }
  // clang-format on
}

}  // namespace

TypedReference::TypedReference(ReferencePlan from, bool uses_disk, const Progress& progress,
                               const std::stop_token& stop)
    : plan(std::move(from)) {
  const auto pass_through = [&](auto& bytes) {
    bytes(reached_limit_);
    for (auto& table : rows_) bytes(table);
  };
  if (const auto saved = uses_disk ? read_cache_file("orbits", cache_key(plan)) : std::nullopt) {
    ByteReader reader{*saved};
    pass_through(reader);
    return;
  }
  const Clock::time_point began = Clock::now();
  reached_limit_ = compute_orbits(plan, rows_, progress, stop);
  if (!uses_disk || milliseconds_since(began) < least_saved_reference_ms) return;
  ByteWriter writer;
  pass_through(writer);
  write_cache_file("orbits", cache_key(plan), writer.bytes);
}

int64_t TypedReference::steps() const {
  return std::ssize(rows_[step_table]) / plan.formula->layout().width(step_table);
}

template <class T>
std::shared_ptr<const TypedReference::Tables<T>> TypedReference::tables_for(
    const PixelProgram& program) const {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const void>& packed = packed_[&program];
  if (!packed) {
    const auto tables = std::make_shared<Tables<T>>();
    for (const Table table : {start_table, step_table, skip_table}) {
      const size_t width = plan.formula->layout().width(table);
      const std::vector<ComplexExp>& rows = rows_.at(table);
      tables->at(table).reserve(rows.size() / width * program.columns.at(table).size());
      for (size_t first = 0; first < rows.size(); first += width) {
        for (const auto [entry, part] : program.columns.at(table))
          tables->at(table).push_back(static_cast<T>(part_of(rows[first + entry], part)));
      }
    }
    packed = tables;
  }
  return std::static_pointer_cast<const Tables<T>>(packed);
}

template std::shared_ptr<const TypedReference::Tables<float>> TypedReference::tables_for(
    const PixelProgram&) const;
template std::shared_ptr<const TypedReference::Tables<double>> TypedReference::tables_for(
    const PixelProgram&) const;

}  // namespace mscope::typed
