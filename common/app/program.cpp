#include "common/app/program.hpp"

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "common/parallel/device.hpp"

namespace ridgepoint {
namespace {

void print_error(const std::string& name, const Error& error, const std::string& where) {
  const char* const kind = error.status() == Status::stopped ? "stopped" : "error";
  std::fflush(stdout);
  fmt::print(stderr, "{}: {}{}: {}\n", name, kind, where, error.what());
}

/// The other ranks do not know of the error, and may be waiting for this one. Higher ranks hold
/// back a little, so that if many fail alike, the first abort silences most of them.
[[noreturn]] void abort_job(const std::string& name, const Comm& world, const Error& error) {
  std::this_thread::sleep_for(std::chrono::duration<double>(1.5 * std::log2(1 + world.rank()) /
                                                            std::log10(10.0 * world.size())));
  print_error(name, error, fmt::format(" on rank {}", world.rank()));
  MPI_Abort(world.handle(), static_cast<int>(error.status()));
  std::_Exit(static_cast<int>(error.status()));
}

}  // namespace

int run_program(const std::string& name, int argc, char** argv,
                const std::function<void(const Placement&)>& body) {
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past `ulimit -f` fails with a message
  try {
    require_gpu();
  } catch (const Error& error) {
    print_error(name, error, "");
    return static_cast<int>(error.status());
  }
  const Runtime runtime(argc, argv);
  const Comm world = Comm::world();
  try {
    body(runtime.placement());
    return static_cast<int>(Status::done);
  } catch (...) {
    const Error error = current_error();
    if (error.ranks_aware() < world.size()) abort_job(name, world, error);
    if (world.is_root()) print_error(name, error, "");
    world.barrier();
    // An orderly end would have HDF5 flush the files that have just failed, and it may hang.
    if (error.status() == Status::failure) std::_Exit(static_cast<int>(Status::failure));
    return static_cast<int>(error.status());
  }
}

}  // namespace ridgepoint
