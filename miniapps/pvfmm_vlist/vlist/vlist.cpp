#include "miniapps/pvfmm_vlist/vlist/vlist.hpp"

#include "common/instrument/region.hpp"
#include "common/parallel/threads.hpp"
#include "miniapps/pvfmm_vlist/kernels/transform.hpp"
#include "miniapps/pvfmm_vlist/kernels/transform_teams.hpp"
#include "miniapps/pvfmm_vlist/kernels/work.hpp"
#include "miniapps/pvfmm_vlist/operators/surface.hpp"
#include "miniapps/pvfmm_vlist/vlist/plan.hpp"

namespace ridgepoint::fmm {
namespace {

template <class Real>
SpectrumLayout layout_for(Quantity quantity, int order, const Variant& variant) {
  const int grid =
      2 * order - (variant.transforms == Transforms::fftw_doubled && !variant.on_device ? 0 : 1);
  SpectrumLayout layout{order, grid, density_components(quantity),
                        std::max<Index>(variant.vector_bytes / sizeof(Real), 1)};
  if (variant.vector_bytes == whole_planes) layout.lanes = grid * layout.half();
  return layout;
}

Work product_work(const Step& step, const SpectrumLayout& layout, int value_bytes) {
  const Work work{static_cast<double>(step.products) * product_flops(layout.components),
                  static_cast<double>(step.boxes) * product_bytes(layout.components, value_bytes)};
  return work * frequencies(layout.grid);
}

template <class Real>
class BatchedVList {
 public:
  BatchedVList(const Octree& tree, const Lists& lists, Operators& operators, const Variant& variant,
               const VListOptions& options)
      : tree_(tree),
        layout_(layout_for<Real>(operators.quantity(), operators.order(), variant)),
        product_(std::get<ProductFunction<Real>>(variant.product)),
        prefetch_(options.prefetch),
        plan_(make_plan(tree, lists, layout_, variant.terms, options.block)),
        sources_(zeroed_on_host<Real>("source_spectra", plan_.slots * layout_.group_pitch())),
        targets_(zeroed_on_host<Real>(
            "target_spectra",
            std::min(options.block, std::ssize(lists.families)) * layout_.group_pitch())) {
    if (plan_.steps.empty()) return;
    table_ = operators.table<Real>(layout_);
    for (int n = 0; n < thread_count(); ++n) {
      if (variant.transforms != Transforms::pruned) {
        transforms_.push_back(fftw_transform<Real>(layout_));
      } else if constexpr (!is_gpu_build) {
        transforms_.push_back(pruned_transform<Real>(layout_));
      }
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
    region.declare(product_work(step, layout_, sizeof(Real)));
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
  VListPlan plan_;
  HostView<Real> sources_;
  HostView<Real> targets_;
  HostView<Real> table_;
  std::vector<std::shared_ptr<Transform<Real>>> transforms_;  ///< one for each thread
};

/// The same steps with kernels on the device.
template <class Real>
class DeviceVList {
 public:
  DeviceVList(const Octree& tree, const Lists& lists, Operators& operators, const Variant& variant,
              const VListOptions& options)
      : transforms_(layout_for<Real>(operators.quantity(), operators.order(), variant)),
        product_(std::get<ProductFunction<Real>>(variant.product)) {
    const SpectrumLayout& layout = transforms_.layout;
    const Index block = std::max(options.block, least_numbers_in_a_block / layout.group_pitch());
    VListPlan plan = make_plan(tree, lists, layout, Terms::links, block);
    if (plan.steps.empty()) return;
    sources_ = zeroed_view<Real>("source_spectra", plan.slots * layout.group_pitch());
    targets_ = zeroed_view<Real>(
        "target_spectra", std::min(block, std::ssize(lists.families)) * layout.group_pitch());
    table_ = copy_to_device<Real>("kernel_table", span_of(operators.table<Real>(layout)));
    for (Step& step : plan.steps) steps_.push_back(on_the_device(tree, std::move(step)));
  }

  void operator()(std::span<double> multipoles, std::span<double> check_values) const {
    for (const auto& [step, sources, targets, links, first_link] : steps_) {
      {
        const Region region("forward");
        transforms_.forward(sources, multipoles.data(), sources_.data());
      }
      {
        const Region region("product");
        region.declare(product_work(step, transforms_.layout, sizeof(Real)));
        product_({transforms_.layout, step.batch, table_.data(), sources_.data(), targets_.data(),
                  false, links.data(), first_link.data()});
      }
      const Region region("inverse");
      transforms_.add_inverse(targets, targets_.data(), check_values.data());
    }
  }

 private:
  struct DeviceStep {
    Step step;
    DeviceView<GroupOfBoxes> sources;
    DeviceView<GroupOfBoxes> targets;
    DeviceView<Term> links;
    DeviceView<std::uint32_t> first_link;
  };

  static DeviceStep on_the_device(const Octree& tree, Step step) {
    const auto group = [&](NodeId parent, unsigned boxes, Index slot) {
      GroupOfBoxes result{slot, {-1, -1, -1, -1, -1, -1, -1, -1}};
      for_each_bit(boxes, [&](int c) { result.rows[c] = tree[parent].children[c]; });
      return result;
    };
    std::vector<GroupOfBoxes> sources;
    std::vector<GroupOfBoxes> targets;
    sources.reserve(step.to_transform.size());
    targets.reserve(step.batch.groups());
    for (const Step::Source& source : step.to_transform)
      sources.push_back(group(source.parent, tree[source.parent].with_sources, source.slot));
    for (Index n = 0; n < step.batch.groups(); ++n)
      targets.push_back(group(step.parents[n], step.batch.targets[n], n));
    DeviceStep result{{},
                      copy_to_device("groups", sources),
                      copy_to_device("groups", targets),
                      copy_to_device("links", step.batch.links),
                      copy_to_device("links", step.batch.first_link)};
    result.step = std::move(step);
    return result;
  }

  TeamTransforms transforms_;
  ProductFunction<Real> product_;
  std::vector<DeviceStep> steps_;
  DeviceView<Real> sources_;
  DeviceView<Real> targets_;
  DeviceView<Real> table_;
};

template <class Real>
VList vlist_in(const Octree& tree, const Lists& lists, Operators& operators, const Variant& variant,
               const VListOptions& options) {
  if (variant.on_device) return DeviceVList<Real>(tree, lists, operators, variant, options);
  return BatchedVList<Real>(tree, lists, operators, variant, options);
}

}  // namespace

VList make_vlist(const Octree& tree, const Lists& lists, Operators& operators,
                 const Variant& variant, const VListOptions& options) {
  const Region region("v_list");
  return (options.single_precision ? vlist_in<float> : vlist_in<double>)(tree, lists, operators,
                                                                         variant, options);
}

}  // namespace ridgepoint::fmm
