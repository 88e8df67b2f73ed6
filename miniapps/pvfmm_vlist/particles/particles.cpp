#include "miniapps/pvfmm_vlist/particles/particles.hpp"

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"

namespace ridgepoint::fmm {
namespace {

ParticleSet read_file(const Comm& comm, const ParticleFile& file, int components,
                      double bytes_a_particle) {
  bool is_hdf5 = false;
  std::string magic;
  comm.on_root([&] {
    is_hdf5 = input_size(file.path) > 0 && hdf5::is_hdf5(file.path);
    magic = read_bytes(file.path, 0, 6);
    if (magic.starts_with("PK\x03\x04")) {
      throw bad_input("'{}' is a zip archive, such as .npz or .xlsx; save it as .npy or CSV",
                      file.path.string());
    }
  });
  const auto refuse = [&](const char* key, const char* kind) {
    return comm.shared(bad_input("'{}' is {}, so '{}' does not apply; leave it out",
                                 file.path.string(), kind, key));
  };
  if (comm.any(is_hdf5)) {
    if (!file.columns.empty()) throw refuse("columns", "HDF5");
    return read_hdf5(comm, file, components, bytes_a_particle);
  }
  if (comm.any(magic == "\x93NUMPY")) {
    if (!file.datasets.empty()) throw refuse("datasets", "a .npy file");
    return read_npy(comm, file, components, bytes_a_particle);
  }
  const TextPieces text(comm, file.path);
  if (!file.datasets.empty()) throw refuse("datasets", "text");
  if (std::ranges::all_of(text.head().lines, [](const auto& line) { return trim(line).empty(); }))
    throw comm.shared(bad_input("{}:1: the file is empty", file.path.string()));
  if (comm.together([&] { return is_xyz(text.head(), file); }))
    return read_xyz(comm, text, file, components);
  if (!is_pqr(text.head())) return read_table(comm, text, file, components);
  if (!file.columns.empty()) throw refuse("columns", "PQR");
  return read_pqr(text, file, components);
}

}  // namespace

void ParticleSet::append(std::span<const double> rows, int components) {
  for (auto row = rows.begin(); row != rows.end(); row += 3 + components) {
    positions.push_back({row[0], row[1], row[2]});
    densities.insert(densities.end(), row + 3, row + 3 + components);
  }
}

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
