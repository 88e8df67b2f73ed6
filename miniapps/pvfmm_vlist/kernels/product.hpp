// What a product kernel is given: a batch of target groups, and the spectra that it needs.
#pragma once

#include <cstdint>
#include <vector>

#include "miniapps/pvfmm_vlist/kernels/spectra.hpp"

namespace ridgepoint::fmm {

/// A source and the table entry that goes with it, as distances in numbers from the start of a
/// layer.
struct Term {
  std::uint32_t source;
  std::uint32_t table;
};

/// Targets are numbered 8 group + box. Each M2L pair is in one link or is one single.
struct Batch {
  /// A whole group acting on a whole group: 64 products, some with zeros. The term is for box 0 of
  /// each. Those of group g lie from first_link[g] to first_link[g + 1], by direction.
  std::vector<Term> links;
  std::vector<std::uint32_t> first_link{0};

  /// One box acting on one box. Those of target t lie from first_single[t] to first_single[t + 1].
  std::vector<Term> singles;
  std::vector<std::uint32_t> first_single{0};

  std::vector<std::uint8_t> targets;   ///< for each group, the boxes that are wanted, as bits
  std::vector<std::uint32_t> sources;  ///< where each group lies that the terms name

  [[nodiscard]] Index groups() const { return std::ssize(targets); }
};

/// A kernel sets the wanted targets' spectra to the sum of their terms.
template <class Real>
struct Product {
  SpectrumLayout layout;
  const Batch& batch;
  const Real* table;
  const Real* sources;
  Real* targets;
  bool prefetch;

  // For a variant on the device: the batch's lists of these names there.
  const Term* links = nullptr;
  const std::uint32_t* first_link = nullptr;
};

}  // namespace ridgepoint::fmm
