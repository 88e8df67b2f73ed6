// Sources or targets as the user gave them: in their order and units, and spread over the ranks.
#pragma once

#include <vector>

#include "common/io/text_pieces.hpp"
#include "common/parallel/comm.hpp"
#include "miniapps/pvfmm_vlist/config/config.hpp"

namespace ridgepoint::fmm {

/// A rank has consecutive particles, and may have none.
struct ParticleSet {
  std::vector<Point> positions;
  std::vector<double> densities;  ///< [particle][component]
  Index first = 0;
  Index total = 0;

  [[nodiscard]] Index count() const { return std::ssize(positions); }
};

/// There is at least one, and all numbers are finite. An HDF5 file is not read if the run, at
/// `bytes_a_particle`, could not fit. Collective.
ParticleSet load_particles(const Comm& comm, const ParticleConfig& config,
                           double bytes_a_particle = 0);

// The parts of that, which fill in positions and densities only.

/// Particle n depends on the seed and on n alone.
ParticleSet generate(const Generator& generator, int components, Index begin, Index end);
ParticleSet read_hdf5(const Comm& comm, const ParticleFile& file, int components,
                      double bytes_a_particle);
ParticleSet read_table(const Comm& comm, const TextPieces& text, const ParticleFile& file,
                       int components);
ParticleSet read_pqr(const TextPieces& text, const ParticleFile& file, int components);
bool is_pqr(const TextPiece& head);

}  // namespace ridgepoint::fmm
