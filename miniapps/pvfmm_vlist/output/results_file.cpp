#include "miniapps/pvfmm_vlist/output/results_file.hpp"

#include "common/io/hdf5.hpp"
#include "miniapps/pvfmm_vlist/output/chemistry.hpp"

namespace ridgepoint::fmm {
namespace {

void write_rows(hdf5::Writer& writer, const std::string& name, const std::string& unit,
                const ParticleSet& set, Index width, std::span<const double> values) {
  const hdf5::Shape shape = width == 1 ? hdf5::Shape{set.total} : hdf5::Shape{set.total, width};
  writer.create<double>(name, shape, unit);
  writer.fill<double>(name, hdf5::select_slab(shape, set.first, set.count()), values);
}

std::vector<double> columns(std::span<const double> rows, std::size_t width, int first, int count) {
  std::vector<double> values;
  values.reserve(rows.size() / width * count);
  for (std::size_t row = 0; row < rows.size(); row += width)
    values.insert(values.end(), &rows[row + first], &rows[row + first] + count);
  return values;
}

/// The force on an atom is minus its charge times the gradient.
void write_for_chemists(hdf5::Writer& writer, const Problem& problem,
                        std::span<const double> fields, std::size_t width) {
  const auto write_potential = [&](const char* name, const char* unit, double factor) {
    std::vector<double> values = columns(fields, width, 0, 1);
    for (double& value : values) value *= factor;
    write_rows(writer, name, unit, problem.targets(), 1, values);
  };
  write_potential("potential_volts", "V", chemistry::volts);
  write_potential("potential_kcal_per_mol_e", "kcal/(mol e)", chemistry::kcal_per_mol);
  if (width == 1 || problem.other_targets) return;
  std::vector<double> forces = columns(fields, width, 1, 3);
  for (std::size_t n = 0; n < forces.size(); ++n)
    forces[n] *= -problem.sources.densities[n / 3] * chemistry::kcal_per_mol;
  write_rows(writer, "force_kcal_per_mol_angstrom", "kcal/(mol angstrom)", problem.sources, 3,
             forces);
}

}  // namespace

void write_results(const std::filesystem::path& folder, const Problem& problem,
                   std::span<const double> fields) {
  const Region region("output", Region::Kind::io);
  const Quantity quantity = problem.config.method.quantity;
  const ParticleSet& sources = problem.sources;
  const ParticleSet& targets = problem.targets();
  hdf5::Writer writer(problem.comm, folder / results_name, "pvfmm_vlist results", results_format);
  write_rows(writer, "positions", "length", sources, 3, coordinates(sources.positions));
  if (problem.other_targets)
    write_rows(writer, "targets", "length", targets, 3, coordinates(targets.positions));
  if (quantity == Quantity::velocity) {
    write_rows(writer, "forces", "force", sources, 3, sources.densities);
    write_rows(writer, "velocity", "force/(viscosity length)", targets, 3, fields);
  } else {
    const int width = field_components(quantity);
    write_rows(writer, "charges", "charge", sources, 1, sources.densities);
    write_rows(writer, "potential", "charge/length", targets, 1, columns(fields, width, 0, 1));
    if (width > 1)
      write_rows(writer, "gradient", "charge/length^2", targets, 3, columns(fields, width, 1, 3));
    if (sources.is_molecule) write_for_chemists(writer, problem, fields, width);
  }
  if (const auto period = problem.config.method.period) writer.attribute("periodic", *period);
  writer.commit();
}

}  // namespace ridgepoint::fmm
