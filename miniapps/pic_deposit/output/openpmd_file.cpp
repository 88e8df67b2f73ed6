#include "miniapps/pic_deposit/output/openpmd_file.hpp"

#include "common/app/build_info.hpp"
#include "common/base/text.hpp"

namespace ridgepoint::pic {
namespace {

std::filesystem::path file_in(const Comm& comm, const std::filesystem::path& folder, Index step) {
  comm.on_root([&] { std::filesystem::create_directories(folder); });
  return folder / fmt::format("step_{:06}.h5", step);
}

}  // namespace

OpenPmdFile::OpenPmdFile(const Problem& problem, const std::filesystem::path& folder, Index step)
    : config_(problem.config),
      writer_(problem.comm, file_in(problem.comm, folder, step), "ridgepoint openPMD", 1),
      base_(fmt::format("/data/{}", step)),
      offset_{static_cast<double>(config_.ring(step).shift) * config_.spacing()[0], 0, 0} {
  std::string date = utc_now("%F %T +0000");
  problem.comm.broadcast(date);
  for (const auto& [name, text] : std::initializer_list<std::pair<const char*, std::string>>{
           {"openPMD", "1.1.0"},
           {"basePath", "/data/%T/"},
           {"meshesPath", "meshes/"},
           {"iterationEncoding", "fileBased"},
           {"iterationFormat", "step_%06T.h5"},
           {"author", "unknown"},
           {"software", "Ridgepoint pic_deposit"},
           {"softwareVersion", build_info.version},
           {"date", date}})
    writer_.ascii_attribute(name, text, "/");
  writer_.typed_attribute<std::uint32_t>("openPMDextension", {0}, "/");
  writer_.group("/data");
  writer_.group(base_);
  writer_.group(base_ + "/meshes");
  number("time", static_cast<double>(step) * config_.dt, base_);
  number("dt", config_.dt, base_);
  number("timeUnitSI", 1, base_);
}

void OpenPmdFile::record(const std::string& path, const Dimension& unit, double lag) {
  writer_.typed_attribute<double>("unitDimension", {unit[0], unit[1], unit[2], unit[3], 0, 0, 0},
                                  path);
  number("timeOffset", 0 - lag * config_.dt, path);
}

void OpenPmdFile::mesh(const std::string& path, const std::vector<int>& axes, const Dimension& unit,
                       double lag) {
  std::vector<std::string> labels;
  std::vector<double> spacing;
  std::vector<double> offset;
  for (const int axis : axes) {
    labels.emplace_back(1, axis_names[axis]);
    spacing.push_back(config_.spacing()[axis]);
    offset.push_back(offset_[axis]);
  }
  record(path, unit, lag);
  writer_.ascii_attribute("geometry", "cartesian", path);
  writer_.ascii_attribute("dataOrder", "C", path);
  writer_.ascii_list_attribute("axisLabels", labels, path);
  writer_.typed_attribute("gridSpacing", spacing, path);
  writer_.typed_attribute("gridGlobalOffset", offset, path);
  number("gridUnitSI", 1, path);
}

void OpenPmdFile::particle_record(const std::string& path, const Dimension& unit, double power,
                                  double lag) {
  record(path, unit, lag);
  writer_.typed_attribute<std::uint32_t>("macroWeighted", {path.ends_with("/weighting") ? 1U : 0U},
                                         path);
  number("weightingPower", power, path);
}

void OpenPmdFile::constant(const std::string& path, double value, Index count) {
  writer_.group(path);
  number("value", value, path);
  writer_.typed_attribute("shape", std::vector{static_cast<std::uint64_t>(count)}, path, true);
  number("unitSI", 1, path);
}

}  // namespace ridgepoint::pic
