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
  bool is_molecule = false;  ///< from a PQR file, in angstroms and elementary charges

  [[nodiscard]] Index count() const { return std::ssize(positions); }

  /// Each row is x, y, z and so many components of a density.
  void append(std::span<const double> rows, int components);
};

/// There is at least one, and all numbers are finite. A binary file is not read if the run, at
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
ParticleSet read_npy(const Comm& comm, const ParticleFile& file, int components,
                     double bytes_a_particle);
ParticleSet read_xyz(const Comm& comm, const TextPieces& text, const ParticleFile& file,
                     int components);
bool is_xyz(const TextPiece& head, const ParticleFile& file);

// For the readers of files without a header.

/// Such as "x y z q".
const char* column_list(int components);

/// Whether the first of so many columns are the wanted ones. A file of sources can serve as
/// targets.
bool fits_without_names(Index width, int components);
std::vector<std::size_t> first_columns(int components);

/// Those that the deck gives by their numbers.
std::vector<std::size_t> numbered_columns(const ParticleFile& file, Index width);

/// Targets with a column to spare might be "n x y z" as well as "x y z q".
void refuse_row_numbers(const ParticleFile& file, std::span<const double> first_column);

}  // namespace ridgepoint::fmm
