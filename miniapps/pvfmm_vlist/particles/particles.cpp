#include "miniapps/pvfmm_vlist/particles/particles.hpp"

#include "common/base/text.hpp"
#include "common/io/hdf5.hpp"

namespace ridgepoint::fmm {
namespace {

ParticleSet read_file(const Comm& comm, const ParticleFile& file, int components,
                      double bytes_a_particle) {
  bool is_hdf5 = false;
  comm.on_root([&] { is_hdf5 = input_size(file.path) > 0 && hdf5::is_hdf5(file.path); });
  const auto refuse = [&](const char* key, const char* kind) {
    return comm.shared(bad_input("'{}' is {}, so '{}' does not apply; leave it out",
                                 file.path.string(), kind, key));
  };
  if (comm.any(is_hdf5)) {
    if (!file.columns.empty()) throw refuse("columns", "HDF5");
    return read_hdf5(comm, file, components, bytes_a_particle);
  }
  const TextPieces text(comm, file.path);
  if (!file.datasets.empty()) throw refuse("datasets", "text");
  if (std::ranges::all_of(text.head().lines, [](const auto& line) { return trim(line).empty(); }))
    throw comm.shared(bad_input("{}:1: the file is empty", file.path.string()));
  if (!is_pqr(text.head())) return read_table(comm, text, file, components);
  if (!file.columns.empty()) throw refuse("columns", "PQR");
  return read_pqr(text, file, components);
}

}  // namespace

ParticleSet load_particles(const Comm& comm, const ParticleConfig& config,
                           double bytes_a_particle) {
  ParticleSet set = deck::at_key(config.where, [&] {
    if (const auto* const file = std::get_if<ParticleFile>(&config.origin))
      return read_file(comm, *file, config.components, bytes_a_particle);
    const auto& generator = std::get<Generator>(config.origin);
    return generate(generator, config.components,
                    part_begin(generator.count, comm.size(), comm.rank()),
                    part_begin(generator.count, comm.size(), comm.rank() + 1));
  });
  set.first = comm.exscan(set.count());
  set.total = comm.sum(set.count());
  if (set.total == 0) throw comm.shared(config.where.error("the file holds no particles"));
  return set;
}

}  // namespace ridgepoint::fmm
