#include "miniapps/pic_deposit/simulation.hpp"

#include "miniapps/pic_deposit/setup/initial_fields.hpp"
#include "miniapps/pic_deposit/setup/loading.hpp"
#include "miniapps/pic_deposit/verify.hpp"

namespace ridgepoint::pic {

template <class T>
std::vector<std::string> Simulation<T>::start(const FileValues& files) {
  const Region region("load");
  baseline.density = load(solver, files);
  baseline.particles = solver.problem().comm.sum(solver.particle_count());
  InitialFields fields = add_self_fields(solver, baseline.density);
  rewind(solver);
  baseline.background = std::move(fields.background);
  baseline.largest_term = std::max(baseline.density, field_term(solver));
  if (baseline.density == 0)
    baseline.density = baseline.largest_term > 0 ? baseline.largest_term : 1;
  log_energies();
  return fields.notes;
}

template <class T>
void Simulation<T>::log_energies() {
  if (log.rows.empty() || log.rows.back().step != step)
    log.rows.push_back({step, energies(solver)});
}

template struct Simulation<float>;
template struct Simulation<double>;

}  // namespace ridgepoint::pic
