#include "common/app/trace.hpp"

#include <nlohmann/json.hpp>

#include "common/base/box.hpp"
#include "common/base/json.hpp"
#include "common/instrument/region.hpp"
#include "common/instrument/timeline.hpp"
#include "common/io/shared_files.hpp"

namespace ridgepoint {
namespace {

/// Perfetto wants the slices of a track strictly nested, and messages in flight are not. They are
/// asynchronous events, which get tracks of their own.
std::string as_text(const Timeline::Event& event, int rank, std::size_t number) {
  const auto microseconds = [](std::int64_t ns) {
    return fmt::format("{}.{:03}", ns / 1000, ns % 1000);
  };
  if (event.region == Timeline::messages) {
    const std::string rest =
        fmt::format(R"("name":"messages","cat":"mpi","id2":{{"local":"{:#x}"}},"pid":{},"tid":{})",
                    number, rank + 1, rank + 1);
    return fmt::format(",\n{{\"ph\":\"b\",\"ts\":{},{}}},\n{{\"ph\":\"e\",\"ts\":{},{}}}",
                       microseconds(event.begin), rest, microseconds(event.end), rest);
  }
  const std::string& path = region_path(event.region);
  return fmt::format(
      ",\n{{\"ph\":\"X\",\"name\":{},\"cat\":{},\"ts\":{},\"dur\":{},\"pid\":{},\"tid\":{}}}",
      Json(path.substr(path.rfind('/') + 1)).dump(), Json(path).dump(), microseconds(event.begin),
      microseconds(event.end - event.begin), rank + 1, rank + 1);
}

std::string own_part(const Comm& comm, Index dropped) {
  std::string text = ",";
  if (comm.is_root()) {
    text = fmt::format(
        R"({{"otherData":{{"format":1,"ranks":{},"dropped_events":{}}},"traceEvents":[)",
        comm.size(), dropped);
  }
  text += fmt::format(
      "\n{{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":{},\"args\":{{\"name\":\"rank {}\"}}}}",
      comm.rank() + 1, comm.rank());
  std::vector<Timeline::Event> events = timeline().events();
  std::ranges::sort(events, {},
                    [](const auto& event) { return std::pair(event.begin, -event.end); });
  for (std::size_t n = 0; n < events.size(); ++n) text += as_text(events[n], comm.rank(), n);
  return comm.rank() == comm.size() - 1 ? text + "\n]}\n" : text;
}

}  // namespace

void start_trace(const Comm& comm) {
  constexpr int events_in_all = 400'000;
  comm.barrier();
  timeline().start(std::clamp(events_in_all / comm.size(), 200, 50'000));
}

void write_trace(const Comm& comm, const std::filesystem::path& file) {
  const std::string text = own_part(comm, comm.sum(static_cast<Index>(timeline().dropped())));
  timeline() = {};
  write_in_rank_order(comm, file, text);
}

}  // namespace ridgepoint
