#include "miniapps/pic_deposit/simulation.hpp"

#include "miniapps/pic_deposit/setup/loading.hpp"
#include "miniapps/pic_deposit/verify.hpp"

namespace ridgepoint::pic {

template <class T>
void Simulation<T>::start(const FileValues& files) {
  const Region region("load");
  baseline.density = load(solver, files);
  baseline.particles = solver.problem().comm.sum(solver.plasma().size());
  baseline.background = gauss_imbalance(solver, baseline.largest_term);
  if (baseline.density == 0)
    baseline.density = baseline.largest_term > 0 ? baseline.largest_term : 1;
  log_energies();
}

template <class T>
void Simulation<T>::log_energies() {
  if (log.rows.empty() || log.rows.back().step != step)
    log.rows.push_back({step, energies(solver)});
}

template struct Simulation<float>;
template struct Simulation<double>;

}  // namespace ridgepoint::pic
