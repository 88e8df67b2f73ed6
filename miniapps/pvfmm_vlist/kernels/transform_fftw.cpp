// The surface is put in the corner of a grid of zeros, and all of that is transformed.
#include "common/base/fftw.hpp"
#include "miniapps/pvfmm_vlist/kernels/transform.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"

namespace ridgepoint::fmm {
namespace {

template <class Real>
class FftwTransform final : public Transform<Real> {
 public:
  explicit FftwTransform(const SpectrumLayout& layout)
      : layout_(layout), lattice_(surface_lattice(layout.order)), grid_(layout.grid) {}

  void forward(const Surfaces& densities, Real* group) override {
    for_each_signal(densities, [&](const double* values, Index line) {
      grid_.clear();
      for (std::size_t n = 0; n < lattice_.size(); ++n)
        grid_[lattice_[n]] = values[n * layout_.components];
      grid_.forward();
      layout_.for_each_frequency([&](Index n, Index layer, Index lane) {
        Real* const place = group + layer * layout_.layer_pitch() + line + lane;
        place[0] = static_cast<Real>(grid_.frequency(n)[0]);
        place[layout_.lanes] = static_cast<Real>(grid_.frequency(n)[1]);
      });
    });
  }

  void add_inverse(const Real* group, const Surfaces& check_values) override {
    for_each_signal(check_values, [&](double* values, Index line) {
      layout_.for_each_frequency([&](Index n, Index layer, Index lane) {
        const Real* const place = group + layer * layout_.layer_pitch() + line + lane;
        grid_.frequency(n)[0] = place[0];
        grid_.frequency(n)[1] = place[layout_.lanes];
      });
      grid_.inverse();
      for (std::size_t n = 0; n < lattice_.size(); ++n)
        values[n * layout_.components] += grid_[lattice_[n]];
    });
  }

 private:
  /// Calls `visit(first value, place of its line in a layer)` for each component of each box.
  template <class Visit>
  void for_each_signal(const Surfaces& surfaces, Visit visit) const {
    for (int box = 0; box < 8; ++box) {
      for (int c = 0; c < layout_.components && surfaces[box] != nullptr; ++c)
        visit(surfaces[box] + c, box * layout_.box_pitch() + c * layout_.line());
    }
  }

  SpectrumLayout layout_;
  std::vector<Index3> lattice_;
  FftwGrid grid_;
};

}  // namespace

template <class Real>
std::unique_ptr<Transform<Real>> fftw_transform(const SpectrumLayout& layout) {
  return std::make_unique<FftwTransform<Real>>(layout);
}

template std::unique_ptr<Transform<float>> fftw_transform(const SpectrumLayout&);
template std::unique_ptr<Transform<double>> fftw_transform(const SpectrumLayout&);

}  // namespace ridgepoint::fmm
