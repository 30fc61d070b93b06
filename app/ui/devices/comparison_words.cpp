#include "app/ui/devices/comparison_words.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/ui/widgets/number_text.h"

namespace mscope {

namespace {

/// A part that takes this much of a frame is worth a sentence.
constexpr double large_share = 0.4;

/// A device, and what a sentence calls it.
struct Contender : DeviceTime {
  std::string name;

  bool is_gpu() const { return type == DeviceType::gpu; }
  bool copies() const { return route == "copy" || route == "none"; }
  double gflops() const { return doubles ? hardware.f64_gflops : hardware.f32_gflops; }
  const char* numbers() const { return doubles ? "doubles" : "floats"; }
  long percent(double part_ms) const { return std::lround(100 * part_ms / parts.sum()); }
};

/// The faster one first. There must be two times.
std::pair<Contender, Contender> contenders(std::span<const DeviceTime> times) {
  const auto gpu = std::ranges::find(times, DeviceType::gpu, &DeviceTime::type);
  const auto processor = std::ranges::find(times, DeviceType::cpu, &DeviceTime::type);
  if (gpu == times.end() || processor == times.end())
    return {{times[0], times[0].title}, {times[1], times[1].title}};
  const bool several = std::ranges::count(times, DeviceType::gpu, &DeviceTime::type) > 1;
  const Contender card{*gpu, several ? "your fastest GPU" : "your GPU"};
  const Contender cores{*processor, "your processor"};
  return gpu < processor ? std::pair(card, cores) : std::pair(cores, card);
}

std::string hardware_text(const Contender& device) {
  const BenchDevice& hardware = device.hardware;
  const double gflops = device.gflops();
  std::string text =
      (gflops < 1000 ? ratio_text(gflops) + " GFLOP/s" : ratio_text(gflops / 1000) + " TFLOP/s") +
      " in " + device.numbers();
  const int units = hardware.compute_units;
  const char* plural = units == 1 ? "" : "s";
  if (hardware.float_lanes > 0) {
    text += fmt::format(" on {} thread{} of {} lanes", units, plural,
                        hardware.float_lanes / (device.doubles ? 2 : 1));
  } else if (units > 0) {
    text += fmt::format(" on {} compute unit{}", units, plural);
  }
  return text;
}

/// Says so when a GPU's largest picture took less than half as long for each pixel as this one.
std::string too_small_text(const Contender& device, Size size, Sweep sweep) {
  const auto own = std::ranges::find(device.curve, size.height, &CurvePoint::at);
  if (!device.is_gpu() || sweep != Sweep::size || own == device.curve.end()) return {};
  const CurvePoint& largest = device.curve.back();
  const double gain = own->frame_ms / largest.frame_ms * std::pow(largest.at / own->at, 2);
  if (gain < 2) return {};
  return fmt::format(
      "this picture is too small to fill {}, which at {} is {} times as fast for each pixel",
      device.name, curve_place_text(largest.at, size, sweep), ratio_text(gain));
}

std::string why_no_doubles(const Contender& device) {
  const BenchDevice& hardware = device.hardware;
  if (hardware.f64_gflops == 0) return device.name + " has no doubles";
  return fmt::format("doubles are {} times as slow as floats on {}",
                     ratio_text(hardware.f32_gflops / hardware.f64_gflops), device.name);
}

std::string iteration_cause(const Contender& winner, const Contender& loser, Size size,
                            Sweep sweep) {
  if (winner.doubles && !loser.doubles && (loser.perturbed || loser.paired)) {
    return fmt::format("{}, and {}", why_no_doubles(loser),
                       loser.paired ? "each number here takes a pair of floats"
                       : winner.perturbed
                           ? "at this depth floats need more work for each step"
                           : "at this depth floats need perturbation, and doubles do not");
  }
  if (winner.type == DeviceType::cpu && loser.type == DeviceType::cpu) {
    return fmt::format(
        "both run on the same processor, so the difference is in the code that {}",
        winner.id == "cpu" || loser.id == "cpu" ? "the OpenCL driver runs" : "their drivers make");
  }
  const bool rates_known = winner.gflops() > 0 && loser.gflops() > 0;
  // The rates are the cause only if they account for at least half of the lead, as a factor.
  const double lead = loser.parts.iteration_ms / winner.parts.iteration_ms;
  if (rates_known && winner.gflops() > std::sqrt(lead) * loser.gflops())
    return fmt::format("it does {}, against {}", hardware_text(winner), hardware_text(loser));
  if (std::string cause = too_small_text(loser, size, sweep); !cause.empty()) return cause;
  if (!rates_known) return {};
  return fmt::format("{} can do {}, but gets less of its peak from this view", loser.name,
                     hardware_text(loser));
}

std::string handover_cause(const Contender& winner, const Contender& loser) {
  if (!loser.copies()) return loser.name + " must take each texture from OpenGL and give it back";
  if (!winner.copies())
    return fmt::format("it shares a texture with the display, and {} must copy", loser.name);
  if (loser.is_gpu() && !winner.is_gpu())
    return loser.name + " cannot share a texture, so its pixels travel to main memory first";
  return "both copy their pixels, and its copy is quicker";
}

/// The part in which the winner gains most.
std::string lead_sentence(const Contender& winner, const Contender& loser, Size size, Sweep sweep) {
  const FramePart& part = *std::ranges::max_element(frame_parts, {}, [&](const FramePart& each) {
    // Two orbits are the same work, and differ only by chance.
    if (each.ms == &FrameParts::orbit_ms && winner.perturbed) return -HUGE_VAL;
    return loser.parts.*each.ms - winner.parts.*each.ms;
  });
  if (part.ms == &FrameParts::orbit_ms) {
    return fmt::format(
        "{} iterates directly in {}, while the {} of {} need a reference orbit, which takes {}",
        winner.name, winner.numbers(), loser.numbers(), loser.name,
        time_text(loser.parts.orbit_ms));
  }
  const std::string cause = part.ms == &FrameParts::iteration_ms
                                ? iteration_cause(winner, loser, size, sweep)
                            : part.ms == &FrameParts::handover_ms
                                ? handover_cause(winner, loser)
                                : "this view needs little iteration, so painting it counts most";
  return fmt::format("{} gains most in the {}, {} against {}{}{}", winner.name, part.name,
                     time_text(winner.parts.*part.ms), time_text(loser.parts.*part.ms),
                     cause.empty() ? "" : ": ", cause);
}

std::string tie_sentence(const Contender& a, const Contender& b) {
  const double spread = std::max(a.spread, b.spread);
  const double gap_ms = b.milliseconds - a.milliseconds;
  if (gap_ms > spread * b.milliseconds) return "their times differ by less than a tenth";
  if (spread > 0.5)
    return "their frames vary too much to tell them apart, so compare again when the machine is "
           "idle";
  return fmt::format(
      "their times differ by {}, which is inside the {:.0f}% that they vary from frame to frame",
      time_text(gap_ms), 100 * spread);
}

/// What takes much of the device's frame, other than iteration at full speed.
std::string limit_sentence(const Contender& device, const Contender& other, Size size,
                           Sweep sweep) {
  const FrameParts& parts = device.parts;
  if (parts.orbit_ms > large_share * parts.sum()) {
    std::string text =
        fmt::format("the reference orbit takes {}% of the frame", device.percent(parts.orbit_ms));
    const double ours = parts.sum() - parts.orbit_ms;
    const double theirs = other.parts.sum() - other.parts.orbit_ms;
    if (is_tie(ours, device.spread, theirs, other.spread)) return text;
    return text + fmt::format("; while a zoom reuses it, {} is {} times as fast",
                              ours < theirs ? device.name : other.name,
                              ratio_text(std::max(ours / theirs, theirs / ours)));
  }
  if (parts.handover_ms > large_share * parts.sum()) {
    return fmt::format("{} spends {}% of its frame {}", device.name,
                       device.percent(parts.handover_ms),
                       device.copies() ? "copying the picture to the screen"
                                       : "passing the shared texture to the display");
  }
  return too_small_text(device, size, sweep);
}

std::string lone_sentence(const DeviceTime& time) {
  const Contender device{time, time.title};
  const FramePart& part = *std::ranges::max_element(
      frame_parts, {}, [&](const FramePart& each) { return time.parts.*each.ms; });
  return fmt::format("the {} takes {}% of its frame{}", part.name,
                     device.percent(time.parts.*part.ms),
                     device.gflops() > 0 ? ", and it does " + hardware_text(device) : "");
}

}  // namespace

std::string plain_verdict(std::span<const DeviceTime> times) {
  if (times.empty()) return "No device finished this picture.";
  if (times.size() == 1) return times[0].title + " is the only device that was measured.";
  const auto [winner, loser] = contenders(times);
  if (is_tie(winner, loser))
    return fmt::format("It is a tie: {} is about as fast as {} here.", winner.name, loser.name);
  return as_sentence(fmt::format("{} is {} times as fast as {} here", winner.name,
                                 ratio_text(loser.milliseconds / winner.milliseconds), loser.name));
}

std::string explain(std::span<const DeviceTime> times, Size size, Sweep sweep) {
  if (times.empty()) return {};
  if (times.size() == 1) return as_sentence(lone_sentence(times[0]));
  const auto [winner, loser] = contenders(times);
  const bool tie = is_tie(winner, loser);
  const std::string first =
      as_sentence(tie ? tie_sentence(winner, loser) : lead_sentence(winner, loser, size, sweep));
  // In a tie, the question is why the GPU did not win.
  const std::string second = tie && loser.is_gpu() ? limit_sentence(loser, winner, size, sweep)
                                                   : limit_sentence(winner, loser, size, sweep);
  return second.empty() ? first : first + " " + as_sentence(second);
}

std::string crossover_text(std::span<const DeviceTime> times, Size size, Sweep sweep) {
  if (times.size() < 2) return {};
  const auto [a, b] = contenders(times);
  struct Win {
    const Contender* device;
    double at;
  };
  std::vector<Win> wins;
  size_t shared = 0;
  for (const CurvePoint& ours : a.curve) {
    const auto theirs = std::ranges::find(b.curve, ours.at, &CurvePoint::at);
    if (theirs == b.curve.end()) continue;
    ++shared;
    if (!is_tie(ours.frame_ms, ours.spread, theirs->frame_ms, theirs->spread))
      wins.push_back({ours.frame_ms < theirs->frame_ms ? &a : &b, ours.at});
  }
  if (shared < 2) return {};
  const char* what = sweep == Sweep::size ? "size" : "depth";
  if (wins.empty()) return fmt::format("They tie at every {} that was timed.", what);
  const auto place = [&](const Win& win) {
    return (sweep == Sweep::depth ? "zoom " : "") + curve_place_text(win.at, size, sweep);
  };
  const auto differ = [](const Win& x, const Win& y) { return x.device != y.device; };
  const auto change = std::ranges::adjacent_find(wins, differ);
  if (change == wins.end()) {
    return as_sentence(fmt::format("{} wins{} at every {} that both drew", wins[0].device->name,
                                   wins.size() < shared ? " or ties" : "", what));
  }
  const bool changes_back = std::adjacent_find(change + 1, wins.end(), differ) != wins.end();
  return as_sentence(fmt::format("{} wins up to {}, and {} {} {}{}", change->device->name,
                                 place(*change), change[1].device->name,
                                 changes_back ? "at" : "from", place(change[1]),
                                 changes_back ? "; then the lead changes again" : ""));
}

std::string curve_place_text(double at, Size size, Sweep sweep) {
  if (sweep == Sweep::size)
    return fmt::format("{}×{}", std::lround(at * size.width / size.height), std::lround(at));
  return at < 4 ? count_text(std::llround(std::pow(10, at))) : fmt::format("1e{:.0f}", at);
}

std::string ratio_text(double ratio) {
  return ratio < 9.95 ? fmt::format("{:.1f}", ratio) : count_text(std::llround(ratio));
}

}  // namespace mscope
