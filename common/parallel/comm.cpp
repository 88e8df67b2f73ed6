#include "common/parallel/comm.hpp"

#include <algorithm>
#include <new>

namespace ridgepoint {
namespace {

// Freeing is collective, and a rank that is unwinding may be alone.
void release(MPI_Comm* handle) {
  const std::unique_ptr<MPI_Comm> owner(handle);
  if (*handle == MPI_COMM_NULL) return;
  int finalized = 0;
  MPI_Finalized(&finalized);
  const bool built_in = *handle == MPI_COMM_WORLD || *handle == MPI_COMM_SELF;
  if (!built_in && finalized == 0 && std::uncaught_exceptions() == 0) MPI_Comm_free(handle);
}

}  // namespace

Comm::Comm(MPI_Comm handle) : handle_(new MPI_Comm(handle), release) {
  if (is_alone()) return;
  MPI_Comm_rank(handle, &rank_);
  MPI_Comm_size(handle, &size_);
}

Comm Comm::duplicate(MPI_Comm handle) {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(handle, &copy);
  return Comm(copy);
}

Comm Comm::split(int group) const {
  MPI_Comm part = MPI_COMM_NULL;
  if (!is_alone()) MPI_Comm_split(handle(), group, rank_, &part);
  return Comm(part);
}

Comm Comm::node() const {
  MPI_Comm part = MPI_COMM_NULL;
  if (!is_alone()) MPI_Comm_split_type(handle(), MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &part);
  return Comm(part);
}

std::optional<int> Comm::first_rank_with(bool condition) const {
  const int first = min(condition ? rank_ : size_);
  return first < size_ ? std::optional(first) : std::nullopt;
}

void Comm::broadcast_bytes(std::span<std::byte> bytes, int from) const {
  if (is_alone()) return;
  const Waiting waiting;
  for (std::size_t done = 0; done < bytes.size(); done += longest_message) {
    const auto count = static_cast<int>(std::min(longest_message, bytes.size() - done));
    MPI_Bcast(&bytes[done], count, MPI_BYTE, from, handle());
  }
}

std::vector<std::string> Comm::all_gather(const std::string& text) const {
  if (is_alone()) return {text};
  const int width = max(static_cast<int>(text.size())) + 1;
  std::string mine = text;
  mine.resize(width);
  std::vector<char> all(mine.size() * size_);
  MPI_Allgather(mine.data(), width, MPI_CHAR, all.data(), width, MPI_CHAR, handle());
  std::vector<std::string> texts(size_);
  for (std::size_t r = 0; r < texts.size(); ++r) texts[r] = &all[r * mine.size()];
  return texts;
}

void Comm::run_together(const std::function<void()>& task) const {
  Status status = Status::done;
  std::string message;
  try {
    task();
  } catch (...) {
    const Error error = current_error();
    status = error.status();
    message = error.what();
  }
  const auto culprit = first_rank_with(status != Status::done);
  if (!culprit) return;
  broadcast(message, *culprit);
  broadcast_bytes(std::as_writable_bytes(std::span(&status, 1)), *culprit);
  throw Error(status, message, size_);
}

void Comm::on_root(const std::function<void()>& task) const {
  run_together([&] {
    if (is_root()) task();
  });
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return failure("out of memory; use more nodes or a smaller problem");
  } catch (const std::exception& error) {
    return failure("{}", error.what());
  } catch (...) {
    return failure("an unknown exception was thrown");
  }
}

}  // namespace ridgepoint
