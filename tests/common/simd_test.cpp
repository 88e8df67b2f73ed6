#include <limits>

#include "common/base/each_thread.hpp"
#include "common/parallel/threads.hpp"
#include "common/simd/denormals.hpp"
#include "common/simd/pack.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

template <class T, int lanes>
void check_against_scalars() {
  using Pack = simd::Pack<T, lanes>;
  std::array<T, lanes + 6> in{};
  for (int trial = 0; trial < 20; ++trial) {
    for (std::size_t n = 0; n < in.size(); ++n) in[n] = static_cast<T>(uniform_noise(trial, n));
    const Pack a = Pack::load(&in[1]);
    const Pack b = Pack::load(&in[2]);
    std::array<T, lanes + 1> out{};
    (mul_add(a, b, Pack::load(&in[3])) - (a + b) * Pack(3) / b).store(out.data());
    for (int n = 0; n < lanes; ++n) {
      EXPECT_EQ(out[n],
                mul_add(in[n + 1], in[n + 2], in[n + 3]) - (in[n + 1] + in[n + 2]) * 3 / in[n + 2]);
    }
    EXPECT_EQ(out[lanes], 0);
    for (int shift = -1; shift <= 5; ++shift) {
      Pack::load_shifted(&in[1], shift).store(out.data());
      EXPECT_TRUE(std::equal(out.begin(), out.end() - 1, &in[1 + shift])) << shift;
    }
  }
}

TEST(Pack, EveryWidthRoundsLikeScalarCode) {
  check_against_scalars<float, 4>();
  check_against_scalars<float, 8>();
  check_against_scalars<float, 16>();
  check_against_scalars<double, 2>();
  check_against_scalars<double, 4>();
  check_against_scalars<double, 8>();
}

#if defined(__x86_64__) || defined(__aarch64__)
TEST(FlushDenormals, HoldsOnEveryThreadWhileItLives) {
  const auto flushing = [] {
    std::vector<int> flushed(thread_count());
    on_each_thread(thread_count(), [&](int thread) {
      const volatile float smallest = std::numeric_limits<float>::min();
      flushed[thread] = smallest / 2 == 0 ? 1 : 0;
    });
    return flushed;
  };
  {
    const simd::FlushDenormals flush(thread_count());
    EXPECT_THAT(flushing(), testing::Each(1));
  }
  EXPECT_THAT(flushing(), testing::Each(0));
}
#endif

}  // namespace
}  // namespace ridgepoint::test
