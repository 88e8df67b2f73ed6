// Tables in a checkpoint whose rows belong to no rank in particular, such as particles.
#pragma once

#include <numeric>

#include "common/app/checkpoint.hpp"

namespace ridgepoint {

inline std::vector<Index> row_numbers(Index first, Index count) {
  std::vector<Index> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

inline Index read_count(const CheckpointReader& reader, const std::string& name) {
  double value = 0;
  reader.number(name, value);
  return static_cast<Index>(value);
}

/// Refuses a checkpoint that has no steps left to take.
inline Index read_steps_done(const Comm& comm, const CheckpointReader& reader,
                             const std::filesystem::path& file, Index steps) {
  const Index done = read_count(reader, "step");
  if (done >= steps) {
    throw comm.shared(bad_input(
        "--restart: '{}' is already at step {}; set time.steps to a larger number to continue",
        file.string(), done));
  }
  return done;
}

/// Each rank gives its own rows.
template <class T>
void write_table(const Comm& comm, CheckpointWriter& writer, const std::string& name, Index width,
                 std::vector<T>& values) {
  const Index own = std::ssize(values) / width;
  const Index rows = comm.sum(own);
  writer.number(name + " rows", static_cast<double>(rows));
  writer.table<T>(name, {rows, width, row_numbers(comm.exscan(own), own), values});
}

/// One of `parts` even shares of the rows.
template <class T>
std::vector<T> read_table(const CheckpointReader& reader, const std::string& name, Index width,
                          Index parts, Index part) {
  const Index rows = read_count(reader, name + " rows");
  const Index first = part_begin(rows, parts, std::min(part, parts));
  const Index own = part_begin(rows, parts, std::min(part + 1, parts)) - first;
  std::vector<T> values(own * width);
  reader.table<T>(name, {rows, width, row_numbers(first, own), values});
  return values;
}

}  // namespace ridgepoint
