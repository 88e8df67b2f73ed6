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

/// One thread adds all the sources of a node, in the deck's order.
template <class Real>
struct AddSources {
  GridSpan<Real> pressure;
  const Index* first_taps;
  const SourceTap* taps;
  const double* rates;

  KOKKOS_FUNCTION void operator()(Index node, const Index3& at) const {
    for (Index n = first_taps[node]; n < first_taps[node + 1]; ++n)
      pressure(at) += static_cast<Real>(taps[n].weight * rates[taps[n].source]);
  }
};

}  // namespace

template <class Real>
Sources<Real>::Sources(const Problem& problem, const Field<Real>& bulk_modulus,
                       Index most_steps_a_sweep, bool on_device)
    : problem_(problem) {
  const Grid& grid = problem.config.grid;
  const Box subdomain = problem.subdomain();
  std::vector<SourceTap> taps;
  bulk_modulus.on_host(Access::read, [&](const GridSpan<Real>& moduli) {
    for (const Source& source : problem.config.sources) {
      const PointStencil stencil = point_stencil(grid, source.position, Component::pressure);
      const Box mine = intersect(stencil.box, subdomain);
      if (mine.empty()) continue;
      for_each_point(mine, [&](const Index3& at) {
        const double modulus =
            moduli(at[0] - subdomain.lo[0], at[1] - subdomain.lo[1], at[2] - subdomain.lo[2]);
        taps.push_back({subdomain.offset(at), std::ssize(sources_),
                        problem.time.dt * modulus * stencil.weight(at) / grid.cell_volume()});
      });
      sources_.push_back(source);
    }
  });
  std::ranges::stable_sort(taps, {}, &SourceTap::offset);
  std::vector<Index> offsets;
  std::vector<Index> first_taps;
  for (Index n = 0; n < std::ssize(taps); ++n) {
    if (n > 0 && taps[n].offset == offsets.back()) continue;
    offsets.push_back(taps[n].offset);
    first_taps.push_back(n);
  }
  first_taps.push_back(std::ssize(taps));
  nodes_ = NodeList(subdomain, offsets, on_device);
  first_taps_ = copy_to_device("first taps", first_taps);
  taps_ = copy_to_device("taps", taps);
  rates_ = device_view<double>("rates", most_steps_a_sweep * std::ssize(sources_));
  rates_on_host_ = mirror_of(rates_);
}

template <class Real>
void Sources<Real>::prepare(Index first_step, Index steps) {
  first_step_ = first_step;
  Index n = 0;
  for (Index step = first_step; step < first_step + steps; ++step) {
    for (const Source& source : sources_) rates_on_host_(n++) = rate(problem_, source, step);
  }
  if (n > 0) Kokkos::deep_copy(rates_, rates_on_host_);
}

template <class Real>
void Sources<Real>::inject(Index step, const GridSpan<Real>& pressure, const Box& block) const {
  const double* const rates = rates_.data() + (step - first_step_) * std::ssize(sources_);
  nodes_.for_each_in(block, AddSources<Real>{pressure, first_taps_.data(), taps_.data(), rates});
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
