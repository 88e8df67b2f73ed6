#include "miniapps/pic_deposit/setup/births.hpp"

#include "miniapps/pic_deposit/kernels/shape.hpp"

namespace ridgepoint::pic {

template <class T>
Migrant<T> as_stored(const Config& config, Index species, const Newborn& born, Index3 index) {
  const Species& kind = config.species[species];
  Particle<T> particle{.charge = T(born.weight * config.unit_charge(kind)),
                       .response = T(config.response(kind))};
  if (!std::isfinite(particle.charge) || !(kind.immobile || std::isnormal(particle.response)))
    throw kind.where.error("its charge, mass or density is outside the range of {} precision",
                           config.single ? "single" : "double");
  for (int a = 0; a < 3; ++a) {
    const bool next = born.fraction[a] + home_shift(config.order) >= 1;
    index[a] += next ? 1 : 0;
    particle.offset[a] = T(born.fraction[a] + (home_shift(config.order) - (next ? 1 : 0)));
    particle.momentum[a] = T(born.momentum[a]);
  }
  return Migrant<T>::of(particle, index, static_cast<int>(species));
}

template <class T>
const std::vector<Population>& Births<T>::populations_of(int worker) {
  std::vector<Population>& populations = populations_[worker];
  for (Index s = std::ssize(populations); s < std::ssize(config_.species); ++s)
    populations.emplace_back(config_, s, files_);
  return populations;
}

template <class T>
std::array<std::vector<Migrant<T>>, 2> Births<T>::of_cells(const Ring& ring, const Box& cells) {
  std::array<std::vector<Migrant<T>>, 2> found;
  for (const bool immobile : {false, true}) {
    std::vector<std::vector<Migrant<T>>> planes(cells.extent(2));
    run_tasks("births", cells.extent(2), [&](Index k, int worker) {
      const auto add = [&](Index s, Index n, Newborn& born, const Index3& index) {
        const Population& population = populations_[worker][s];
        if (!config_.species[s].momentum[0].is_zero()) population.set_drifting(born);
        if (follows_window(born.momentum)) return;
        population.set_in_motion(born, n);
        planes[k].push_back(as_stored<T>(config_, s, born, index));
      };
      for_each_place(ring, cells.part(2, cells.extent(2), k), immobile, worker, add);
    });
    for (const auto& plane : planes)
      found[immobile].insert(found[immobile].end(), plane.begin(), plane.end());
  }
  return found;
}

template Migrant<float> as_stored(const Config&, Index, const Newborn&, Index3);
template Migrant<double> as_stored(const Config&, Index, const Newborn&, Index3);
template class Births<float>;
template class Births<double>;

}  // namespace ridgepoint::pic
