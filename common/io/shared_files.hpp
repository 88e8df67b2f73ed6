// Files that all ranks open. All calls are collective.
#pragma once

#include <filesystem>
#include <string_view>

#include "common/parallel/comm.hpp"

namespace ridgepoint {

/// Refuses an input file that some rank cannot read, where a parallel open would hang, or that
/// differs there in its size or in a few samples of its contents.
void require_shared_file(const Comm& comm, const std::filesystem::path& file);

/// Writes the ranks' texts one after the other. It uses MPI-IO, because NFS does not keep the plain
/// writes of several nodes to one file apart.
void write_in_rank_order(const Comm& comm, const std::filesystem::path& file,
                         std::string_view text);

}  // namespace ridgepoint
