#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <climits>
#include <numeric>

#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"
#include "common/io/hdf5_handles.hpp"
#include "common/io/shared_files.hpp"
#include "common/parallel/topology.hpp"

namespace ridgepoint::hdf5 {
namespace {

constexpr hssize_t longest_attribute = 4096;

Handle open_attribute(hid_t file, const std::string& owner, const std::string& name) {
  if (H5Aexists_by_name(file, owner.c_str(), name.c_str(), H5P_DEFAULT) <= 0) return {-1, H5Aclose};
  return {H5Aopen_by_name(file, owner.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), H5Aclose};
}

hssize_t length_of(const Handle& attribute) {
  return attribute.valid() ? H5Sget_simple_extent_npoints(Handle(H5Aget_space(attribute), H5Sclose))
                           : 0;
}

bool is_numeric(hid_t type) {
  return H5Tget_class(type) == H5T_FLOAT || H5Tget_class(type) == H5T_INTEGER;
}

herr_t note_dataset(hid_t group, const char* name, const H5L_info_t* /*link*/, void* names) {
  const Handle object(H5Oopen(group, name, H5P_DEFAULT), H5Oclose);
  if (object.valid() && H5Iget_type(object) == H5I_DATASET) {
    static_cast<std::vector<std::string>*>(names)->push_back(std::string("/") + name);
  }
  return 0;
}

/// A chunked dataset can claim any size without taking any room.
void require_room(const Selection& part, double value_bytes, const std::string& name,
                  const std::filesystem::path& file) {
  double bytes = 0;
  for (const Block& block : part)
    bytes +=
        std::accumulate(block.count.begin(), block.count.end(), value_bytes, std::multiplies{});
  if (bytes < 1e8 || bytes < available_node_memory()) return;
  throw bad_input(
      "one rank's part of {} in '{}' needs {} of memory, but the node has only {} available; use "
      "more nodes",
      name, file.string(), with_prefix(bytes, "B"), with_prefix(available_node_memory(), "B"));
}

/// One rank reads a dataset's metadata for all.
Handle read_by_one_rank() {
  Handle access(H5Pcreate(H5P_DATASET_ACCESS), H5Pclose);
  H5Pset_all_coll_metadata_ops(access, true);
  return access;
}

}  // namespace

// HDF5 programs hold an exclusive flock while they have a file open for writing.
void require_access(const Comm& comm, const std::filesystem::path& file) {
  require_shared_file(comm, file);
  comm.on_root([&] {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const bool is_locked = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    if (is_locked) {
      throw bad_input(
          "'{}' is locked by another program, which has it open for writing; close it "
          "there, and try again",
          file.string());
    }
  });
}

Reader::Reader(Comm comm, std::filesystem::path file)
    : comm_(std::move(comm)), path_(std::move(file)), mpi_name_(path_) {
  silence_library();
  require_access(comm_, path_);
  // The root tries first, alone: a parallel open of a damaged file may never return.
  comm_.on_root([&] {
    const Handle access(H5Pcreate(H5P_FILE_ACCESS), H5Pclose);
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && !H5_VERSION_GE(1, 11, 0))
    H5Pset_file_locking(access, false, true);  // which some file systems lack
#endif
    if (!is_hdf5(path_)) throw bad_input("'{}' is not an HDF5 file", path_.string());
    if (!Handle(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access), H5Fclose).valid()) {
      throw bad_input("cannot open '{}': {}", path_.string(), library_complaint());
    }
  });
  file_ = std::make_unique<Handle>(
      H5Fopen(mpi_name_.c_str(), H5F_ACC_RDONLY, parallel_access(comm_)), H5Fclose);
  check(file_->valid(), "anything");
}

Reader::~Reader() = default;

void Reader::check(bool succeeded, const std::string& what) const {
  const std::string complaint = library_complaint();
  std::optional<Error> error;
  if (!succeeded)
    error = bad_input("cannot read {} from '{}': {}", what, path_.string(), complaint);
  conclude_call(comm_, error);
}

std::vector<std::string> Reader::datasets() const {
  std::vector<std::string> names;
  check(H5Lvisit(*file_, H5_INDEX_NAME, H5_ITER_INC, note_dataset, &names) >= 0, "the contents");
  return names;
}

Shape Reader::shape(const std::string& name) const {
  const Handle dataset(H5Dopen2(*file_, name.c_str(), read_by_one_rank()), H5Dclose);
  check(dataset.valid(), name);
  // The dataset may be a link to another file, which is then an input too.
  std::array<char, PATH_MAX> home{};
  H5Fget_name(dataset, home.data(), home.size());
  if (std::string_view(home.data()) != mpi_name_.c_str()) input_size(home.data());
  const Handle space(H5Dget_space(dataset), H5Sclose);
  std::vector<hsize_t> extents(std::max(H5Sget_simple_extent_ndims(space), 0));
  H5Sget_simple_extent_dims(space, extents.data(), nullptr);
  return {extents.begin(), extents.end()};
}

std::string Reader::text(const std::string& name, const std::string& owner) const {
  const Handle attribute = open_attribute(*file_, owner, name);
  if (length_of(attribute) != 1) return {};
  const Handle type(H5Aget_type(attribute), H5Tclose);
  if (H5Tget_class(type) != H5T_STRING) return {};
  if (H5Tis_variable_str(type) > 0) {
    char* characters = nullptr;
    H5Aread(attribute, type, static_cast<void*>(&characters));
    const std::unique_ptr<char, herr_t (*)(void*)> owned(characters, H5free_memory);
    return owned ? owned.get() : "";
  }
  std::vector<char> characters(H5Tget_size(type) + 1);
  H5Aread(attribute, type, characters.data());
  return characters.data();
}

std::vector<double> Reader::numbers(const std::string& name, const std::string& owner) const {
  const Handle attribute = open_attribute(*file_, owner, name);
  const hssize_t length = length_of(attribute);
  if (length < 1 || length > longest_attribute) return {};
  std::vector<double> values(length);
  const bool read = is_numeric(Handle(H5Aget_type(attribute), H5Tclose)) &&
                    H5Aread(attribute, H5T_NATIVE_DOUBLE, values.data()) >= 0;
  return read ? values : std::vector<double>{};
}

template <class T>
std::vector<T> Reader::read(const std::string& name, const Selection& part) const {
  const Handle dataset(H5Dopen2(*file_, name.c_str(), read_by_one_rank()), H5Dclose);
  check(dataset.valid(), name);
  const Handle stored(H5Dget_type(dataset), H5Tclose);
  if (!is_numeric(stored)) {
    throw comm_.shared(bad_input("{} in '{}' does not hold numbers", name, path_.string()));
  }
  comm_.together([&] { require_room(part, sizeof(T), name, path_); });
  // HDF5 gives up collective reading if it has to convert, so floats are widened here.
  if constexpr (std::is_same_v<T, double>) {
    if (H5Tequal(stored, H5T_NATIVE_FLOAT) > 0) {
      const std::vector<float> narrow = read<float>(name, part);
      return {narrow.begin(), narrow.end()};
    }
  }
  std::vector<T> values(size_of(part));
  if (!comm_.any(!values.empty())) return values;
  const Transfer transfer(dataset, part);
  T nothing{};
  check(H5Dread(dataset, native_type<T>(), transfer.memory_space, transfer.file_space,
                transfer.properties, values.empty() ? &nothing : values.data()) >= 0,
        name);
  return values;
}

template std::vector<float> Reader::read(const std::string&, const Selection&) const;
template std::vector<double> Reader::read(const std::string&, const Selection&) const;
template std::vector<Index> Reader::read(const std::string&, const Selection&) const;

}  // namespace ridgepoint::hdf5
