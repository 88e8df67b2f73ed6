// deposit() as a variant of pic_deposit without tiles, after the plain gather and push.
#include "exercises/harness/adapter.hpp"

#include <numeric>
#include <random>

#include "exercises/deposit/task.hpp"
#include "miniapps/pic_deposit/kernels/passes.hpp"

namespace ridgepoint::exercise {
namespace {

using Visit = pic::Visit<double>;

/// Of the largest flow. A node sums thousands of terms, in any order.
constexpr double tolerance = 1e-11;

struct ThreadedLoop {
  template <class Body>
  static void for_each(const char* label, Index count, const Body& body) {
    const Index threads = thread_count();
    parallel_tasks(label, threads, [&](Index thread) {
      const Index end = part_begin(count, threads, thread + 1);
      for (Index n = part_begin(count, threads, thread); n < end; ++n) body(n);
    });
  }
};

void run_deposit(const Visit& visit) {
  deposit({std::span(visit.particles, visit.count),
           visit.cells,
           visit.courant,
           visit.sources,
           visit.lattice.size,
           {1, visit.lattice.row, visit.lattice.plane}});
}

/// Every other call has its particles shuffled, so that threads meet at the same nodes.
void check_deposit(const Visit& visit) {
  static Index calls = 0;
  watch_all_threads();
  const bool shuffled = ++calls % 2 == 0;
  std::vector<Index> order(visit.count);
  std::iota(order.begin(), order.end(), 0);
  if (shuffled) std::ranges::shuffle(order, std::mt19937_64(calls));
  std::vector<Particle> particles(visit.count);
  std::vector<pic::Cell> cells(visit.count);
  for (Index n = 0; n < visit.count; ++n) {
    particles[n] = visit.particles[order[n]];
    cells[n] = visit.cells[order[n]];
  }
  Visit copy = visit;
  copy.stages = {.gather = false, .push = false};
  copy.particles = particles.data();
  copy.cells = cells.data();

  Trial trial(std::span(visit.sources, visit.lattice.size * node_width));
  std::vector<pic::Handover<double>> handover(visit.count);
  copy.scratch = reinterpret_cast<std::byte*>(handover.data());
  pic::find_variant("tiled").run(copy);
  trial.expect();
  run_deposit(copy);
  trial.judge(tolerance, [&](Index n) {
    const auto [i, j, k] = visit.lattice.point(n / node_width);
    return fmt::format("flows[{}] of node {}, which is ({}, {}, {}), from {} particles{}",
                       n % node_width, n / node_width, i, j, k, visit.count,
                       shuffled ? " in random order" : "");
  });
}

template <bool checked>
void run_visit(const Visit& visit) {
  if (visit.scheme == pic::Deposit::charge || !visit.stages.deposit)
    return pic::find_variant("reference").run(visit);
  if (visit.order != 1 || visit.scheme != pic::Deposit::esirkepov)
    refuse("scheme.shape: 1 and scheme.deposit: esirkepov");
  auto* const handover = reinterpret_cast<pic::Handover<double>*>(visit.scratch);
  if (visit.stages.push) {
    pic::gather_pass<ThreadedLoop, 1>(visit, handover);
    pic::push_pass<ThreadedLoop>(visit, handover);
  }
  (checked ? check_deposit : run_deposit)(visit);
  ThreadedLoop::for_each("settle", visit.stages.push ? visit.count : 0, [&](Index n) {
    pic::settle(handover[n].end, visit.lattice, visit.particles[n], visit.cells[n]);
  });
}

template <bool checked>
bool add_variant() {
  return pic::register_variant(
      {.name = variant_name<checked>,
       .description = variant_description<checked>,
       .tiled = false,
       .sorted = true,
       .scratch_bytes = pic::handover_bytes,
       .in_single = [](const pic::Visit<float>& /*visit*/) { refuse("scheme.precision: double"); },
       .in_double = run_visit<checked>});
}

const std::array registered{add_variant<false>(), add_variant<true>()};

}  // namespace
}  // namespace ridgepoint::exercise
