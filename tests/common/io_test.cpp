#include <bit>
#include <numeric>

#include "common/io/files.hpp"
#include "common/io/grid_file.hpp"
#include "common/io/hdf5.hpp"
#include "common/parallel/decomposition.hpp"
#include "tests/support.hpp"

namespace ridgepoint::test {
namespace {

namespace fs = std::filesystem;

constexpr Index3 points{5, 6, 7};

double label(const Index3& at) { return static_cast<double>(100 * at[0] + 10 * at[1] + at[2]); }

std::vector<double> labels(const Box& box) {
  std::vector<double> values;
  for_each_point(box, [&](const Index3& at) { values.push_back(label(at)); });
  return values;
}

/// Overlapping boxes, and an empty one on the third rank.
Box box_to_read() {
  const int rank = Comm::world().rank();
  return rank == 2 ? Box{} : Box{{rank % 2, 1, rank}, {4, 6, 6}};
}

void write_cube(const fs::path& file) {
  const Comm comm = Comm::world();
  const Box mine = Decomposition{points, {comm.size(), 1, 1}}.box(comm.rank());
  hdf5::Writer writer(comm, file, "test", 3);
  writer.attribute("spacing", Point{1, 2, 3});
  writer.write("cube", hdf5::shape_of(points), "m/s", hdf5::select_box(mine), labels(mine));
  EXPECT_FALSE(fs::exists(file));
  comm.barrier();
  writer.commit();
}

TEST(Hdf5, WhatOneCutWritesAnotherReads) {
  const ScratchFolder folder;
  write_cube(folder / "a.h5");
  const hdf5::Reader reader(Comm::world(), folder / "a.h5");
  EXPECT_THAT(reader.shape("cube"), ElementsAre(7, 6, 5));
  EXPECT_EQ(reader.text("kind"), "test");
  EXPECT_THAT(reader.numbers("format"), ElementsAre(3));
  EXPECT_EQ(reader.read<double>("cube", hdf5::select_box(box_to_read())), labels(box_to_read()));
}

TEST(Hdf5, TakesLongPathsAndColons) {
  const ScratchFolder folder;
  const fs::path deep = folder / std::string(200, 'a') / ("12:00 " + std::string(100, 'b'));
  Comm::world().on_root([&] { fs::create_directories(deep); });
  write_cube(deep / "a.h5");
  EXPECT_THAT(hdf5::Reader(Comm::world(), deep / "a.h5").datasets(), ElementsAre("/cube"));
}

TEST(Hdf5, AnUnfinishedFileLeavesNothing) {
  const ScratchFolder folder;
  hdf5::Writer(Comm::world(), folder / "a.h5", "test", 1).attribute("x", 1.0);
  Comm::world().barrier();
  EXPECT_TRUE(fs::is_empty(folder.path()));
}

TEST(Hdf5, RefusesATruncatedFile) {
  const ScratchFolder folder;
  write_cube(folder / "a.h5");
  Comm::world().on_root(
      [&] { fs::resize_file(folder / "a.h5", fs::file_size(folder / "a.h5") - 100); });
  EXPECT_THAT(refusal([&] { return hdf5::Reader(Comm::world(), folder / "a.h5").datasets(); }),
              HasSubstr("truncated"));
}

TEST(GridFile, Hdf5GivesItsGeometryDirectlyAndThroughTheRoot) {
  const ScratchFolder folder;
  write_cube(folder / "a.h5");
  const auto open = [&](const Comm& comm) {
    return open_hdf5_grid(comm, folder / "a.h5", "other", true, {});
  };
  for (const GridFile& file : {open(Comm::world()), open_through_root(Comm::world(), open)}) {
    EXPECT_EQ(file.points, points);
    EXPECT_THAT(file.spacing, ElementsAre(1, 2, 3));
    EXPECT_EQ(file.unit, "m/s");
    EXPECT_EQ(file.read(box_to_read()), labels(box_to_read()));
  }
}

TEST(GridFile, RawIsReadInEveryAxisOrder) {
  const ScratchFolder folder;
  AxisOrder axes{0, 1, 2};
  do {
    std::string bytes = "header";
    for_each_point(box_of({points[axes[0]], points[axes[1]], points[axes[2]]}),
                   [&](const Index3& stored) {
                     Index3 at{};
                     for (int n = 0; n < 3; ++n) at[axes[n]] = stored[n];
                     const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(label(at)));
                     for (const unsigned shift : {24U, 16U, 8U, 0U})
                       bytes += static_cast<char>(bits >> shift);
                   });
    Comm::world().on_root([&] { write_text(folder / "a.bin", bytes); });
    const GridFile file =
        open_raw_grid(Comm::world(), folder / "a.bin",
                      {.axes = axes, .points = points, .big_endian = true, .header_bytes = 6});
    EXPECT_EQ(file.read(box_to_read()), labels(box_to_read()));
  } while (std::ranges::next_permutation(axes).found);
}

TEST(Hdf5, RanksMayReadOverlappingBoxes) {
  const Comm comm = Comm::world();
  const test::ScratchFolder folder;
  const Box all = box_of({11, 25, 41});
  const hdf5::Shape shape = hdf5::shape_of(all.extents());
  std::vector<double> values(comm.is_root() ? all.size() : 0);
  std::iota(values.begin(), values.end(), 1);
  hdf5::Writer writer(comm, folder / "grid.h5", "test", 1);
  writer.write("values", shape, "", hdf5::select_box(comm.is_root() ? all : Box{}), values);
  writer.commit();
  const hdf5::Reader reader(comm, folder / "grid.h5");
  test::Dice dice(comm.rank());
  for (int trial = 0; trial < 20; ++trial) {
    const Box box = dice.toss() ? all : Box{dice.triple(0, 4), dice.triple(5, 11)};
    values.clear();
    for_each_point(
        box, [&](const Index3& at) { values.push_back(static_cast<double>(all.offset(at) + 1)); });
    EXPECT_TRUE(reader.read<double>("values", hdf5::select_box(box)) == values) << trial;
  }
}

}  // namespace
}  // namespace ridgepoint::test
