// Runs the parameters of IWAVE's `asg`: they become a deck, and afterwards the traces go into the
// SU files that they name. IWAVE's units are m, ms and g/cm^3, so its pressures are in GPa. These
// functions run on one rank.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "miniapps/iwave_asg/kernels/sweep.hpp"

namespace ridgepoint::iwave {

struct DataFile {
  Component component;
  std::filesystem::path path;
};

struct Translation {
  std::string deck;
  std::vector<DataFile> data;
};

/// From the words KEY=VALUE of the command line.
Translation translate_parameters(std::span<const std::string> arguments);

/// Refuses a --set after which the traces would no longer fit the data files.
void refuse_changed_traces(std::span<const std::string> settings);

/// Replaces the samples of a data file with those of the run in `folder`, and keeps its headers.
void fill_data_file(const DataFile& data, const std::filesystem::path& folder);

}  // namespace ridgepoint::iwave
