#include "miniapps/pic_deposit/exchange/migration.hpp"

namespace ridgepoint::pic {
namespace {

constexpr int count_tag = 10;
constexpr int particles_tag = 11;

}  // namespace

template <class T>
Migration<T>::Migration(const Comm& comm, const Decomposition& ranks)
    : ranks_(ranks), requests_(comm) {
  for_each_point(directions, [&](const Index3& direction) {
    const int rank = ranks.neighbour(comm.rank(), direction).value_or(comm.rank());
    if (rank != comm.rank()) neighbours_[rank] = {};
  });
}

template <class T>
void Migration<T>::post(std::span<const Migrant<T>> leavers) {
  if (leavers.empty()) return;
  auto& outgoing = neighbours_.at(ranks_.owner(leavers.front().home())).outgoing;
  outgoing.insert(outgoing.end(), leavers.begin(), leavers.end());
}

template <class T>
std::span<const Migrant<T>> Migration<T>::exchange() {
  if (neighbours_.empty()) return {};
  const Region region("send");
  for (auto& [rank, neighbour] : neighbours_) {
    neighbour.leaving = {std::ssize(neighbour.outgoing)};
    requests_.receive(std::as_writable_bytes(std::span(neighbour.coming)), rank, count_tag);
    requests_.send(std::as_bytes(std::span(neighbour.leaving)), rank, count_tag, region);
  }
  requests_.wait();

  Index total = 0;
  for (const auto& [rank, neighbour] : neighbours_) total += neighbour.coming[0];
  incoming_.resize(total);
  std::span room(incoming_);
  for (const auto& [rank, neighbour] : neighbours_) {
    requests_.receive(std::as_writable_bytes(room.first(neighbour.coming[0])), rank, particles_tag);
    requests_.send(std::as_bytes(std::span(neighbour.outgoing)), rank, particles_tag, region);
    room = room.subspan(neighbour.coming[0]);
  }
  requests_.wait();
  for (auto& [rank, neighbour] : neighbours_) neighbour.outgoing.clear();
  return incoming_;
}

template class Migration<float>;
template class Migration<double>;

}  // namespace ridgepoint::pic
