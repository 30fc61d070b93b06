#include "engine/cpu/smooth_cells.h"

#include <algorithm>
#include <array>

#include "base/parallel.h"
#include "engine/cpu/iterate.h"

namespace mscope::cpu {

namespace {

constexpr int spacing = 4;
constexpr int cell_side = 16;
/// A cubic needs one sample before a cell, and two after its last.
constexpr int patch_side = cell_side / spacing + 3;

/// The most that a count's slope may change from one sample to the next. The cubic is then right to
/// about a five-hundredth of a count.
constexpr float count_tolerance = 0.1F;
/// The same for the distance, as a share of its length.
constexpr float distance_tolerance = 0.05F;

using Patch = std::array<std::array<float, patch_side>, patch_side>;
using Cell = std::array<std::array<float, cell_side>, cell_side>;

bool is_smooth(const Patch& patch, float tolerance) {
  float most = 0;
  for (int along = 0; along < patch_side; ++along) {
    for (int i = 1; i + 1 < patch_side; ++i) {
      const float across = patch[along][i - 1] + patch[along][i + 1] - 2 * patch[along][i];
      const float down = patch[i - 1][along] + patch[i + 1][along] - 2 * patch[i][along];
      most = std::max({most, std::abs(across), std::abs(down)});
    }
  }
  return most < tolerance;
}

/// Lagrange's weights of four samples, for each pixel from the second on.
constexpr std::array<std::array<float, spacing>, 4> cubic_weights() {
  std::array<std::array<float, spacing>, 4> weights{};
  for (int pixel = 0; pixel < spacing; ++pixel) {
    const float t = static_cast<float>(pixel) / spacing;
    weights[0][pixel] = -t * (t - 1) * (t - 2) / 6;
    weights[1][pixel] = (t + 1) * (t - 1) * (t - 2) / 2;
    weights[2][pixel] = -(t + 1) * t * (t - 2) / 2;
    weights[3][pixel] = (t + 1) * t * (t - 1) / 6;
  }
  return weights;
}

Cell interpolated(const Patch& patch) {
  constexpr auto w = cubic_weights();
  std::array<std::array<float, cell_side>, patch_side> rows;
  for (int y = 0; y < patch_side; ++y) {
    for (int sample = 0; sample < cell_side / spacing; ++sample) {
      const float* from = &patch[y][sample];
      for (int i = 0; i < spacing; ++i) {
        rows[y][sample * spacing + i] =
            w[0][i] * from[0] + w[1][i] * from[1] + w[2][i] * from[2] + w[3][i] * from[3];
      }
    }
  }
  Cell cell;
  for (int y = 0; y < cell_side; ++y) {
    const int i = y % spacing;
    const auto* from = &rows[y / spacing];
    for (int x = 0; x < cell_side; ++x) {
      cell[y][x] =
          w[0][i] * from[0][x] + w[1][i] * from[1][x] + w[2][i] * from[2][x] + w[3][i] * from[3][x];
    }
  }
  return cell;
}

}  // namespace

bool SmoothCells::serves(const Job& job, const Tile& tile) {
  return job.may_interpolate && tile.stride == 1 && job.formula.is_quadratic() && !job.typed &&
         !job.julia && Traces{.distance = true}.covers(job.traces);
}

SmoothCells::SmoothCells(const Job& job, Rect rect, const std::stop_token& stop)
    : job_(job), rect_(rect) {
  const auto samples_for = [](int pixels) {
    return (divide_up(pixels, cell_side) - 1) * (cell_side / spacing) + patch_side;
  };
  const Size size{samples_for(rect.width), samples_for(rect.height)};
  samples_.resize(size, job.traces);
  Frame frame{{.traces = job.traces}, size};
  for_each_channel([](auto*& to, auto& values) { to = values.data(); }, frame, samples_);
  const Job coarse = job.starting_at(rect.x - spacing, rect.y - spacing).every(spacing);
  constexpr int rows = block_rows / 2;
  const int columns = divide_up(size.width, block_columns);
  parallel_for(Size{columns, divide_up(size.height, rows)}.area(), [&](size_t item) {
    const int x = static_cast<int>(item % columns) * block_columns;
    const int y = static_cast<int>(item / columns) * rows;
    const Rect block{x, y, std::min(block_columns, size.width - x),
                     std::min(rows, size.height - y)};
    throw_if_stopped(stop);
    iterate_block(coarse, {block}, frame, stop);
  });
}

size_t SmoothCells::sample_before(Rect part) const {
  return Size{samples_.size.width, (part.y - rect_.y) / spacing}.area() +
         (part.x - rect_.x) / spacing;
}

bool SmoothCells::fill_interior(Rect block, const Frame& frame, const std::stop_token& stop) const {
  const auto is_inside = [](const int64_t* counts, size_t stride, Size size) {
    for (int y = 0; y < size.height; ++y, counts += stride) {
      if (std::count(counts, counts + size.width, count_inside) < size.width) return false;
    }
    return true;
  };
  if (!is_inside(&samples_.counts[sample_before(block)], samples_.size.width,
                 {block.width / spacing + 3, block.height / spacing + 3})) {
    return false;
  }
  const auto [x, y, width, height] = block;
  for (const Rect side : {Rect{x, y, width, 1}, Rect{x, y + height - 1, width, 1},
                          Rect{x, y, 1, height}, Rect{x + width - 1, y, 1, height}}) {
    iterate_block(job_, {side}, frame, stop);
    if (!is_inside(frame.counts + Size{frame.size.width, side.y}.area() + side.x, frame.size.width,
                   side.size()))
      return false;
  }
  const auto spread_corner = [&](auto* values) {
    auto* const corner = values + Size{frame.size.width, block.y}.area() + block.x;
    for (int row = 1; row < block.height; ++row)
      std::fill_n(corner + Size{frame.size.width, row}.area(), block.width, *corner);
  };
  for_each_channel(spread_corner, frame);
  return true;
}

bool SmoothCells::fill_cell(Rect cell, const Frame& frame) const {
  if (cell.width < cell_side) return false;
  const size_t corner = sample_before(cell);
  const auto patch_of = [&](const auto& value_at) {
    Patch patch;
    for (int y = 0; y < patch_side; ++y) {
      for (int x = 0; x < patch_side; ++x)
        patch[y][x] = value_at(corner + Size{samples_.size.width, y}.area() + x);
    }
    return patch;
  };
  // Counts are measured from a little below the cell's, so that floats hold them, above 0.
  int64_t base = INT64_MAX;
  patch_of(
      [&](size_t i) { return static_cast<float>(base = std::min(base, samples_.counts[i] - 1)); });
  if (base < 1) return false;
  const Patch counts = patch_of([&](size_t i) {
    return static_cast<float>(std::min<int64_t>(samples_.counts[i] - base, 1 << 20)) +
           samples_.fractions[i];
  });
  if (counts[0][0] > 1000 || !is_smooth(counts, count_tolerance)) return false;

  const auto for_rows = [&](const Cell& values, const auto& store) {
    for (int y = 0; y < cell.height; ++y)
      store(values[y], Size{frame.size.width, cell.y + y}.area() + cell.x);
  };
  if (samples_.traces.distance) {
    const Patch across = patch_of([&](size_t i) { return samples_.distances_x[i] * spacing; });
    const Patch down = patch_of([&](size_t i) { return samples_.distances_y[i] * spacing; });
    constexpr int middle = patch_side / 2;
    const float tolerance =
        distance_tolerance * std::hypot(across[middle][middle], down[middle][middle]);
    if (!std::isfinite(tolerance) || !is_smooth(across, tolerance) || !is_smooth(down, tolerance))
      return false;
    for (const auto& [patch, channel] :
         {std::pair(&across, frame.distances_x), std::pair(&down, frame.distances_y)}) {
      for_rows(interpolated(*patch), [&, to = channel](const auto& row, size_t first) {
        std::ranges::copy(row, to + first);
      });
    }
  }
  for_rows(interpolated(counts), [&](const auto& row, size_t first) {
    int64_t* const whole = frame.counts + first;
    float* const parts = frame.fractions + first;
    std::array<int, cell_side> above_base;
    for (int x = 0; x < cell_side; ++x) above_base[x] = static_cast<int>(row[x]);
    for (int x = 0; x < cell_side; ++x) whole[x] = base + above_base[x];
    for (int x = 0; x < cell_side; ++x) parts[x] = row[x] - static_cast<float>(above_base[x]);
  });
  return true;
}

Rect SmoothCells::fill(Rect block, const Frame& frame, const std::stop_token& stop) const {
  if (fill_interior(block, frame, stop)) return {};
  const int right = block.x + block.width;
  const int bottom = block.y + block.height;
  std::array<int, 4> rough{right, bottom, block.x, block.y};  // Its left, top, right and bottom.
  for (int y = block.y; y < bottom; y += cell_side) {
    for (int x = block.x; x < right; x += cell_side) {
      const Rect cell{x, y, std::min(cell_side, right - x), std::min(cell_side, bottom - y)};
      if (fill_cell(cell, frame)) continue;
      rough = {std::min(rough[0], x), std::min(rough[1], y), std::max(rough[2], x + cell.width),
               std::max(rough[3], y + cell.height)};
    }
  }
  return {rough[0], rough[1], std::max(rough[2] - rough[0], 0), std::max(rough[3] - rough[1], 0)};
}

}  // namespace mscope::cpu
