#include "miniapps/iwave_asg/solver/sources.hpp"

#include "miniapps/iwave_asg/setup/interpolation.hpp"

namespace ridgepoint::iwave {
namespace {

double rate(const Problem& problem, const Source& source, Index step) {
  if (problem.correction)
    return source.amplitude * (*problem.correction->injections)[source.wavelet].rate(step);
  const Wavelet& wavelet = problem.config.wavelets[source.wavelet];
  return source.amplitude * wavelet((static_cast<double>(step) + 0.5) * problem.time.dt);
}

}  // namespace

template <class Real>
Sources<Real>::Sources(const Problem& problem, const GridSpan<Real>& bulk_modulus)
    : problem_(problem) {
  const Grid& grid = problem.config.grid;
  const Box subdomain = problem.subdomain();
  for (const Source& source : problem.config.sources) {
    const PointStencil stencil = point_stencil(grid, source.position, Component::pressure);
    const Box mine = intersect(stencil.box, subdomain);
    if (mine.empty()) continue;
    for_each_point(mine, [&](const Index3& at) {
      const double modulus =
          bulk_modulus(at[0] - subdomain.lo[0], at[1] - subdomain.lo[1], at[2] - subdomain.lo[2]);
      taps_.push_back({subdomain.offset(at), sources_.size(),
                       problem.time.dt * modulus * stencil.weight(at) / grid.cell_volume()});
    });
    sources_.push_back(source);
  }
  // Stable, so that sources which share a node are added in the deck's order.
  std::ranges::stable_sort(taps_, {}, &Tap::offset);
  std::vector<Index> offsets(taps_.size());
  std::ranges::transform(taps_, offsets.begin(), &Tap::offset);
  nodes_ = NodeList(subdomain, offsets);
}

template <class Real>
void Sources<Real>::prepare(Index first_step, Index steps) {
  first_step_ = first_step;
  rates_.clear();
  for (Index step = first_step; step < first_step + steps; ++step) {
    for (const Source& source : sources_) rates_.push_back(rate(problem_, source, step));
  }
}

template <class Real>
void Sources<Real>::inject(Index step, const GridSpan<Real>& pressure, const Box& block) const {
  const std::size_t first = (step - first_step_) * sources_.size();
  nodes_.for_each_in(block, [&](Index n, const Index3& at) {
    pressure(at) += static_cast<Real>(taps_[n].weight * rates_[first + taps_[n].source]);
  });
}

double injected_volume(const Problem& problem, Index step) {
  double volume = 0;
  for (const Source& source : problem.config.sources) {
    volume += std::abs(rate(problem, source, step)) * problem.time.dt;
  }
  return volume;
}

template class Sources<float>;
template class Sources<double>;

}  // namespace ridgepoint::iwave
