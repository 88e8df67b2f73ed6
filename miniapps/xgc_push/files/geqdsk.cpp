// After a title that ends in the grid's size, the file is a stream of numbers: twenty scalars, four
// profiles, the flux map, the safety factor, and two outlines. Whatever follows is not ours.
#include "miniapps/xgc_push/files/geqdsk.hpp"

#include <cmath>
#include <functional>
#include <numbers>

#include "common/base/text.hpp"
#include "common/io/text_lines.hpp"
#include "miniapps/xgc_push/equilibrium/plateau.hpp"
#include "miniapps/xgc_push/equilibrium/separatrix.hpp"
#include "miniapps/xgc_push/files/fortran.hpp"
#include "miniapps/xgc_push/kernels/magnetic.hpp"

namespace ridgepoint::xgc {
namespace {

class Numbers {
 public:
  /// From the line after the title.
  Numbers(const TextFile& file, Index title) : file_(file), line_(title) {}

  bool at_end() {
    while ((rest_ = trim(rest_)).empty() && line_ + 1 < std::ssize(file_.lines))
      rest_ = file_.lines[++line_];
    return rest_.empty();
  }

  std::vector<double> read(Index count, const char* what) { return take(count, what, true); }
  std::vector<double> read_or_nan(Index count, const char* what) {
    return take(count, what, false);
  }
  void skip(Index count, const char* what) { take(count, what, false); }
  [[nodiscard]] Index line() const { return line_; }

 private:
  std::vector<double> take(Index count, const char* what, bool needed) {
    std::vector<double> values;
    while (std::ssize(values) < count) {
      if (at_end()) {
        throw file_.error(file_.last_line(), "the file ends after {} of the {} values of {}",
                          values.size(), count, what);
      }
      const std::string_view before = rest_;
      const auto value = take_number(rest_);
      if (!value || (needed && !std::isfinite(*value))) {
        throw file_.error(line_, "expected value {} of the {} of {}, but found '{}'",
                          values.size() + 1, count, what, before.substr(0, 16));
      }
      values.push_back(*value);
    }
    return values;
  }

  const TextFile& file_;
  Index line_;
  std::string_view rest_;
};

std::optional<std::array<int, 2>> as_size(std::string_view in_r, std::string_view in_z) {
  std::array<int, 2> size{};
  for (int n = 0; n < 2; ++n) {
    const double value = parse_number(trim(n == 0 ? in_r : in_z)).value_or(0);
    if (value != std::floor(value) || value < least_flux_points || value > most_flux_points)
      return std::nullopt;
    size[n] = static_cast<int>(value);
  }
  return size;
}

/// Sizes of four digits fill their fields, and so run together.
std::array<int, 2> grid_size(const TextFile& file, Index title) {
  const std::string_view line = trim(file.lines[title]);
  std::vector<std::string> words = split_cells(line, ' ');
  words.insert(words.begin(), 2, "");
  words.erase(words.begin(), words.end() - 2);
  if ((words[0].size() > 4 || words[1].size() > 4) && line.size() >= 8)
    words = {std::string(line.substr(line.size() - 8, 4)),
             std::string(line.substr(line.size() - 4))};
  if (const auto size = as_size(words[0], words[1])) return *size;
  if (const std::string& whole = file.lines[title]; whole.size() > 60) {  // in Fortran's 6a8,3i4
    if (const auto size = as_size(whole.substr(52, 4), whole.substr(56, 4))) return *size;
  }
  throw file.error(title,
                   "the first line of a G-EQDSK file must end with the numbers of grid points in R "
                   "and Z, each from {} to {}",
                   least_flux_points, most_flux_points);
}

/// They are not used, but a file that ends inside them has been cut short.
void skip_outlines(const TextFile& file, Numbers& numbers) {
  if (numbers.at_end()) return;
  const std::vector<double> counts = numbers.read(2, "the boundary and limiter point counts");
  for (const double count : counts) {
    if (count != std::floor(count) || count < 0 || count > 1e6) {
      throw file.error(numbers.line(),
                       "expected the numbers of boundary and limiter points, but found {}; is the "
                       "grid's size on the first line right?",
                       count);
    }
  }
  numbers.skip(2 * static_cast<Index>(counts[0]), "the plasma's boundary");
  numbers.skip(2 * static_cast<Index>(counts[1]), "the limiter");
}

void check(const TextFile& file, Index title, const FluxTable& table) {
  if (!(table.low.r >= 0 && table.low.r < table.high.r && table.low.z < table.high.z))
    throw file.error(title + 1, "the grid needs a width and a height above 0, and no R below 0");
  if (std::ranges::any_of(table.f, [&](double f) { return !(f * table.f.front() > 0); }))
    throw file.error(title + 5, "F (fpol) has to keep one sign, and must not be zero");
  if (!(table.low.r <= table.axis.r && table.axis.r <= table.high.r &&
        table.low.z <= table.axis.z && table.axis.z <= table.high.z))
    throw file.error(title + 2, "the magnetic axis lies outside the grid");
}

/// The header gives the fluxes on the axis and the edge twice, and some codes swap the first pair.
/// The map shows which reading is right.
void choose_fluxes(const TextFile& file, Index title, FluxTable& table,
                   std::array<double, 2> repeats) {
  const std::array first{table.psi_axis, table.psi_edge};
  const double on_map = flux_at(equilibrium_of(table), table.axis).value;
  for (const auto& [axis, edge] : {first, repeats, std::array{first[1], first[0]}}) {
    if (!(std::abs(on_map - axis) < 0.05 * std::abs(edge - axis))) continue;
    const double range = std::abs(edge - axis);
    if (repeats[1] != 0 && std::abs(repeats[0] - axis) < 0.01 * range &&
        std::abs(repeats[1] - edge) > 0.01 * range)
      throw file.error(title + 2,
                       "the flux on the boundary is given as {:.6g} here, but as {:.6g} two lines "
                       "down; correct one",
                       edge, repeats[1]);
    table.psi_axis = axis;
    table.psi_edge = edge;
    return;
  }
  if (first[0] == first[1]) {
    throw file.error(title + 2,
                     "the header gives the same flux on the magnetic axis and on the plasma "
                     "boundary, but they must differ");
  }
  throw file.error(title + 2,
                   "the flux on the axis is given as {:.6g}, but the flux map has {:.6g} there",
                   first[0], on_map);
}

void check_axis(const TextFile& file, Index title, const FluxTable& table) {
  const Equilibrium map = equilibrium_of(table);
  const Flux<double> psi = flux_at(map, table.axis);
  const double cells =
      std::hypot(psi.r / psi.rr * map.cells_per_r, psi.z / psi.zz * map.cells_per_z);
  if (cells < 1) return;
  throw file.error(title + 2,
                   "the map's magnetic axis is {:.2g} cells from the stated one; is the map "
                   "transposed, shifted or noisy?",
                   cells);
}

/// 1 or 2 pi, if the `ratio` of a value from the map to the stated one is near either.
std::optional<double> flux_unit(double ratio, double tolerance) {
  for (const double unit : {1.0, 2 * std::numbers::pi}) {
    if (std::abs(std::abs(ratio) / unit - 1) < tolerance) return unit;
  }
  return std::nullopt;
}

/// The current is measured a little inside the edge, where some maps have a kink. If it does not
/// settle the unit of the flux, the safety factor half way out has to.
void settle_flux(const TextFile& file, Index title, double current, double stated_q,
                 Geqdsk& result) {
  const Equilibrium equilibrium = equilibrium_of(result.table);
  const Separatrix separatrix(equilibrium);
  constexpr double inside_the_edge = 0.96;
  constexpr double slack_of_current = 0.35;
  constexpr double slack_of_q = 0.1;
  const double implied = separatrix.current(inside_the_edge);
  const double q = separatrix.safety_factor(std::sqrt(0.5));
  std::optional<double> unit = flux_unit(implied / current, slack_of_current);
  if (!unit) {
    // On a noisy map the currents inside two close surfaces disagree, and q can fit by chance.
    const bool is_smooth = std::abs(separatrix.current() / implied - 1) < slack_of_current;
    if (is_smooth) unit = flux_unit(stated_q / q, slack_of_q);
    if (!unit) {
      throw file.error(
          title + 3,
          "the file states a current of {:.4g} A and q = {:.3g} at half the flux, but its map "
          "implies {:.4g} A and {:.3g}. Neither fits Wb or Wb/rad, so its unit is unknown",
          current, stated_q, std::abs(implied), q);
    }
    result.warnings.push_back(
        fmt::format("{}: the stated current of {:.4g} A is not the {:.4g} A of the flux map, so "
                    "the safety factor "
                    "has settled the unit of the flux",
                    file.name, current, std::abs(implied) / *unit));
  }
  result.table.scale_flux((implied * current < 0 ? -1 : 1) / *unit);
}

}  // namespace

Geqdsk read_geqdsk(const TextFile& file, bool keep_plateau) {
  Index title = 0;
  while (title < file.last_line() && trim(file.lines[title]).empty()) ++title;
  const auto [in_r, in_z] = grid_size(file, title);
  Numbers numbers(file, title);
  const std::vector<double> grid =
      numbers.read(5, "the header");  // width, height, R0, left, middle
  const std::vector<double> axis = numbers.read(4, "the header");  // R, Z, its flux, the edge's
  const double field = numbers.read_or_nan(1, "the header").front();
  const double current = numbers.read(1, "the header").front();
  const std::vector<double> repeats = numbers.read_or_nan(9, "the header");
  Geqdsk result{{.low = {grid[3], grid[4] - grid[1] / 2},
                 .high = {grid[3] + grid[0], grid[4] + grid[1] / 2},
                 .axis = {axis[0], axis[1]},
                 .psi_axis = axis[2],
                 .psi_edge = axis[3],
                 .points_in_r = in_r,
                 .f = numbers.read(in_r, "F (fpol)")}};
  FluxTable& table = result.table;
  for (const char* profile : {"the pressure", "FF'", "p'"}) numbers.skip(in_r, profile);
  table.psi = numbers.read(Index{in_r} * in_z, "the flux map (psirz)");
  const std::vector<double> q = numbers.read_or_nan(in_r, "the safety factor");
  skip_outlines(file, numbers);
  check(file, title, table);

  result.had_plateau = !keep_plateau && continue_over_plateau(table);
  choose_fluxes(file, title, table, {repeats[0], repeats[6]});
  check_axis(file, title, table);
  settle_flux(file, title, current, (q[(in_r - 1) / 2] + q[in_r / 2]) / 2, result);
  if (const double ratio = std::abs(table.f.back() / (field * grid[2]));
      field * grid[2] != 0 && (ratio < 0.5 || ratio > 2)) {
    result.warnings.push_back(fmt::format(
        "{}: F at the edge is {:.3g} times what the header's field implies; the run follows F",
        file.name, ratio));
  }
  // F and the toroidal field have one sign in every convention. A plus may only be a magnitude.
  if (field < 0 && table.f.front() > 0)
    std::ranges::transform(table.f, table.f.begin(), std::negate{});
  return result;
}

}  // namespace ridgepoint::xgc
