// NumPy's format: a magic string, a version, the length of the header, the header as a Python
// dictionary, and then the array's bytes.
#include <cmath>
#include <map>

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/samples.hpp"
#include "common/parallel/runtime.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"

namespace ridgepoint::fmm {
namespace {

struct NpyArray {
  SampleType type;
  bool big_endian;
  bool by_columns;
  Index rows;
  Index width;
  Index start;  ///< in bytes
};

/// In a dictionary without blanks and quotes, such as {descr:<f8,shape:(5,4),}: what follows `key`,
/// up to one of the characters `ends`.
std::string npy_entry(const std::string& header, std::string_view key, const char* ends) {
  const std::size_t at = header.find(key);
  if (at == std::string::npos) return "";
  const std::string rest = header.substr(at + key.size());
  return rest.substr(0, rest.find_first_of(ends));
}

NpyArray read_npy_header(const std::filesystem::path& file) {
  const std::string name = file.string();
  const std::string lead = read_bytes(file, 0, 12);
  const Error damaged = bad_input("'{}' starts like a .npy file, but its header is damaged", name);
  if (lead.size() < 12) throw Error(damaged);
  const bool is_short = lead[6] == 1;
  const auto length = static_cast<Index>(
      decode_samples(std::span(lead).subspan(8, is_short ? 2 : 4),
                     is_short ? SampleType::uint16 : SampleType::uint32, false)[0]);
  const Index start = is_short ? 10 : 12;
  std::string header = read_bytes(file, start, std::min<Index>(length, 10'000));
  std::erase_if(header, [](char c) { return c == ' ' || c == '\'' || c == '"'; });

  static const std::map<std::string, SampleType> types{
      {"f4", SampleType::float32}, {"f8", SampleType::float64}, {"i1", SampleType::int8},
      {"i2", SampleType::int16},   {"i4", SampleType::int32},   {"i8", SampleType::int64},
      {"u1", SampleType::uint8},   {"u2", SampleType::uint16},  {"u4", SampleType::uint32},
      {"u8", SampleType::uint64}};
  const std::string type = npy_entry(header, "descr:", ",}");
  const std::string order = npy_entry(header, "fortran_order:", ",}");
  if (type.empty() || !is_among(order, {"True", "False"})) throw Error(damaged);
  if (!types.contains(type.substr(1))) {
    throw bad_input(
        "'{}' does not hold plain real numbers; save one float64 array with a row for each point",
        name);
  }
  std::vector<Index> shape;
  for (const std::string& extent : split(npy_entry(header, "shape:(", ")"), ',')) {
    const double number = parse_number(extent).value_or(-1);
    if (number >= 0 && number < 1e15) shape.push_back(static_cast<Index>(number));
  }
  if (shape.size() != 2)
    throw bad_input("the array in '{}' must have two axes, with a row for each point", name);
  const NpyArray array{types.at(type.substr(1)),
                       type[0] == '>',
                       order == "True",
                       shape[0],
                       shape[1],
                       start + length};
  const double bytes =
      static_cast<double>(array.rows) * static_cast<double>(array.width) * sample_bytes(array.type);
  if (bytes > static_cast<double>(input_size(file) - array.start))
    throw bad_input("'{}' ends before its {} x {} numbers do", name, array.rows, array.width);
  return array;
}

std::vector<std::size_t> npy_columns(const NpyArray& array, const ParticleFile& file,
                                     int components) {
  if (!file.columns.empty()) return numbered_columns(file, array.width);
  if (!fits_without_names(array.width, components)) {
    throw bad_input("'{}' has the shape [{}, {}], but [N, {}] is needed ({}){}", file.path.string(),
                    array.rows, array.width, 3 + components, column_list(components),
                    fits_without_names(array.rows, components) ? "; save it transposed"
                    : array.width > 3 + components ? "; give their column numbers under 'columns'"
                                                   : "");
  }
  return first_columns(components);
}

/// So many rows from `first` on, with the chosen columns only.
std::vector<double> read_npy_rows(const std::filesystem::path& file, const NpyArray& array,
                                  const std::vector<std::size_t>& columns, Index first,
                                  Index count) {
  const auto numbers = [&](Index from, Index length) {
    const Index bytes = sample_bytes(array.type);
    const std::string raw = read_bytes(file, array.start + from * bytes, length * bytes);
    if (std::ssize(raw) < length * bytes) throw failure("'{}' has become shorter", file.string());
    return decode_samples(raw, array.type, array.big_endian);
  };
  std::vector<double> stored;
  if (!array.by_columns) stored = numbers(first * array.width, count * array.width);
  std::vector<double> rows(count * columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    const auto column = static_cast<Index>(columns[c]);
    if (array.by_columns) stored = numbers(column * array.rows + first, count);
    for (Index n = 0; n < count; ++n) {
      const double value = stored[array.by_columns ? n : n * array.width + column];
      if (!std::isfinite(value)) {
        throw bad_input("'{}' has {} at [{}, {}]; every value must be finite", file.string(), value,
                        first + n, column);
      }
      rows[n * columns.size() + c] = value;
    }
  }
  return rows;
}

}  // namespace

ParticleSet read_npy(const Comm& comm, const ParticleFile& file, int components,
                     double bytes_a_particle) {
  const NpyArray array = comm.together([&] { return read_npy_header(file.path); });
  const auto columns = comm.together([&] { return npy_columns(array, file, components); });
  require_memory(
      comm, bytes_a_particle * static_cast<double>(array.rows) / comm.size(),
      fmt::format("a run with the {} particles of '{}'", array.rows, file.path.string()));
  ParticleSet set;
  comm.together([&] {
    if (file.columns.empty() && array.width > 3 + components)
      refuse_row_numbers(file,
                         read_npy_rows(file.path, array, {0}, 0, std::min<Index>(array.rows, 99)));
    const Index at_once = divide_up(Index{1} << 20U, array.width);
    const Index end = part_begin(array.rows, comm.size(), comm.rank() + 1);
    for (Index n = part_begin(array.rows, comm.size(), comm.rank()); n < end; n += at_once)
      set.append(read_npy_rows(file.path, array, columns, n, std::min(at_once, end - n)),
                 components);
  });
  return set;
}

}  // namespace ridgepoint::fmm
