// Snapshots of the model's nodes: one HDF5 file each, and snapshots.xdmf as their index.
//
// With the time correction, a snapshot is a weighted sum of the levels around its time, so it is
// written some steps after that time. Snapshots that are close together are summed side by side.
#pragma once

#include <filesystem>
#include <map>
#include <vector>

#include "common/app/checkpoint.hpp"
#include "common/parallel/halo_exchange.hpp"
#include "miniapps/iwave_asg/setup/fields.hpp"

namespace ridgepoint::iwave {

inline constexpr int snapshot_format = 1;

/// Bytes that the unfinished sums take on a rank, at most.
double snapshot_memory(const Problem& problem);

/// Defined for float and double. All but next_level() are collective.
template <class Real>
class Snapshots {
 public:
  /// The problem and the fields must outlive it.
  Snapshots(const Problem& problem, const Fields<Real>& fields);

  /// The first level after this one that take() has to see.
  [[nodiscard]] Index next_level(Index level) const;

  /// Adds a level to the sums that use it, and writes those that are then complete.
  void take(const std::filesystem::path& folder, Index level);

  void save(CheckpointWriter& writer);

  /// Returns the number of snapshots that were under way at `level`, and that the checkpoint lacks
  /// because the deck then asked for others. They are left out.
  Index restore(const CheckpointReader& reader, Index level);

 private:
  struct Sum {
    std::array<std::vector<double>, 2> weights;  ///< for each half step, and each level
    std::vector<Field<Real>> values;             ///< for each component, on this rank's model nodes
  };

  [[nodiscard]] Sum empty_sum(Index step) const;
  [[nodiscard]] FieldPart<Real> part_of(const GridSpan<Real>& values) const;
  void fill_halos();
  void add(Sum& sum, Index term) const;
  void write(const std::filesystem::path& folder, Index step, const Sum& sum) const;

  const Problem& problem_;
  const Fields<Real>& fields_;
  std::optional<HaloExchange<Real>> halos_;  ///< of the velocity, for its derivatives
  const TimeDispersion* transform_;          ///< null if a snapshot is simply one level
  Index period_;                             ///< in steps; 0 if there are no snapshots
  Box own_;                                  ///< this rank's model nodes, in the padded grid
  Index next_;                 ///< the step of the first snapshot that has not been begun
  std::map<Index, Sum> sums_;  ///< by step
};

}  // namespace ridgepoint::iwave
