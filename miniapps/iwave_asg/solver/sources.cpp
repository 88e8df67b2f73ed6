#include "miniapps/iwave_asg/solver/sources.hpp"

namespace ridgepoint::iwave {
namespace {

/// One thread adds all the sources of a node, in the deck's order.
template <class Real>
struct AddSources {
  const Index* first_taps;
  const SourceTap<Real>* taps;
  const double* rates;

  KOKKOS_FUNCTION void operator()(Index node, const Index3& /*at*/) const {
    for (Index n = first_taps[node]; n < first_taps[node + 1]; ++n)
      *taps[n].value += static_cast<Real>(taps[n].weight * rates[taps[n].source]);
  }
};

}  // namespace

double source_rate(const Problem& problem, const Source& source, Half half, Index step) {
  if (problem.correction)
    return source.amplitude *
           (*problem.correction->injections)[source.wavelet][static_cast<int>(half)].rate(step);
  const Wavelet& wavelet = problem.config.wavelets[source.wavelet];
  return source.amplitude *
         wavelet((static_cast<double>(step) + middle_of(half)) * problem.time.dt);
}

template <class Real>
Sources<Real>::Sources(const Problem& problem, const Fields<Real>& fields, Half of_half,
                       Index most_steps_a_sweep, bool on_device)
    : problem_(problem), half_(of_half) {
  std::vector<SourceTap<Real>> taps = source_taps(problem, fields, of_half);
  for (SourceTap<Real>& tap : taps) {
    if (sources_.empty() || sources_.back() != tap.source) sources_.push_back(tap.source);
    tap.source = std::ssize(sources_) - 1;
  }
  std::ranges::stable_sort(taps, {}, &SourceTap<Real>::offset);
  std::vector<Index> offsets;
  std::vector<Index> first_taps;
  for (Index n = 0; n < std::ssize(taps); ++n) {
    if (n > 0 && taps[n].offset == offsets.back()) continue;
    offsets.push_back(taps[n].offset);
    first_taps.push_back(n);
  }
  first_taps.push_back(std::ssize(taps));
  nodes_ = NodeList(problem.subdomain(), offsets, on_device);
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
    for (const Index source : sources_)
      rates_on_host_(n++) = source_rate(problem_, problem_.config.sources[source], half_, step);
  }
  if (n > 0) Kokkos::deep_copy(rates_, rates_on_host_);
}

template <class Real>
void Sources<Real>::inject(Index step, const Box& block) const {
  const double* const rates = rates_.data() + (step - first_step_) * std::ssize(sources_);
  nodes_.for_each_in(block, AddSources<Real>{first_taps_.data(), taps_.data(), rates});
}

template class Sources<float>;
template class Sources<double>;

}  // namespace ridgepoint::iwave
