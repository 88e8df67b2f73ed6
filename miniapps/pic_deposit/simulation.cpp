#include "miniapps/pic_deposit/simulation.hpp"

#include "miniapps/pic_deposit/setup/initial_fields.hpp"
#include "miniapps/pic_deposit/setup/loading.hpp"
#include "miniapps/pic_deposit/verify.hpp"

namespace ridgepoint::pic {

template <class T>
Index Simulation<T>::particles() const {
  const Ledger ledger = solver.ledger();
  return solver.problem().comm.sum(solver.particle_count()) -
         static_cast<Index>(ledger.particles_departed - ledger.particles_erased);
}

template <class T>
std::vector<std::string> Simulation<T>::start(const FileValues& files, double density_ahead) {
  const Region region("load");
  const Config& config = solver.problem().config;
  baseline.density = std::max(load(solver, files), density_ahead);
  baseline.particles = solver.problem().comm.sum(solver.particle_count());
  const InitialFields fields = add_self_fields(solver, baseline.density);
  rewind(solver);
  const double strongest = std::max(fields.largest_part, strongest_laser(config.lasers));
  baseline.largest_term =
      std::max({baseline.density, field_term(solver), strongest / shortest_cell(config)});
  if (baseline.density == 0)
    baseline.density = baseline.largest_term > 0 ? baseline.largest_term : 1;
  log_energies();
  return fields.notes;
}

template <class T>
void Simulation<T>::log_energies() {
  if (log.rows.empty() || log.rows.back().step != step())
    log.rows.push_back({step(), energies(solver)});
}

template struct Simulation<float>;
template struct Simulation<double>;

}  // namespace ridgepoint::pic
