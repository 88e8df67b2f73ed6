// The interactions of the FMM but for the V-list, on one rank's boxes. None communicates.
#pragma once

#include <memory>

#include "miniapps/pvfmm_vlist/exchange/domain.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"
#include "miniapps/pvfmm_vlist/operators/translations.hpp"

namespace ridgepoint::fmm {

/// What an evaluation works on, in the tree's order and units.
struct State {
  State(const Domain& domain, Quantity quantity, int order);

  void to_host() const;
  void to_device() const;

  Index expansion_size;
  Mirrored<double> densities;   ///< [source][component]
  Mirrored<double> fields;      ///< [target][component]
  Mirrored<double> multipoles;  ///< [node][point][component]
  Mirrored<double> locals;      ///< the same; check values until downward() has solved for them
  Mirrored<double> constants;   ///< [node][component]: the uniform part of each local expansion
};

class Passes {
 public:
  virtual ~Passes() = default;

  /// Sources and children's multipoles to multipoles (S2M, M2M).
  virtual void upward(const Stage& stage) = 0;

  /// For so many of the rank's own leaves.
  virtual void u_list(Index first, Index count) = 0;
  virtual void x_list() = 0;

  /// Check values and the parent's local expansion to local expansions (L2L).
  virtual void downward(const Stage& stage) = 0;

  /// Local expansions and the W-list to the targets (L2T, M2T).
  virtual void to_targets() = 0;
};

// The domain, the state and the translations must outlive the passes. Those on the host work on the
// state's mirrors.
std::unique_ptr<Passes> host_passes(const Domain& domain, const State& state, const Method& method,
                                    const Translations& translations, const Variant& variant);
std::unique_ptr<Passes> device_passes(const Domain& domain, const State& state,
                                      const Method& method, const Translations& translations);

}  // namespace ridgepoint::fmm
