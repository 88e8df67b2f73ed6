#include "miniapps/pic_deposit/exchange/box_transform.hpp"

#include <fftw3.h>

#include <numeric>

namespace ridgepoint::pic {
namespace {

using Values = BoxTransform::Values;

/// So many values for each rank of a row, one rank after the other.
struct Shares {
  std::vector<int> counts;
  std::vector<int> starts;

  explicit Shares(std::vector<int> each) : counts(std::move(each)), starts(counts.size()) {
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  }
};

Values all_to_all(const Comm& row, const Values& values, const Shares& sent,
                  const Shares& received) {
  Values result(received.starts.back() + received.counts.back());
  const Waiting waiting;
  MPI_Alltoallv(values.data(), sent.counts.data(), sent.starts.data(), MPI_C_DOUBLE_COMPLEX,
                result.data(), received.counts.data(), received.starts.data(), MPI_C_DOUBLE_COMPLEX,
                row.handle());
  return result;
}

/// `values` has so many rows, and the result has them as its columns.
Values transposed(std::span<const std::complex<double>> values, Index rows) {
  Values result(values.size());
  const Index columns = rows == 0 ? 0 : std::ssize(values) / rows;
  for (Index row = 0; row < rows; ++row) {
    for (Index column = 0; column < columns; ++column)
      result[column * rows + row] = values[row * columns + column];
  }
  return result;
}

/// The values are [line][place along the line] if `line_by_line`, and otherwise the other way
/// round.
void transform_lines(Values& values, int length, int sign, bool line_by_line) {
  if (values.empty()) return;
  const auto lines = static_cast<int>(std::ssize(values) / length);
  auto* const data = reinterpret_cast<fftw_complex*>(values.data());
  const int stride = line_by_line ? 1 : lines;
  const int distance = line_by_line ? length : 1;
  fftw_plan plan = fftw_plan_many_dft(1, &length, lines, data, nullptr, stride, distance, data,
                                      nullptr, stride, distance, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
}

}  // namespace

BoxTransform::BoxTransform(const Comm& comm, const Decomposition& ranks)
    : ranks_(ranks), own_(ranks.box(comm.rank())) {
  for (int axis = 0; axis < 3; ++axis) {
    Index3 first = ranks.coordinates(comm.rank());
    first[axis] = 0;
    rows_.push_back(comm.split(static_cast<int>(box_of(ranks.parts).offset(first))));
  }
}

// It takes values in which `axis` is the fastest, and leaves that the slowest. So after x, y and z
// they are in their first order again.
void BoxTransform::along(int axis, int sign, Values& values) const {
  const Comm& row = rows_[axis];
  if (row.size() == 1) {
    transform_lines(values, static_cast<int>(own_.extent(axis)), sign, true);
    values = transposed(values, own_.size() / own_.extent(axis));
    return;
  }
  const Index length = ranks_.points[axis];
  const Index piece = own_.extent(axis);
  const Index lines = own_.size() / piece;
  const auto share = [&](Index count, int rank) {
    return part_begin(count, row.size(), rank + 1) - part_begin(count, row.size(), rank);
  };
  std::vector<int> pieces(row.size());
  std::vector<int> whole_lines(row.size());
  for (int rank = 0; rank < row.size(); ++rank) {
    pieces[rank] = static_cast<int>(share(lines, rank) * piece);
    whole_lines[rank] = static_cast<int>(share(lines, row.rank()) * share(length, rank));
  }
  const Shares mine(std::move(pieces));
  const Shares whole(std::move(whole_lines));
  // Each rank's share is transposed, so that the shares of a line arrive one after the other.
  const auto transpose_shares = [&](auto rows_of) {
    for (int rank = 0; rank < row.size(); ++rank) {
      const auto part = std::span(values).subspan(mine.starts[rank], mine.counts[rank]);
      std::ranges::copy(transposed(part, rows_of(rank)), part.begin());
    }
  };
  transpose_shares([&](int rank) { return share(lines, rank); });
  values = all_to_all(row, values, mine, whole);
  transform_lines(values, static_cast<int>(length), sign, false);
  values = all_to_all(row, values, whole, mine);
  transpose_shares([&](int /*rank*/) { return piece; });
  values = transposed(values, lines);
}

Values BoxTransform::forward(Values values) const {
  for (int axis = 0; axis < 3; ++axis) along(axis, FFTW_FORWARD, values);
  for (auto& mode : values) mode /= static_cast<double>(box_of(ranks_.points).size());
  return values;
}

Values BoxTransform::inverse(Values modes) const {
  for (int axis = 0; axis < 3; ++axis) along(axis, FFTW_BACKWARD, modes);
  return modes;
}

}  // namespace ridgepoint::pic
