#include "tools/machine_probe/device.hpp"

#include <nlohmann/json.hpp>

#include <chrono>

#include "common/base/text.hpp"
#include "common/parallel/loops.hpp"
#include "common/simd/scalar.hpp"

namespace ridgepoint::probe {
namespace {

constexpr int chains = 16;
constexpr int links_of_a_chain = 1024;

/// The chains do not wait for each other, and their results are kept so that none is optimised
/// away.
template <class Real>
double multiply_and_add(const DeviceView<double>& results, Index threads) {
  parallel_range(
      "fma", threads, KOKKOS_LAMBDA(Index n) {
        const auto factor = static_cast<Real>(results(n)) + Real(0.5);
        std::array<Real, chains> values{};
        for (int c = 0; c < chains; ++c) values[c] = Real(c);
        for (int link = 0; link < links_of_a_chain; ++link) {
          for (Real& value : values) value = mul_add(value, factor, factor);
        }
        Real sum = 0;
        for (const Real value : values) sum += value;
        if (sum < 0) results(n) = sum;
      });
  return 2.0 * chains * links_of_a_chain * static_cast<double>(threads);
}

enum class Pattern { load, update, copy };

/// Goes through `size` numbers so many times. Returns the bytes that it names.
template <Pattern pattern>
double stream(const DeviceView<double>& data, Index size, Index passes) {
  constexpr Index each = 4;  // loads that a thread has in flight
  const Index threads = size / each / (pattern == Pattern::copy ? 2 : 1);
  for (Index pass = 0; pass < passes; ++pass) {
    Kokkos::parallel_for(
        "stream", DeviceRange(0, threads), KOKKOS_LAMBDA(Index n) {
          std::array<double, each> values{};
          for (Index m = 0; m < each; ++m) values[m] = data(n + m * threads);
          if (pattern == Pattern::load && values[0] + values[1] + values[2] + values[3] >= 0)
            return;
          for (Index m = 0; m < each; ++m)
            data(n + (pattern == Pattern::copy ? m + each : m) * threads) = 2 * values[m];
        });
  }
  Kokkos::fence();
  return static_cast<double>(passes * threads * each * (pattern == Pattern::load ? 8 : 16));
}

/// In thousands of millions a second, summed over the node's devices: the best of the tries that
/// fit.
double best_rate(const Comm& node, double seconds, const std::function<double()>& task) {
  using Clock = std::chrono::steady_clock;
  double best = 0;
  for (double spent = 0; spent < seconds;) {
    node.barrier();
    const auto start = Clock::now();
    const double amount = task();
    const double taken = node.max(std::chrono::duration<double>(Clock::now() - start).count());
    best = std::max(best, node.sum(amount) / taken);
    spent += taken;
  }
  return std::round(best * 1e-7) / 100;
}

/// Of a kernel with next to no work, and the wait for its end.
double launch_microseconds(const DeviceView<double>& data) {
  constexpr int launches = 1000;
  const auto start = std::chrono::steady_clock::now();
  for (int launch = 0; launch < launches; ++launch) stream<Pattern::update>(data, 4, 1);
  const std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / launches;
}

}  // namespace

// A machine file's `copy` implies that a line is fetched before it is overwritten, which a GPU does
// not do. So that rate is only in the summary.
Json measure_device(const Comm& node, double seconds) {
  const Device own = device();
  const double cache_bytes = own.cache_bytes > 0 ? own.cache_bytes : 1 << 19;
  const Index size = is_gpu_build ? Index{1} << 27U : Index{1} << 24U;
  const auto data = zeroed_view<double>("probe", size);
  const auto rate = [&](const std::function<double()>& task) {
    return best_rate(node, seconds / 8, task);
  };
  const auto bandwidth = [&](Index numbers) {
    return Json::array(
        {{{"workers", node.size()},
          {"working_set", 8 * numbers},
          {"load", rate([&] { return stream<Pattern::load>(data, numbers, size / numbers); })},
          {"update",
           rate([&] { return stream<Pattern::update>(data, numbers, size / numbers); })}}});
  };
  const Index threads = is_gpu_build ? 1 << 22 : 1 << 12;
  Json found{{"topology", {{"cores", node.size()}}}};
  found["compute"].push_back(
      {{"workers", node.size()},
       {"double", {{"fma", rate([&] { return multiply_and_add<double>(data, threads); })}}},
       {"single", {{"fma", rate([&] { return multiply_and_add<float>(data, threads); })}}}});
  found["levels"].push_back({{"name", "L2"},
                             {"bytes", cache_bytes},
                             {"cores", 1},
                             {"bandwidth", bandwidth(static_cast<Index>(cache_bytes) / 8 / 3)}});
  found["levels"].push_back({{"name", "memory"}, {"bandwidth", bandwidth(size)}});
  const auto mirror = mirror_of(data);
  found["host_link"] = {{"gbs", rate([&] {
                                  Kokkos::deep_copy(data, mirror);
                                  return 8.0 * static_cast<double>(size);
                                }) / node.size()},
                        {"launch_us", launch_microseconds(data)}};
  found["summary"] = {
      {"workers", node.size()},
      {"node_gflops_double", found["compute"][0]["double"]["fma"]},
      {"node_load_gbs", found["levels"][1]["bandwidth"][0]["load"]},
      {"node_copy_gbs", rate([&] { return stream<Pattern::copy>(data, size, 1); })}};
  return found;
}

std::string device_summary(const Json& machine) {
  const auto number = [&](const char* path) {
    return machine[Json::json_pointer(path)].get<double>();
  };
  return fmt::format(
      "{}: {}, measured together\n"
      "  fused multiply-adds: {:.1f} Gflop/s in double precision, and {:.1f} in single\n"
      "  L2 cache: {:.1f} GB/s to load, and {:.1f} to update in place\n"
      "  memory: {:.1f} GB/s to load, {:.1f} to update in place, and {:.1f} to copy\n",
      machine["name"].get<std::string>(),
      format_count(machine["summary"]["workers"].get<Index>(), "device"),
      number("/compute/0/double/fma"), number("/compute/0/single/fma"),
      number("/levels/0/bandwidth/0/load"), number("/levels/0/bandwidth/0/update"),
      number("/levels/1/bandwidth/0/load"), number("/levels/1/bandwidth/0/update"),
      number("/summary/node_copy_gbs"));
}

}  // namespace ridgepoint::probe
