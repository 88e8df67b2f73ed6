#include "miniapps/pvfmm_vlist/periodic/far_images.hpp"

namespace ridgepoint::fmm {

FarImages::FarImages(const Domain& domain, const State& state, Operators& operators)
    : state_(state), all_cells_(box_of(domain.cube.tiling().cells()).size()), owners_(domain.comm) {
  const Region region("images");
  const Tiling& tiling = domain.cube.tiling();
  for (NodeId id = 0; id < domain.tree.size(); ++id) {
    const Node& node = domain.tree[id];
    if (node.owned && node.octant.level() == tiling.top())
      own_.push_back({id, box_of(tiling.cells()).offset(node.octant.cell())});
  }
  owners_ = domain.comm.split(own_.empty() ? 0 : 1);
  domain.comm.together([&] {
    if (!own_.empty()) sum_ = &operators.cell_sum();
  });
}

void FarImages::add() const {
  const Region region("images");
  if (own_.empty()) return;
  const Index size = state_.expansion_size;
  const Index first_rows = (own_.back().node + 1) * size;  // nodes are sorted by level
  state_.multipoles.to_host(first_rows);
  std::vector<double> values(all_cells_ * size);
  for (const auto& [node, place] : own_)
    std::copy_n(&state_.multipoles.host(node * size), size, &values[place * size]);
  owners_.reduce_in_place(std::span(values), MPI_SUM);
  (*sum_)(values);
  state_.locals.to_host(first_rows);
  for (const auto& [node, place] : own_) {
    for (Index n = 0; n < size; ++n)
      state_.locals.host(node * size + n) += values[place * size + n];
  }
  state_.locals.to_device(first_rows);
}

}  // namespace ridgepoint::fmm
