#include "miniapps/pvfmm_vlist/output/results_file.hpp"

#include "common/io/hdf5.hpp"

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
  }
  writer.commit();
}

}  // namespace ridgepoint::fmm
