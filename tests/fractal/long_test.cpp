// The arithmetic of long orbits against GMP's, and how those pass between steppers.
#include "tests/fractal/iterators.h"

#include <atomic>

#include "base/error.h"
#include "fractal/orbit/orbit.h"
#include "fractal/orbit/orbit_device.h"
#include "numbers/big_float.h"
#include "numbers/fourier_multiplier.h"
#include "tests/fractal/long_numbers.h"

namespace mscope {
namespace {

BigFloat big_of(const LongFixed& words) {
  BigFloat sum(64 * static_cast<mpfr_prec_t>(words.size()) + 64);
  for (const int32_t word : words) {
    mpfr_div_2ui(sum.get(), sum.get(), 32, MPFR_RNDN);
    mpfr_add_si(sum.get(), sum.get(), word, MPFR_RNDN);
  }
  mpfr_mul_2ui(sum.get(), sum.get(), 32 * (whole_words - 1), MPFR_RNDN);
  return sum;
}

TEST(LongNumbers, AProductIsRoundedToHalfOfItsLastPlace) {
  constexpr size_t words = 40;
  for (unsigned seed = 0; seed < 50; ++seed) {
    LongComplex a = random_long(words, seed), b = random_long(words, seed + 50), product = a;
    for (LongFixed* part : {&a[0], &a[1], &b[0], &b[1]})
      (*part)[words - 1] = 0, (*part)[words - 2] /= 4;
    multiply_with_gmp(product, {&a, {1, -1}}, {&b}, nullptr);
    BigFloat error = big_of(a[0]);
    mpfr_fmma(error.get(), big_of(a[0]).get(), big_of(b[0]).get(), big_of(a[1]).get(),
              big_of(b[1]).get(), MPFR_RNDN);
    mpfr_sub(error.get(), error.get(), big_of(product[0]).get(), MPFR_RNDN);
    EXPECT_LT(error.approximate().abs(), FloatExp(0.501, -32 * int64_t{words - whole_words}));
    EXPECT_EQ(approximate(product[0]), big_of(product[0]).approximate());
  }
}

TEST(LongNumbers, TransformsOfEveryShapeGiveGmpsProducts) {
  Crew crew(3);
  for (const size_t words : {8, 128, 136, 192, 224, 256, 1280, 1544, 2048, 2824, 11'896}) {
    const LongComplex a = random_long(words, 1), b = random_long(words, 2);
    LongComplex square = a, product = a, found = a;
    multiply_with_gmp(square, {&a, {-1, 1}}, {&a, {-1, 1}}, &b);
    multiply_with_gmp(product, {&a, {1, -1}}, {&b, {-1, -1}}, nullptr);
    for_each_instruction_set([&] {
      for (const int threads : {1, 3, 16}) {
        const auto multiplier =
            make_fourier_multiplier(words, crew, std::min(threads, useful_fourier_threads(words)));
        if (!multiplier) continue;
        EXPECT_TRUE(multiplier->multiply(found, {&a, {-1, 1}}, {&a, {-1, 1}}, &b));
        EXPECT_TRUE(found == square) << words << " words on " << threads;
        EXPECT_TRUE(multiplier->multiply(found, {&a, {1, -1}}, {&b, {-1, -1}}, nullptr));
        EXPECT_TRUE(found == product) << words << " words on " << threads;
      }
    });
  }
}

TEST(LongNumbers, TheWorstSumsAndCarriesAreExactOrDeclined) {
  Crew crew(2);
  for (const size_t words : {264, 20'000}) {
    const auto multiplier = make_fourier_multiplier(words, crew, words > 1000 ? 5 : 1);
    if (!multiplier) GTEST_SKIP() << "this processor has no vectors";
    int declined = 0;
    for (const auto& [name, z, c] : hard_squares(words)) {
      LongComplex right = z, found = z;
      multiply_with_gmp(right, {&z}, {&z}, &c);
      const bool is_sure = multiplier->multiply(found, {&z}, {&z}, &c);
      EXPECT_TRUE(!is_sure || found == right) << name << ", in " << words << " words";
      declined += is_sure ? 0 : 1;
    }
    EXPECT_GE(declined, 4);
    EXPECT_LE(declined, 9);
  }
}

TEST(LongNumbers, FactorsWithFewWordsAreMultipliedDirectly) {
  constexpr size_t words = 40;
  const LongComplex c = random_long(words, 1);
  for (const size_t used : {0, 1, 8, 9}) {
    LongComplex a = random_long(used, 2), b = random_long(used, 3), right = c, found = c;
    set_length(a, words);
    set_length(b, words);
    for (const LongComplex* addend : {&c, static_cast<const LongComplex*>(nullptr)}) {
      multiply_with_gmp(right, {&a, {-1, 1}}, {&b}, addend);
      ASSERT_EQ(multiply_if_short(found, {&a, {-1, 1}}, {&b}, addend), used <= 8);
      EXPECT_TRUE(used > 8 || found == right) << used;
    }
    EXPECT_FALSE(multiply_if_short(found, {&a}, {&c}, nullptr));
  }
}

/// Stands in for a device, and may go wrong from one of its runs on.
class PretendedDevice final : public LongStepper {
 public:
  enum class Fault { none, throws, loses_a_bit };

  PretendedDevice(Fault fault, int sound_runs, std::atomic<int>& runs)
      : fault_(fault), sound_runs_(sound_runs), runs_(runs) {}

  void run(const StageProgram& program, LongState& state, int steps,
           std::vector<PartsExp>& values) override {
    const Fault fault = ++runs_ > sound_runs_ ? fault_ : Fault::none;
    if (fault == Fault::throws) throw DeviceError("it fell off the bus", "", 0, name());
    processor_->run(program, state, steps, values);
    if (fault == Fault::loses_a_bit) state.registers[StageProgram::z][0][0] ^= 1;
  }
  std::string name() const override { return "Pretender"; }

 private:
  Fault fault_;
  int sound_runs_;
  std::atomic<int>& runs_;
  std::unique_ptr<LongStepper> processor_ = make_processor_stepper(1);
};

// The orbit is chaotic, so a wrong last bit soon shows. It is saved while the device is ahead, and
// the bits that it asks for jump about, so that steps made ahead are dropped again.
TEST(LongOrbits, AreTheSameWithADeviceWhateverItDoes) {
  using Fault = PretendedDevice::Fault;
  const auto bits_at = [](int step) { return step % 2900 == 2899 ? 9000 : 4000; };
  for (const auto& [fault, sound_runs, problem] :
       {std::tuple(Fault::none, 0, ""),
        {Fault::throws, 2, "not using Pretender: it fell off"},
        {Fault::loses_a_bit, 0, "not using Pretender: its steps differ"}}) {
    OrbitStart start{{}, {},   Decimal::parse("-1.91"),
                     {}, 9000, Formula::parse("celtic, mandelbrot")};
    const auto alone = make_long_iterator(start);
    std::atomic<int> runs = 0;
    start.device = std::make_shared<OrbitDevice>();
    start.device->eager = true;
    start.device->offer("pretended", [&, fault = fault, sound_runs = sound_runs] {
      return std::make_unique<PretendedDevice>(fault, sound_runs, runs);
    });
    while (!start.device->stepper()) std::this_thread::yield();
    auto shared = make_long_iterator(start);
    std::array<PartsExp, 1> inner;
    for (int step = 0; step < 12'000; ++step) {
      ASSERT_EQ(shared->step(inner, bits_at(step)).re, alone->step(inner, bits_at(step)).re)
          << step;
      if (step % 5000 != 4999) continue;
      ByteWriter write;
      shared->save(write);
      ByteReader read{write.bytes};
      shared = make_long_iterator(start);
      shared->load(read);
    }
    EXPECT_GT(runs, sound_runs);
    EXPECT_TRUE(start.device->problem().starts_with(problem)) << start.device->problem();
    EXPECT_EQ(start.device->stepper() != nullptr, fault == Fault::none);
  }
}

TEST(LongOrbits, ADeviceIsOpenedOnceAndOnlyWhenItIsAskedFor) {
  OrbitDevice device;
  std::atomic<int> opened = 0;
  const auto open = [&]() -> std::unique_ptr<LongStepper> {
    ++opened;
    throw DeviceError("no driver\nand a long log", "", 0, "");
  };
  device.offer("a", open);
  EXPECT_EQ(opened, 0);
  while (device.problem().empty()) EXPECT_EQ(device.stepper(), nullptr);
  device.offer("a", open);
  EXPECT_EQ(device.stepper(), nullptr);
  EXPECT_EQ(opened, 1);
  EXPECT_EQ(device.problem(), "not using the GPU: no driver");
  device.offer("b", [] { return make_processor_stepper(1); });
  while (!device.stepper()) std::this_thread::yield();
  EXPECT_EQ(device.problem(), "");
  device.offer({}, {});
  EXPECT_EQ(device.stepper(), nullptr);
}

}  // namespace
}  // namespace mscope
