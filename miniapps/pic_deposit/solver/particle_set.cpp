#include "miniapps/pic_deposit/solver/particle_set.hpp"

#include "miniapps/pic_deposit/kernels/work.hpp"

namespace ridgepoint::pic {

template <class T>
ParticleSet<T>::ParticleSet(const Problem& problem, bool pushed)
    : problem_(problem),
      plasma_(problem, pushed),
      device_plasma_(problem.variant.runs_on_device() ? std::make_unique<DevicePlasma<T>>(problem)
                                                      : nullptr) {}

template <class T>
Index ParticleSet<T>::count() const {
  return newest_ == Newest::device ? device_plasma_->store().count : plasma_.size();
}

template <class T>
const Plasma<T>& ParticleSet<T>::on_host() const {
  if (newest_ == Newest::device) {
    device_plasma_->copy_to(plasma_.tiles().front());
    newest_ = Newest::both;
  }
  return plasma_;
}

template <class T>
Plasma<T>& ParticleSet<T>::on_host() {
  static_cast<void>(std::as_const(*this).on_host());
  newest_ = Newest::host;
  return plasma_;
}

template <class T>
DevicePlasma<T>& ParticleSet<T>::device_plasma() const {
  const bool is_stale = std::exchange(newest_, Newest::device) == Newest::host;
  if (is_stale) device_plasma_->copy_from(plasma_.tiles().front());
  if (is_stale && problem_.variant.sorted) device_plasma_->sort();
  return *device_plasma_;
}

template <class T>
const Particles<T>* ParticleSet<T>::on_device() const {
  return device_plasma_ ? &device_plasma().store() : nullptr;
}

template <class T>
void ParticleSet<T>::add(std::span<const Migrant<T>> particles) {
  if (device_plasma_) return device_plasma().append(particles);
  for (const Migrant<T>& each : particles) {
    plasma_.post(Migrant<T>::of(
        each.particle(), wrapped(each.home(), problem_.partition.ranks.points), each.species));
  }
}

template <class T>
Losses ParticleSet<T>::absorb(const Absorber& absorber) {
  const Region region("absorb");
  return device_plasma_ ? device_plasma().absorb(absorber) : plasma_.absorb(absorber);
}

template <class T>
void ParticleSet<T>::sort() {
  device_plasma_ ? device_plasma().sort() : plasma_.sort();
}

template <class T>
void ParticleSet<T>::visit(Visits<T>& visits, const Pass<T>& pass) {
  const Region region("particles");
  region.declare(particle_work(problem_.config.order, pass.scheme, pass.stages, sizeof(T)) *
                 static_cast<double>(count()));
  if (!device_plasma_) return visits.run(plasma_, pass);
  Visit<T> visit = blank_visit<T>(problem_);
  visit.scheme = pass.scheme;
  visit.stages = pass.stages;
  visit.fields = pass.fields;
  visit.sources = pass.sources.values;
  if (pass.stages.deposit && !pass.adds)
    clear_bytes(visit.sources, visit.lattice.size * source_width * Index{sizeof(T)});
  device_plasma().lend(visit, problem_.variant.scratch_bytes(
                                  Load{visit.order, count(), visit.lattice.size, sizeof(T)}));
  problem_.variant.run(visit);
}

template <class T>
void ParticleSet<T>::migrate() {
  device_plasma_ ? device_plasma().migrate() : plasma_.migrate();
}

template <class T>
void ParticleSet<T>::balance() {
  if (!device_plasma_) plasma_.balance();
}

template <class T>
void ParticleSet<T>::rehome() {
  if (!device_plasma_) return plasma_.rehome();
  device_plasma_->copy_from(on_host().tiles().front());
  newest_ = Newest::device;
  device_plasma_->migrate();
  if (problem_.variant.sorted) device_plasma_->sort();
}

template class ParticleSet<float>;
template class ParticleSet<double>;

}  // namespace ridgepoint::pic
