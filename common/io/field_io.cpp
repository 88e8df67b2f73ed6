#include "common/io/field_io.hpp"

#include <numeric>
#include <vector>

#include "common/base/hash.hpp"

namespace ridgepoint {
namespace {

constexpr Index values_in_a_slab = Index{1} << 22U;

/// Every rank makes the same number of calls.
template <class Visit>
void for_each_slab(const Comm& comm, const Box& box, Visit visit) {
  const Index slabs = comm.max(divide_up(box.size(), values_in_a_slab));
  for (Index n = 0; n < slabs; ++n) visit(box.part(2, slabs, n));
}

}  // namespace

template <class T>
void write_field(hdf5::Writer& writer, const std::string& name, const std::string& unit,
                 const FieldPart<T>& part) {
  writer.create<T>(name, hdf5::shape_of(part.points), unit);
  std::vector<T> values;
  for_each_slab(writer.comm(), part.box, [&](const Box& slab) {
    values.resize(slab.size());
    part.array.pack(slab.relative_to(part.corner), values);
    writer.fill<T>(name, hdf5::select_box(slab), values);
  });
}

template <class T>
void read_field(const hdf5::Reader& reader, const std::string& name, const FieldPart<T>& part) {
  for_each_slab(reader.comm(), part.box, [&](const Box& slab) {
    part.array.unpack(slab.relative_to(part.corner), reader.read<T>(name, hdf5::select_box(slab)));
  });
}

template <class T>
std::uint64_t field_checksum(const Comm& comm, const FieldPart<T>& part) {
  const Box& box = part.box;
  std::vector<std::uint64_t> planes(box.extent(2));
  parallel_rows("checksum", box, [&](Index j, Index k) {
    const Index first = box_of(part.points).offset({box.lo[0], j, k});
    const T* const row =
        &part.array(box.lo[0] - part.corner[0], j - part.corner[1], k - part.corner[2]);
    std::uint64_t sum = 0;
    for (Index i = 0; i < box.extent(0); ++i) sum += checksum_term(first + i, row[i]);
    planes[k - box.lo[2]] += sum;
  });
  return comm.sum(std::reduce(planes.begin(), planes.end()));
}

template void write_field(hdf5::Writer&, const std::string&, const std::string&,
                          const FieldPart<float>&);
template void write_field(hdf5::Writer&, const std::string&, const std::string&,
                          const FieldPart<double>&);
template void read_field(const hdf5::Reader&, const std::string&, const FieldPart<float>&);
template void read_field(const hdf5::Reader&, const std::string&, const FieldPart<double>&);
template std::uint64_t field_checksum(const Comm&, const FieldPart<float>&);
template std::uint64_t field_checksum(const Comm&, const FieldPart<double>&);

}  // namespace ridgepoint
