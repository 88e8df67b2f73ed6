#include "miniapps/pic_deposit/output/energy.hpp"

#include "common/io/files.hpp"

namespace ridgepoint::pic {

void EnergyLog::write(const std::filesystem::path& folder, const Config& config) const {
  std::string text = "step,time_s,electric_J,magnetic_J,kinetic_J";
  text += config.is_closed() ? "\n" : ",entered_J,left_J\n";
  for (const auto& [step, energies] : rows) {
    text += fmt::format("{},{:.16e},{:.16e},{:.16e},{:.16e}", step,
                        static_cast<double>(step) * config.dt, energies.electric, energies.magnetic,
                        energies.kinetic);
    text += config.is_closed() ? "\n"
                               : fmt::format(",{:.16e},{:.16e}\n", energies.entered, energies.left);
  }
  write_text(folder / "energy.csv", text);
}

}  // namespace ridgepoint::pic
