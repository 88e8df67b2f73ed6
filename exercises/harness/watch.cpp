#include "exercises/harness/watch.hpp"

#include <dlfcn.h>
#include <execinfo.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <mutex>
#include <span>
#include <string_view>

namespace ridgepoint::exercise {
namespace {

constexpr long naps_apart_ns = 500'000;  // an interrupt can cost 50 us in a virtual machine

void nap(int /*signal*/) {
  const int saved = errno;
  const timespec moment{.tv_sec = 0, .tv_nsec = 1};
  nanosleep(&moment, nullptr);
  errno = saved;
}

/// The program is lost anyway, so calls that are not safe in a handler are worth the risk.
void print_frames(int signal) {
  std::array<void*, 32> frames{};
  const int count = backtrace(frames.data(), frames.size());
  for (void* const frame : std::span(frames).first(count)) {
    Dl_info object{};
    if (dladdr(frame, &object) == 0) continue;
    dprintf(STDERR_FILENO, "\nframe: %#tx %s",
            static_cast<char*>(frame) - static_cast<char*>(object.dli_fbase), object.dli_fname);
  }
  dprintf(STDERR_FILENO, "\nsignal: %d\n", signal);
  _exit(128 + signal);
}

void install_handlers() {
  struct sigaction action{};
  action.sa_flags = SA_RESTART;
  action.sa_handler = nap;
  sigaction(SIGRTMIN, &action, nullptr);
  action.sa_handler = print_frames;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
}

bool start_naps() {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = SIGRTMIN;
  event._sigev_un._tid = gettid();
  const timespec interval{.tv_sec = 0, .tv_nsec = naps_apart_ns};
  const itimerspec times{interval, interval};
  timer_t timer{};
  return timer_create(CLOCK_MONOTONIC, &event, &timer) == 0 &&
         timer_settime(timer, 0, &times, nullptr) == 0;
}

/// Not from Kokkos, some versions of which count one thread inside a parallel region.
bool is_threaded() {
  const char* const threads = std::getenv("OMP_NUM_THREADS");  // NOLINT(concurrency-mt-unsafe)
  return threads == nullptr || std::string_view(threads) != "1";
}

}  // namespace

void watch() {
  static std::once_flag once;
  std::call_once(once, install_handlers);
  [[maybe_unused]] thread_local const bool napping = is_threaded() && start_naps();
}

}  // namespace ridgepoint::exercise
