#include <bit>
#include <fstream>

#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"
#include "miniapps/iwave_asg/output/tally.hpp"
#include "miniapps/iwave_asg/par/shot_records.hpp"
#include "miniapps/iwave_asg/par/translate.hpp"

namespace ridgepoint::iwave {

// The new file takes the old one's place only when it is complete.
void fill_data_file(const DataFile& data, const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  const fs::path path = fs::canonical(data.path);
  const ShotRecords shots(path);
  const TraceLayout& layout = shots.file.layout();
  const bool is_swapped = layout.big_endian != (std::endian::native == std::endian::big);
  const double unit = data.component == Component::pressure ? 1e9 : 1e3;  // GPa, and m/ms
  std::ofstream out(partial_name(path), std::ios::binary);
  for (std::size_t shot = 0; shot < shots.records.size(); ++shot) {
    const hdf5::Reader traces(
        Comm::self(),
        folder / (shots.records.size() > 1 ? shot_folder_name(shot) : "") / "traces.h5");
    for (Index n = 0; n < shots.records[shot].traces; ++n) {
      const Index trace = shots.records[shot].first_trace + n;
      out << read_bytes(path, trace * layout.trace_bytes(), segy::trace_header_size);
      for (const double value : traces.read<double>(
               name_of(data.component), hdf5::select_rows(std::vector{n}, layout.samples))) {
        auto bytes =
            std::bit_cast<std::array<char, sizeof(float)>>(static_cast<float>(value / unit));
        if (is_swapped) std::ranges::reverse(bytes);
        out.write(bytes.data(), bytes.size());
      }
    }
  }
  out.close();
  if (!out) give_up_writing(path);
  fs::permissions(partial_name(path), fs::status(path).permissions());
  fs::rename(partial_name(path), path);
}

}  // namespace ridgepoint::iwave
