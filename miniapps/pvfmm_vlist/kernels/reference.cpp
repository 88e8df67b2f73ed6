// One Hadamard product at a time. It reads two spectra and updates a third for eight flops a
// frequency, so it runs at the speed of the outer caches.
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/hadamard.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"

namespace ridgepoint::fmm {
namespace {

template <class Real>
void add_line(Real* sum, const Real* entry, const Real* source, Index lanes) {
  for (Index re = 0, im = lanes; re < lanes; ++re, ++im) {
    Complex<Real> value{sum[re], sum[im]};
    add_product(value, {entry[re], entry[im]}, {source[re], source[im]});
    sum[re] = value.re;
    sum[im] = value.im;
  }
}

/// target += entry x source, at every frequency.
template <class Real>
void add_pair(const SpectrumLayout& layout, Real* target, const Real* entry, const Real* source) {
  for (Index layer = 0; layer < layout.layers(); ++layer) {
    for (int a = 0; a < layout.components; ++a) {
      for (int b = 0; b < layout.components; ++b) {
        add_line(target + layer * layout.layer_pitch() + a * layout.line(),
                 entry + layer * layout.table_pitch() + tensor_component(a, b) * layout.line(),
                 source + layer * layout.layer_pitch() + b * layout.line(), layout.lanes);
      }
    }
  }
}

template <class Real>
void one_at_a_time(const Product<Real>& product) {
  const SpectrumLayout layout = product.layout;
  const Term* const terms = product.batch.singles.data();
  const std::uint32_t* const first = product.batch.first_single.data();
  const Real* const table = product.table;
  const Real* const sources = product.sources;
  Real* const targets = product.targets;
  parallel_tasks("product", 8 * product.batch.groups(), [&](Index t) {
    Real* const target = targets + t / 8 * layout.group_pitch() + t % 8 * layout.box_pitch();
    for (Index layer = 0; layer < layout.layers(); ++layer) {
      for (Index n = 0; n < layout.box_pitch(); ++n) target[layer * layout.layer_pitch() + n] = 0;
    }
    for (std::uint32_t n = first[t]; n < first[t + 1]; ++n)
      add_pair(layout, target, table + terms[n].table, sources + terms[n].source);
  });
}

const bool registered = register_variant(
    {.name = "reference",
     .description = "transforms with FFTW, and computes one Hadamard (pointwise) product at a time",
     .rung = 0,
     .terms = Terms::singles,
     .vector_bytes = whole_planes},
    [](const auto& product) { one_at_a_time(product); });

}  // namespace
}  // namespace ridgepoint::fmm
