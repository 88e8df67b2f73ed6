#include <limits>

#include "common/base/each_thread.hpp"
#include "common/parallel/threads.hpp"
#include "common/simd/denormals.hpp"
#include "common/simd/pack.hpp"
#include "common/simd/transpose.hpp"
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

template <class T, int lanes>
void check_transposition() {
  using Transposer = simd::Transposer<T, lanes>;
  std::array<std::array<T, 8>, lanes> records{};
  for (int n = 0; n < 8 * lanes; ++n) records[n / 8][n % 8] = static_cast<T>(n);
  const auto packs = Transposer::template load<8>([&](int lane) { return records[lane].data(); });
  std::array<T, 8> sums{};
  Transposer::sum_lanes(packs, sums.data());
  std::array<T, 8> added{};
  Transposer::template store<true>(packs, [&](int /*lane*/) { return added.data(); });
  decltype(records) stored{};
  Transposer::store(packs, [&](int lane) { return stored[lane].data(); });
  EXPECT_EQ(stored, records);
  for (int member = 0; member < 8; ++member) {
    std::array<T, lanes> values{};
    packs[member].store(values.data());
    for (int lane = 0; lane < lanes; ++lane) EXPECT_EQ(values[lane], records[lane][member]);
    EXPECT_EQ(sums[member], lanes * member + 4 * lanes * (lanes - 1));
    EXPECT_EQ(added[member], sums[member]);
  }
  const simd::Pack<T, lanes> nine(9);
  EXPECT_EQ(lanes_less(unless_zero(packs[0], nine), nine), 1U);
  EXPECT_EQ(lanes_less(packs[0], nine), 3U);
  EXPECT_EQ(lanes_less(one_if_less(packs[1], nine), simd::Pack<T, lanes>(1)), (1U << lanes) - 2);
}

TEST(Simd, TransposesRecordsAtEveryWidth) {
  check_transposition<double, 2>();
  check_transposition<double, 4>();
  check_transposition<double, 8>();
  check_transposition<float, 4>();
  check_transposition<float, 8>();
  check_transposition<float, 16>();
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
      const volatile float half = smallest / 2;
      flushed[thread] = half == 0 ? 1 : 0;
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
