// portable: for a GPU, where the product would be bound by its loads from the table.
//
// A team takes one layer of frequencies and up to 128 target groups, and first copies that layer of
// the table into its scratch memory. A thread then has one frequency of one group, whose eight sums
// stay in registers through all its links. A link loads eight sources and 27 entries of the table
// for 64 complex products. For Stokes, each pair of components is such a product of its own.
#include "common/parallel/teams.hpp"
#include "miniapps/pvfmm_vlist/kernels/hadamard.hpp"
#include "miniapps/pvfmm_vlist/kernels/variant.hpp"

namespace ridgepoint::fmm {
namespace {

constexpr int line_bytes = 64;

template <class Real>
struct LayerProduct {
  static constexpr int lanes = line_bytes / sizeof(Real);
  static constexpr int line = 2 * lanes;
  static constexpr int groups_of_a_team = 128;

  SpectrumLayout layout;
  Index groups;
  const Term* links;
  const std::uint32_t* first_link;
  const Real* table;
  const Real* sources;
  Real* targets;

  KOKKOS_FUNCTION void operator()(const Team<Real>& team) const {
    const int a = team.number() % layout.components;
    const Index layer = team.number() / layout.components % layout.layers();
    const Index first = team.number() / layout.components / layout.layers() * groups_of_a_team;
    const auto count = static_cast<int>(std::min(groups - first, Index{groups_of_a_team}));
    for (int b = 0; b < layout.components; ++b) {
      const Real* const entries =
          table + layer * layout.table_pitch() + tensor_component(a, b) * line;
      team.for_each(table_offsets * line, [&](int n) {
        team.scratch[n] = entries[n / line * layout.offset_pitch() + n % line];
      });
      team.for_each(count * lanes, [&](int n) {
        const Index group = first + n / lanes;
        const Index place = layer * layout.layer_pitch() + n % lanes;
        add_links(group, team.scratch + n % lanes, sources + place + b * line,
                  targets + group * layout.group_pitch() + place + a * line, b == 0);
      });
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION static Complex<Real> load(const Real* from) {
    return {from[0], from[lanes]};
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_links(Index group, const Real* entries, const Real* source,
                                             Real* target, bool is_first) const {
    const auto pitch = static_cast<int>(layout.box_pitch());
    const auto tensor = static_cast<std::uint32_t>(tensor_components(layout.components));
    std::array<Complex<Real>, 8> sums{};
    for (std::uint32_t n = first_link[group]; n < first_link[group + 1]; ++n)
      add_link(entries + links[n].table / tensor, source + links[n].source, pitch, sums,
               std::make_integer_sequence<int, 64>());
    for (int t = 0; t < 8; ++t) {
      const Complex<Real> before = is_first ? Complex<Real>{} : load(target + t * pitch);
      target[t * pitch] = before.re + sums[t].re;
      target[t * pitch + lanes] = before.im + sums[t].im;
    }
  }

  /// With every index a constant, the compiler loads each value once.
  template <int... pair>
  KOKKOS_FORCEINLINE_FUNCTION static void add_link(const Real* entries, const Real* source,
                                                   int pitch, std::array<Complex<Real>, 8>& sums,
                                                   std::integer_sequence<int, pair...> /*pairs*/) {
    (add_product(sums[pair % 8],
                 load(entries +
                      Index{table_offset(no_step, pair % 8, pair / 8) - table_offsets / 2} * line),
                 load(source + pair / 8 * pitch)),
     ...);
  }
};

const bool registered = register_variant(
    {.name = "portable",
     .description = "is for a GPU: teams keep a layer of the table in their scratch memory",
     .rung = 90,
     .on_device = true,
     .vector_bytes = line_bytes},
    []<class Real>(const Product<Real>& product) {
      using Kernel = LayerProduct<Real>;
      const SpectrumLayout& layout = product.layout;
      const Index groups = product.batch.groups();
      parallel_teams<Real>("product",
                           {.teams = divide_up(groups, Kernel::groups_of_a_team) * layout.layers() *
                                     layout.components,
                            .scratch = Index{table_offsets} * Kernel::line},
                           Kernel{layout, groups, product.links, product.first_link, product.table,
                                  product.sources, product.targets});
    });

}  // namespace
}  // namespace ridgepoint::fmm
