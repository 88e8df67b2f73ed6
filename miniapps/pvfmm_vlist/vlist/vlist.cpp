#include "miniapps/pvfmm_vlist/vlist/vlist.hpp"

#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/transform.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/vlist/plan.hpp"
#include "miniapps/pvfmm_vlist/vlist/table.hpp"

namespace ridgepoint::fmm {
namespace {

template <class Real>
SpectrumLayout layout_for(Quantity quantity, int order, const Variant& variant) {
  const int grid = 2 * order - (variant.transforms == Transforms::fftw_doubled ? 0 : 1);
  SpectrumLayout layout{order, grid, density_components(quantity),
                        std::max<Index>(variant.vector_bytes / sizeof(Real), 1)};
  if (variant.vector_bytes == whole_planes) layout.lanes = grid * layout.half();
  return layout;
}

template <class Real>
class BatchedVList {
 public:
  BatchedVList(const Octree& tree, const Lists& lists, Quantity quantity, int order,
               const Variant& variant, const VListOptions& options)
      : tree_(tree),
        layout_(layout_for<Real>(quantity, order, variant)),
        product_(std::get<ProductFunction<Real>>(variant.product)),
        prefetch_(options.prefetch),
        plan_(make_plan(tree, lists, layout_, variant.terms, options.block)),
        sources_("source_spectra", plan_.slots * layout_.group_pitch()),
        targets_("target_spectra",
                 std::min(options.block, std::ssize(lists.families)) * layout_.group_pitch()) {
    if (plan_.steps.empty()) return;
    table_ = kernel_table<Real>(quantity, layout_);
    for (int n = 0; n < thread_count(); ++n) {
      transforms_.push_back(variant.transforms == Transforms::pruned
                                ? pruned_transform<Real>(layout_)
                                : fftw_transform<Real>(layout_));
    }
  }

  void operator()(std::span<double> multipoles, std::span<double> check_values) const {
    for (const Step& step : plan_.steps) {
      forward(step, multipoles);
      multiply(step);
      inverse(step, check_values);
    }
  }

 private:
  [[nodiscard]] Surfaces surfaces(NodeId parent, unsigned boxes, std::span<double> values) const {
    const Index size = surface_points(layout_.order) * layout_.components;
    Surfaces result{};
    for_each_bit(boxes, [&](int c) { result[c] = &values[tree_[parent].children[c] * size]; });
    return result;
  }

  void forward(const Step& step, std::span<double> multipoles) const {
    const Region region("forward");
    parallel_queue("forward", std::ssize(step.to_transform), [&](Index n, int worker) {
      const auto& [parent, slot, in_a_link] = step.to_transform[n];
      Real* const group = sources_.data() + slot * layout_.group_pitch();
      const unsigned boxes = tree_[parent].with_sources;
      if (in_a_link && boxes != 0xFF) std::fill_n(group, layout_.group_pitch(), Real{});
      transforms_[worker]->forward(surfaces(parent, boxes, multipoles), group);
    });
  }

  void multiply(const Step& step) const {
    const Region region("product");
    const Work work{
        static_cast<double>(step.pairs) * product_flops(layout_.components),
        static_cast<double>(step.boxes) * product_bytes(layout_.components, sizeof(Real))};
    region.declare(work * frequencies(layout_.grid));
    product_({layout_, step.batch, table_.data(), sources_.data(), targets_.data(), prefetch_});
  }

  void inverse(const Step& step, std::span<double> check_values) const {
    const Region region("inverse");
    parallel_queue("inverse", step.batch.groups(), [&](Index n, int worker) {
      transforms_[worker]->add_inverse(
          targets_.data() + n * layout_.group_pitch(),
          surfaces(step.parents[n], step.batch.targets[n], check_values));
    });
  }

  const Octree& tree_;
  SpectrumLayout layout_;
  ProductFunction<Real> product_;
  bool prefetch_;
  Plan plan_;
  Buffer<Real> sources_;
  Buffer<Real> targets_;
  Buffer<Real> table_;
  std::vector<std::shared_ptr<Transform<Real>>> transforms_;  ///< one for each thread
};

}  // namespace

VList make_vlist(const Octree& tree, const Lists& lists, Quantity quantity, int order,
                 const Variant& variant, const VListOptions& options) {
  const Region region("v_list");
  if (options.single_precision)
    return BatchedVList<float>(tree, lists, quantity, order, variant, options);
  return BatchedVList<double>(tree, lists, quantity, order, variant, options);
}

}  // namespace ridgepoint::fmm
