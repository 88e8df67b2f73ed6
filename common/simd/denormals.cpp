#include "common/simd/denormals.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "common/base/each_thread.hpp"

namespace ridgepoint::simd {
namespace {

#if defined(__x86_64__)
constexpr std::uint64_t flush_bits = 0x8040;  // MXCSR: flush to zero, denormals are zero
std::uint64_t mode() { return _mm_getcsr(); }
void set_mode(std::uint64_t bits) { _mm_setcsr(static_cast<unsigned>(bits)); }
#elif defined(__aarch64__)
constexpr std::uint64_t flush_bits = 1U << 24U;  // FPCR.FZ
std::uint64_t mode() {
  std::uint64_t bits = 0;
  asm volatile("mrs %0, fpcr" : "=r"(bits));
  return bits;
}
void set_mode(std::uint64_t bits) { asm volatile("msr fpcr, %0" : : "r"(bits)); }
#else
constexpr std::uint64_t flush_bits = 0;
std::uint64_t mode() { return 0; }
void set_mode(std::uint64_t /*bits*/) {}
#endif

void set_everywhere(int threads, std::uint64_t bits) {
  set_mode(bits);  // LLVM's OpenMP gives each team this thread's mode, and restores it afterwards
  on_each_thread(threads, [&](int /*thread*/) { set_mode(bits); });
}

}  // namespace

FlushDenormals::FlushDenormals(int threads) : threads_(threads), previous_mode_(mode()) {
  set_everywhere(threads_, previous_mode_ | flush_bits);
}

FlushDenormals::~FlushDenormals() { set_everywhere(threads_, previous_mode_); }

}  // namespace ridgepoint::simd
