#include "common/app/checkpoint.hpp"

#include <nlohmann/json.hpp>

#include "common/base/hash.hpp"
#include "common/base/text.hpp"

namespace ridgepoint {
namespace {

template <class T>
std::uint64_t table_checksum(const Comm& comm, const TablePart<T>& part) {
  std::uint64_t sum = 0;
  auto value = part.values.begin();
  for (const Index row : part.own_rows) {
    for (Index n = 0; n < part.width; ++n) sum += checksum_term(row * part.width + n, *value++);
  }
  return comm.sum(sum);
}

Error damaged(const std::filesystem::path& file, const std::string& cause) {
  return bad_input(
      "--restart: '{}' is damaged: {}; restore it from a backup, or start again with --overwrite",
      file.string(), cause);
}

/// What keeps HDF5 from reading a checkpoint is damage too.
template <class Task>
auto blaming_damage(const std::filesystem::path& file, Task task) {
  try {
    return task();
  } catch (const Error& error) {
    throw Error(error.status(), damaged(file, error.what()).what(), error.ranks_aware());
  }
}

hdf5::Reader open_checkpoint(const Comm& comm, const std::filesystem::path& file) {
  hdf5::require_access(comm, file);
  return blaming_damage(file, [&] { return hdf5::Reader(comm, file); });
}

}  // namespace

std::optional<std::filesystem::path> checkpoint_to_restore(const Job& job) {
  if (!job.options().restart) return std::nullopt;
  std::filesystem::path file = job.folder() / checkpoint_name;
  job.comm().on_root([&] {
    if (std::filesystem::exists(file)) return;
    throw bad_input("--restart: '{}' holds no checkpoint: {}", job.folder().string(),
                    std::filesystem::exists(job.folder() / record_name)
                        ? "the run in that folder has ended, so there is nothing to continue"
                        : "start the run again with --overwrite");
  });
  return file;
}

std::string stored_identity(const Comm& comm, const std::filesystem::path& file,
                            const std::string& name) {
  return open_checkpoint(comm, file).text("run: " + name);
}

Identity identity_of(const deck::Node& deck, std::initializer_list<const char*> keys) {
  Identity identity;
  for (const char* key : keys) {
    deck::Node node = deck[key];
    std::erase_if(node.children, [](const deck::Node& child) { return child.name == "file"; });
    if (node.is_map()) std::ranges::sort(node.children, {}, &deck::Node::name);
    const auto any_bytes = Json::error_handler_t::replace;  // a file's name need not be UTF-8
    const std::string text =
        node.given() ? deck::to_json(node).dump(-1, ' ', false, any_bytes) : "none";
    std::uint64_t hash = 0;
    for (const char c : text) hash = hash_pair(hash, c);
    identity.emplace_back(key, text.size() <= 200 ? text : "hash " + format_hash(hash));
  }
  return identity;
}

CheckpointWriter::CheckpointWriter(const Comm& comm, const std::filesystem::path& file,
                                   const Identity& identity)
    : writer_(comm, file, checkpoint_kind, checkpoint_format) {
  for (const auto& [name, value] : identity) writer_.attribute("run: " + name, value);
}

template <class T>
void CheckpointWriter::field(const std::string& name, const FieldPart<T>& part) {
  write_field(writer_, name, "", part);
  writer_.attribute("checksum", format_hash(field_checksum(writer_.comm(), part)), name);
}

template <class T>
void CheckpointWriter::table(const std::string& name, const TablePart<T>& part) {
  writer_.create<T>(name, {part.rows, part.width}, "");
  writer_.fill<T>(name, hdf5::select_rows(part.own_rows, part.width), part.values);
  writer_.attribute("checksum", format_hash(table_checksum(writer_.comm(), part)), name);
}

CheckpointReader::CheckpointReader(const Comm& comm, const std::filesystem::path& file,
                                   const Identity& identity)
    : path_(file), reader_(open_checkpoint(comm, file)) {
  require(reader_.text("kind") == checkpoint_kind, "it is not marked as a Ridgepoint checkpoint");
  double format = 0;
  number("format", format);
  comm.together([&] {
    if (format > checkpoint_format) {
      throw bad_input(
          "--restart: '{}' has checkpoint format {}, which a later release wrote; restart with "
          "that release",
          file.string(), format);
    }
  });
  for (const auto& entry : identity) {
    std::string stored;
    text("run: " + entry.first, stored);
    comm.together([&] {
      if (stored == entry.second) return;
      throw bad_input(
          "--restart: '{}' is from another deck: its {} is {}, and this deck's is {}; use the "
          "deck and the --set options of that run",
          file.string(), entry.first, stored, entry.second);
    });
  }
}

void CheckpointReader::require(bool condition, const std::string& otherwise) const {
  reader_.comm().together([&] {
    if (!condition) throw damaged(path_, otherwise);
  });
}

bool CheckpointReader::has_dataset(const std::string& name) const {
  const auto names = blaming_damage(path_, [&] { return reader_.datasets(); });
  return std::ranges::count(names, "/" + name) > 0;
}

void CheckpointReader::number(const std::string& name, double& value) const {
  const std::vector<double> stored = reader_.numbers(name);
  require(stored.size() == 1, fmt::format("its attribute '{}' cannot be read", name));
  value = stored[0];
}

void CheckpointReader::text(const std::string& name, std::string& value) const {
  value = reader_.text(name);
  require(!value.empty(), fmt::format("its attribute '{}' cannot be read", name));
}

void CheckpointReader::check_shape(const std::string& name, const hdf5::Shape& shape) const {
  require(blaming_damage(path_, [&] { return reader_.shape(name); }) == shape,
          name + " has the wrong shape");
}

void CheckpointReader::check_sum(const std::string& name, std::uint64_t found) const {
  require(reader_.text("checksum", name) == format_hash(found),
          name + " does not match its checksum");
}

template <class T>
void CheckpointReader::field(const std::string& name, const FieldPart<T>& part) const {
  check_shape(name, hdf5::shape_of(part.points));
  blaming_damage(path_, [&] { read_field(reader_, name, part); });
  check_sum(name, field_checksum(reader_.comm(), part));
}

template <class T>
void CheckpointReader::table(const std::string& name, const TablePart<T>& part) const {
  check_shape(name, {part.rows, part.width});
  blaming_damage(path_, [&] {
    std::ranges::copy(reader_.read<T>(name, hdf5::select_rows(part.own_rows, part.width)),
                      part.values.begin());
  });
  check_sum(name, table_checksum(reader_.comm(), part));
}

template void CheckpointWriter::field(const std::string&, const FieldPart<float>&);
template void CheckpointWriter::field(const std::string&, const FieldPart<double>&);
template void CheckpointWriter::table(const std::string&, const TablePart<float>&);
template void CheckpointWriter::table(const std::string&, const TablePart<double>&);
template void CheckpointReader::field(const std::string&, const FieldPart<float>&) const;
template void CheckpointReader::field(const std::string&, const FieldPart<double>&) const;
template void CheckpointReader::table(const std::string&, const TablePart<float>&) const;
template void CheckpointReader::table(const std::string&, const TablePart<double>&) const;

}  // namespace ridgepoint
