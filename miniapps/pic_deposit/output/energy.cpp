#include "miniapps/pic_deposit/output/energy.hpp"

#include "common/io/files.hpp"

namespace ridgepoint::pic {

void EnergyLog::write(const std::filesystem::path& folder, double dt) const {
  std::string text = "step,time_s,electric_J,magnetic_J,kinetic_J\n";
  for (const auto& [step, energies] : rows) {
    text +=
        fmt::format("{},{:.16e},{:.16e},{:.16e},{:.16e}\n", step, static_cast<double>(step) * dt,
                    energies.electric, energies.magnetic, energies.kinetic);
  }
  write_text(folder / "energy.csv", text);
}

}  // namespace ridgepoint::pic
