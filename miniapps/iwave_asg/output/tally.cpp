#include "miniapps/iwave_asg/output/tally.hpp"

#include <cmath>
#include <limits>

#include "common/base/hash.hpp"
#include "common/base/text.hpp"

namespace ridgepoint::iwave {
namespace {

constexpr std::array check_names{"finite", "energy_growth", SampleCheck::name, "matches_reference"};

void keep_first(const Comm& comm, std::string& text) {
  if (const auto rank = comm.first_rank_with(!text.empty())) comm.broadcast(text, *rank);
}

std::vector<Check> worst_checks(const Comm& comm, const std::vector<Check>& mine) {
  std::vector<Check> worst;
  for (const char* name : check_names) {
    Check check{name, -1, -1};
    for (const Check& each : mine) {
      if (each.name != name) continue;
      check.value = std::isnan(each.value) ? std::numeric_limits<double>::infinity()
                                           : std::max(check.value, each.value);
      check.limit = each.limit;
    }
    if (comm.any(check.limit >= 0))
      worst.push_back({name, comm.max(check.value), comm.max(check.limit)});
  }
  return worst;
}

}  // namespace

void Tally::add(Index number, const ShotResult& shot) {
  const auto named = [&](const std::string& text) {
    return number == 0 || text.empty() ? text : fmt::format("shot {}: {}", number, text);
  };
  total.step = std::max(total.step, shot.step);
  total.steps_taken += shot.steps_taken;
  total.seconds += shot.seconds;
  total.energy += shot.energy;
  total.fingerprint += shot.fingerprint;
  total.fingerprint_tolerance += shot.fingerprint_tolerance;
  total.checksum += number == 0 ? shot.checksum : hash_pair(shot.checksum, number);
  total.checks.insert(total.checks.end(), shot.checks.begin(), shot.checks.end());
  total.failure += named(shot.failure);
  total.stopped += named(shot.stopped);
  finished += shot.finished() ? 1 : 0;
  run_now += shot.steps_taken > 0 ? 1 : 0;
}

void Tally::merge(const Groups& groups) {
  const Comm& all = groups.all();
  const auto add_up = [&](auto& value) { value = all.sum(groups.mine().is_root() ? value : 0); };
  add_up(total.steps_taken);
  add_up(total.energy);
  add_up(total.fingerprint);
  add_up(total.fingerprint_tolerance);
  add_up(total.checksum);
  add_up(finished);
  add_up(run_now);
  total.step = all.max(total.step);
  total.seconds = all.max(total.seconds);
  total.checks = worst_checks(all, total.checks);
  keep_first(all, total.failure);
  keep_first(all, total.stopped);
}

void write_finished(const Comm& comm, const std::filesystem::path& file, const Identity& identity,
                    const ShotResult& shot) {
  CheckpointWriter writer(comm, file, identity);
  writer.number("step", static_cast<double>(shot.step));
  writer.number("energy", shot.energy);
  writer.text("checksum", format_hash(shot.checksum));
  for (const Check& check : shot.checks) {
    writer.number(check.name, check.value);
    writer.number(check.name + " limit", check.limit);
  }
  writer.commit();
}

ShotResult read_finished(const Comm& comm, const std::filesystem::path& file,
                         const Identity& identity) {
  const CheckpointReader reader(comm, file, identity);
  ShotResult shot;
  double step = 0;
  std::string checksum;
  reader.number("step", step);
  reader.number("energy", shot.energy);
  reader.text("checksum", checksum);
  shot.step = static_cast<Index>(step);
  shot.checksum = std::stoull(checksum, nullptr, 16);
  for (const char* name : {check_names[0], check_names[1]}) {
    Check& check = shot.checks.emplace_back(Check{name});
    reader.number(check.name, check.value);
    reader.number(check.name + " limit", check.limit);
  }
  return shot;
}

}  // namespace ridgepoint::iwave
