// Checkpoint files. State is stored by global index, so any number of ranks can read it, with a
// checksum for each dataset. A new checkpoint replaces the old one only when it is complete.
//
// The writer and the reader have the same members, so one function template can list a
// miniapp's state for both. All calls are collective; arrays hold float or double.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "common/app/job.hpp"
#include "common/io/field_io.hpp"
#include "common/io/hdf5.hpp"

namespace ridgepoint {

inline constexpr const char* checkpoint_kind = "ridgepoint checkpoint";
inline constexpr const char* checkpoint_name = "checkpoint.h5";
inline constexpr int checkpoint_format = 1;

/// With --restart, the checkpoint in the job's folder, which has to hold one.
std::optional<std::filesystem::path> checkpoint_to_restore(const Job& job);

/// All that must stay the same for a run to go on, as names and values that a user will recognise.
using Identity = std::vector<std::pair<std::string, std::string>>;

/// The value that a checkpoint has for one name of its identity; empty if it has none. It is for
/// settings that a run has chosen by itself, and has to keep when it is continued. Collective.
std::string stored_identity(const Comm& comm, const std::filesystem::path& file,
                            const std::string& name);

/// From these top-level keys of a deck. A `file` just below one of them is left out.
Identity identity_of(const deck::Node& deck, std::initializer_list<const char*> keys);

/// What one rank holds of a table: whole rows, in rising order.
template <class T>
struct TablePart {
  Index rows;
  Index width;
  std::span<const Index> own_rows;
  std::span<T> values;
};

class CheckpointWriter {
 public:
  CheckpointWriter(const Comm& comm, const std::filesystem::path& file, const Identity& identity);

  void number(const std::string& name, double value) { writer_.attribute(name, value); }
  void text(const std::string& name, const std::string& value) { writer_.attribute(name, value); }
  template <class T>
  void field(const std::string& name, const FieldPart<T>& part);
  template <class T>
  void table(const std::string& name, const TablePart<T>& part);

  void commit() { writer_.commit(); }

 private:
  hdf5::Writer writer_;
};

/// A damaged checkpoint, or one of another run, is bad input.
class CheckpointReader {
 public:
  CheckpointReader(const Comm& comm, const std::filesystem::path& file, const Identity& identity);

  [[nodiscard]] bool has_dataset(const std::string& name) const;
  void number(const std::string& name, double& value) const;
  void text(const std::string& name, std::string& value) const;
  template <class T>
  void field(const std::string& name, const FieldPart<T>& part) const;
  template <class T>
  void table(const std::string& name, const TablePart<T>& part) const;

 private:
  void require(bool condition, const std::string& otherwise) const;
  void check_shape(const std::string& name, const hdf5::Shape& shape) const;
  void check_sum(const std::string& name, std::uint64_t found) const;

  std::filesystem::path path_;
  hdf5::Reader reader_;
};

}  // namespace ridgepoint
