// Hands bytes to one of the project's parsers, which READER names. It may take them or refuse them
// as bad input; anything else is a fault. With libFuzzer this is the target, and without it a
// program that tries each file on its command line.
#include <cstdlib>
#include <fstream>
#include <map>

#include "common/deck/formula.hpp"
#include "common/io/files.hpp"
#include "common/io/text_lines.hpp"
#include "common/model/machine.hpp"
#include "common/parallel/runtime.hpp"
#include "common/seismic/geometry_files.hpp"
#include "common/seismic/signal_file.hpp"
#include "miniapps/dg_octree/config/config.hpp"
#include "miniapps/dg_octree/forest/inp_file.hpp"
#include "miniapps/dg_octree/forest/msh_file.hpp"
#include "miniapps/iwave_asg/config/config.hpp"
#include "miniapps/iwave_asg/formats/model_file.hpp"
#include "miniapps/pic_deposit/config/config.hpp"
#include "miniapps/pvfmm_vlist/particles/particles.hpp"
#include "miniapps/stencil_idioms/config/config.hpp"
#include "miniapps/xgc_push/config/config.hpp"
#include "miniapps/xgc_push/files/geqdsk.hpp"
#include "miniapps/xgc_push/files/mesh_files.hpp"

namespace ridgepoint {
namespace {

using Reader = std::function<void(const std::string&)>;

/// In the working directory.
std::filesystem::path as_file(const std::string& bytes) {
  std::ofstream("input", std::ios::binary) << bytes;
  return "input";
}

template <class ReadConfig>
Reader deck_reader(deck::Schema keys, ReadConfig read_config) {
  return [keys = std::move(keys), read_config](const std::string& bytes) {
    read_config(deck::load(bytes, "deck.yaml", {}, keys));
  };
}

void read_formula(const std::string& bytes) {
  const deck::Node deck = deck::load(bytes, "deck.yaml", {}, {{"formula"}, {"define.*"}});
  deck::Evaluator(deck::read_formula(deck["formula"], deck["define"]))({1, 2, 3});
}

void read_model(const std::string& bytes) {
  const GridFile grid = iwave::open_model_file(Comm::self(), {as_file(bytes)}, "velocity", {});
  grid.read(intersect(box_of(grid.points), box_of({9, 9, 9})));
}

void read_geometry(const std::string& bytes) {
  const auto ignore = [](const auto&... /*parts*/) {};
  for (const auto role : {PointRole::source, PointRole::receiver})
    read_positions(as_file(bytes), role, ignore);
}

xgc::TextFile as_text(const std::string& bytes) { return {"input", text_lines(bytes, "input")}; }

/// The .node file, a form feed, and the .ele file.
void read_triangles(const std::string& bytes) {
  const std::size_t cut = std::min(bytes.find('\f'), bytes.size());
  const xgc::Mesh mesh(xgc::read_mesh(as_text(bytes.substr(0, cut)),
                                      as_text(bytes.substr(std::min(cut + 1, bytes.size())))));
}

std::map<std::string, Reader> readers() {
  using deck::Node;
  return {
      {"iwave_asg",
       deck_reader(iwave::deck_keys(), [](const Node& d) { iwave::read_config(d, 1); })},
      {"xgc_push", deck_reader(xgc::deck_keys(), [](const Node& d) { xgc::read_config(d, 1); })},
      {"pvfmm_vlist", deck_reader(fmm::deck_keys(), fmm::read_config)},
      {"dg_octree", deck_reader(dg::deck_keys(), dg::read_config)},
      {"pic_deposit", deck_reader(pic::deck_keys(), pic::read_config)},
      {"stencil_idioms", deck_reader(idioms::deck_keys(), idioms::read_config)},
      {"formula", read_formula},
      {"model", read_model},
      {"geometry", read_geometry},
      {"wavelet", [](const std::string& bytes) { read_signal(as_file(bytes), 0); }},
      {"particles",
       [](const std::string& bytes) {
         fmm::load_particles(Comm::self(), {fmm::ParticleFile{as_file(bytes)}, 1});
       }},
      {"hexahedra", [](const std::string& bytes) { dg::read_inp(bytes, "input"); }},
      {"gmsh", [](const std::string& bytes) { dg::read_msh(bytes, "input"); }},
      {"triangles", read_triangles},
      {"equilibrium", [](const std::string& bytes) { xgc::read_geqdsk(as_text(bytes)); }},
      {"machine", [](const std::string& bytes) { model::parse_machine(bytes, "input"); }}};
}

/// Returns whether they were taken.
bool feed(const std::string& bytes) {
  const char* const name = std::getenv("READER");  // NOLINT(concurrency-mt-unsafe)
  static const Reader reader = readers().at(name == nullptr ? "" : name);
  if (bytes.find("\x89HDF") != std::string::npos) return false;  // that parser is not ours
  try {
    reader(bytes);
    return true;
  } catch (const Error& error) {
    if (error.status() != Status::bad_input || std::string_view(error.what()).empty()) throw;
    return false;
  }
}

}  // namespace
}  // namespace ridgepoint

#if defined(RIDGEPOINT_FUZZ)

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  static const auto* const runtime = new ridgepoint::Runtime(*argc, *argv);  // there is no end hook
  return runtime == nullptr ? 1 : 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  ridgepoint::feed({data, size});
  return 0;
}

#else

int main(int argc, char** argv) {
  const ridgepoint::Runtime runtime(argc, argv);
  for (const char* const file : std::span(argv, argc).subspan(1)) {
    fmt::print("{}: ", file);
    std::fflush(stdout);
    fmt::print("{}\n",
               ridgepoint::feed(ridgepoint::read_text(file, 1 << 24)) ? "taken" : "refused");
  }
}

#endif
