#include "miniapps/iwave_asg/par/shot_records.hpp"

#include "common/base/error.hpp"

namespace ridgepoint::iwave {

ShotRecords::ShotRecords(const std::filesystem::path& path)
    : file(path, FileFormat::su),
      start(file.delay(file.header(0)) / 1e3),
      interval(file.sample_interval() / 1e6) {
  if (interval <= 0)
    throw bad_input("'{}' has no sample interval (dt) in its headers", path.string());
  for (Index trace = 0; trace < file.layout().traces(); ++trace) {
    const TraceHeader header = file.header(trace);
    if (file.delay(header) / 1e3 != start)
      throw bad_input("trace {} of '{}' starts at another time (delrt) than the first", trace + 1,
                      path.string());
    const Point source = file.source_position(header);
    if (records.empty() || records.back().source != source) records.push_back({source, trace, 0});
    ++records.back().traces;
  }
}

bool ShotRecords::has_geometry_of(const ShotRecords& other) const {
  if (records != other.records || start != other.start || interval != other.interval ||
      file.layout().samples != other.file.layout().samples)
    return false;
  for (Index trace = 0; trace < file.layout().traces(); ++trace) {
    if (receiver(trace) != other.receiver(trace)) return false;
  }
  return true;
}

}  // namespace ridgepoint::iwave
