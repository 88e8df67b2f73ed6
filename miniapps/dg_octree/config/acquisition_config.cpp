#include "common/base/hash.hpp"
#include "common/base/text.hpp"
#include "common/seismic/source_keys.hpp"
#include "miniapps/dg_octree/config/readers.hpp"

namespace ridgepoint::dg {
namespace {

using deck::Node;

/// Every rank holds all points.
std::vector<Point> read_points(const Node& node, PointRole role, Index most) {
  PointSet set =
      read_point_set(node, role, [](const Point& /*position*/, const auto& /*where*/) {});
  if (role == PointRole::source && (node.has("position") || set.count() == 0))
    set.listed.insert(set.listed.begin(), node["position"].point());
  if (set.count() > most) throw node.error("there are too many points; the limit is {}", most);
  std::vector<Point> points;
  set.for_each([&](Index /*number*/, const Point& point) { points.push_back(point); });
  return points;
}

void add_sources(const Node& node, Config& config) {
  constexpr Index most_sources = 10'000;
  const bool is_wave = config.equation != Equation::advection;
  const double amplitude = node.has("amplitude") ? node["amplitude"].number() : 1;
  const auto scaled = [&](auto values) {
    for (double& value : values) value *= amplitude;
    return values;
  };
  Source source{.wavelet = config.wavelets.size(),
                .where = (node.has("position") ? node["position"] : node).location()};
  config.wavelets.push_back(read_wavelet(node["wavelet"]));
  const char* const waves = "the acoustic and elastic equations";
  if (given(node["force"], is_wave, waves)) source.force = scaled(node["force"].point());
  if (given(node["moment_rate"], is_wave, waves))
    source.moment_rate =
        scaled(read_moment_rate(node["moment_rate"], config.equation == Equation::elastic));
  if (!node.has("force") && !node.has("moment_rate")) source.volume_rate = amplitude;
  for (const Point& point :
       read_points(node, PointRole::source, most_sources - std::ssize(config.sources))) {
    source.position = point;
    config.sources.push_back(source);
  }
}

}  // namespace

void read_acquisition(const Node& deck, Config& config) {
  refuse_unless(deck["sources"], config.start == Start::custom, "'problem: custom'");
  for (const Node& item : deck["sources"].items()) add_sources(item, config);
  config.receivers = read_points(deck["receivers"], PointRole::receiver, 1'000'000);
  const Node listed = deck["receivers"]["positions"];
  config.receivers_where =
      (std::ssize(listed.items()) == std::ssize(config.receivers) ? listed : deck["receivers"])
          .location();
}

void add_files_to_identity(const Node& deck, Config& config) {
  const auto has_file = [](const Node& node) {
    return node.has("file") || node["wavelet"].has("file");
  };
  if (!has_file(deck["receivers"]) && std::ranges::none_of(deck["sources"].items(), has_file))
    return;
  std::uint64_t sum = 0;
  Index place = 0;
  const auto add = [&](double value) { sum += checksum_term(place++, static_cast<float>(value)); };
  for (const Source& source : config.sources) std::ranges::for_each(source.position, add);
  for (const Point& receiver : config.receivers) std::ranges::for_each(receiver, add);
  for (const Wavelet& wavelet : config.wavelets) {
    const Sampling times = wavelet.sampling().value_or(Sampling{});
    for (Index n = 0; n < times.count; ++n) add(wavelet(times.time(n)));
  }
  config.identity.emplace_back("checksum of sources and receivers", format_hash(sum));
}

}  // namespace ridgepoint::dg
