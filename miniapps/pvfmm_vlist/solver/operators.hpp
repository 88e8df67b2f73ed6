// What depends on the method and the boxes' shape, but on no position. Each part is made when it is
// first needed, and is kept when the points move.
#pragma once

#include <memory>
#include <optional>
#include <tuple>

#include "miniapps/pvfmm_vlist/operators/translations.hpp"
#include "miniapps/pvfmm_vlist/periodic/cell_sum.hpp"
#include "miniapps/pvfmm_vlist/tree/cube.hpp"
#include "miniapps/pvfmm_vlist/vlist/table.hpp"

namespace ridgepoint::fmm {

/// For one variant.
class Operators {
 public:
  Operators(Quantity quantity, int order, const Cube& cube)
      : quantity_(quantity), order_(order), shape_(cube.shape()), tiling_(cube.tiling()) {}

  [[nodiscard]] Quantity quantity() const { return quantity_; }
  [[nodiscard]] int order() const { return order_; }

  [[nodiscard]] bool suit(Quantity quantity, int order, const Cube& cube) const {
    return quantity == quantity_ && order == order_ && cube.shape() == shape_ &&
           cube.tiling() == tiling_;
  }

  const Translations& translations() {
    return translations_ ? *translations_ : translations_.emplace(quantity_, order_, shape_);
  }

  CellSum& cell_sum() {
    return cell_sum_ ? *cell_sum_ : cell_sum_.emplace(quantity_, order_, shape_, tiling_.cells());
  }

  template <class Real>
  const HostView<Real>& table(const SpectrumLayout& layout) {
    auto& table = std::get<HostView<Real>>(tables_);
    if (table.size() == 0) table = kernel_table<Real>(quantity_, layout, shape_);
    return table;
  }

 private:
  Quantity quantity_;
  int order_;
  Point shape_;
  Tiling tiling_;
  std::optional<Translations> translations_;
  std::optional<CellSum> cell_sum_;
  std::tuple<HostView<float>, HostView<double>> tables_;
};

}  // namespace ridgepoint::fmm
