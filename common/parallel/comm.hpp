// An MPI communicator with typed collectives. Every member but the accessors is collective.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "common/base/error.hpp"
#include "common/instrument/region.hpp"

namespace ridgepoint {

template <class T>
MPI_Datatype mpi_type() {
  if constexpr (std::is_same_v<T, float>)
    return MPI_FLOAT;
  else if constexpr (std::is_same_v<T, double>)
    return MPI_DOUBLE;
  else if constexpr (std::is_same_v<T, int>)
    return MPI_INT;
  else if constexpr (std::is_same_v<T, std::int64_t>)
    return MPI_INT64_T;
  else if constexpr (std::is_same_v<T, std::uint64_t>)
    return MPI_UINT64_T;
  else
    static_assert(sizeof(T) == 0, "this type has no MPI datatype");
}

/// MPI counts in `int`. Longer data goes in pieces of this many items.
inline constexpr std::size_t longest_message = std::size_t{1} << 28U;

class Comm {
 public:
  static Comm world() { return Comm(MPI_COMM_WORLD); }
  static Comm self() { return Comm(MPI_COMM_SELF); }

  /// The ranks of another program's communicator, with messages that cannot be confused with its.
  static Comm duplicate(MPI_Comm handle);

  /// This process by itself. It never calls MPI, which need not have been started.
  static Comm alone() { return Comm(MPI_COMM_NULL); }
  [[nodiscard]] bool is_alone() const { return handle() == MPI_COMM_NULL; }

  [[nodiscard]] MPI_Comm handle() const { return *handle_; }
  [[nodiscard]] int rank() const { return rank_; }
  [[nodiscard]] int size() const { return size_; }
  [[nodiscard]] bool is_root() const { return rank_ == 0; }

  /// The ranks that give the same `group`, in their present order. Its messages cannot be
  /// confused with this communicator's.
  [[nodiscard]] Comm split(int group) const;

  /// The ranks that share memory with this one.
  [[nodiscard]] Comm node() const;

  void barrier() const {
    if (is_alone()) return;
    const Waiting waiting;
    MPI_Barrier(handle());
  }

  template <class T>
  void reduce_in_place(std::span<T> values, MPI_Op operation) const {
    if (is_alone()) return;
    const Waiting waiting;
    MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), mpi_type<T>(),
                  operation, handle());
  }

  template <class T>
  [[nodiscard]] T sum(T value) const {
    return reduce(value, MPI_SUM);
  }
  template <class T>
  [[nodiscard]] T min(T value) const {
    return reduce(value, MPI_MIN);
  }
  template <class T>
  [[nodiscard]] T max(T value) const {
    return reduce(value, MPI_MAX);
  }
  [[nodiscard]] bool any(bool value) const { return max(value ? 1 : 0) == 1; }

  /// The sum over the ranks below this one.
  template <class T>
  [[nodiscard]] T exscan(T value) const {
    T sum{};
    if (is_alone()) return sum;
    const Waiting waiting;
    MPI_Exscan(&value, &sum, 1, mpi_type<T>(), MPI_SUM, handle());
    return is_root() ? T{} : sum;
  }

  /// Every rank's value, by rank.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  [[nodiscard]] std::vector<T> allgather(const T& value) const {
    std::vector<T> values(size_, value);
    if (is_alone()) return values;
    const Waiting waiting;
    MPI_Allgather(&value, sizeof(T), MPI_BYTE, values.data(), sizeof(T), MPI_BYTE, handle());
    return values;
  }

  /// The lowest rank on which `condition` holds.
  [[nodiscard]] std::optional<int> first_rank_with(bool condition) const;

  /// Every rank gets the contents and the length that `values` has on rank `from`.
  template <class Container>
  void broadcast(Container& values, int from = 0) const {
    std::uint64_t length = values.size();
    broadcast_bytes(std::as_writable_bytes(std::span(&length, 1)), from);
    values.resize(length);
    broadcast_bytes(std::as_writable_bytes(std::span(values)), from);
  }

  /// Every rank's text, by rank. For small communicators, such as a node's.
  [[nodiscard]] std::vector<std::string> all_gather(const std::string& text) const;

  /// Runs `task`, which must not communicate. If it throws on any rank, every rank throws the
  /// error of the lowest such rank: so it is reported once, and nobody is left waiting.
  template <class Task>
  auto together(Task task) const {
    if constexpr (std::is_void_v<decltype(task())>) {
      run_together(task);
    } else {
      std::optional<decltype(task())> result;
      run_together([&] { result.emplace(task()); });
      return std::move(result).value();  // NOLINT(bugprone-unchecked-optional-access)
    }
  }

  /// Like together(), for a task that only the root runs.
  void on_root(const std::function<void()>& task) const;

  /// For an error that every rank has found by itself: `throw comm.shared(error)`. Not collective.
  [[nodiscard]] Error shared(const Error& error) const {
    return {error.status(), error.what(), size_};
  }

 private:
  explicit Comm(MPI_Comm handle);

  template <class T>
  [[nodiscard]] T reduce(T value, MPI_Op operation) const {
    reduce_in_place(std::span(&value, 1), operation);
    return value;
  }

  void broadcast_bytes(std::span<std::byte> bytes, int from) const;
  void run_together(const std::function<void()>& task) const;

  std::shared_ptr<MPI_Comm> handle_;
  int rank_ = 0;
  int size_ = 1;
};

/// The exception being handled, as an Error. Call it inside a catch block.
Error current_error();

}  // namespace ridgepoint
