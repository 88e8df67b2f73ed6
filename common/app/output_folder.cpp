#include "common/app/output_folder.hpp"

#include <fnmatch.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "common/app/checkpoint.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/io/files.hpp"
#include "common/io/hdf5.hpp"

namespace ridgepoint {
namespace {

namespace fs = std::filesystem;

bool matches(const std::string& name, const std::string& pattern) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_PATHNAME | FNM_EXTMATCH) == 0;
}

bool is_saved_state(const fs::path& name) {
  return name.filename() == checkpoint_name || name.filename() == finished_name;
}

/// Calls `visit(name)` for the files in the folder, and in those subfolders that a run may write.
template <class Visit>
void for_each_file(const OutputFolder& folder, Visit visit) {
  if (!fs::is_directory(folder.path)) return;
  for (fs::recursive_directory_iterator
           entry(folder.path, fs::directory_options::follow_directory_symlink),
       end;
       entry != end; ++entry) {
    const std::string name = entry->path().lexically_relative(folder.path);
    const auto holds = [&](const fs::path& pattern) {
      return matches(name, pattern.parent_path());
    };
    if (std::ranges::none_of(folder.patterns, holds)) entry.disable_recursion_pending();
    visit(name);
  }
}

bool is_our_checkpoint(const fs::path& file) {
  try {
    return hdf5::Reader(Comm::self(), file).text("kind") == checkpoint_kind;
  } catch (const Error&) {
    return false;
  }
}

/// The order in which the files of a run are removed.
enum class RemovalOrder { record, leftover, saved_state, result };

RemovalOrder turn_of(const std::string& name) {
  if (name == record_name) return RemovalOrder::record;
  if (name == summary_name || is_partial(name)) return RemovalOrder::leftover;
  return is_saved_state(name) ? RemovalOrder::saved_state : RemovalOrder::result;
}

/// Nothing if the run keeps no list, like those of format 1 from before the lists.
std::optional<std::set<std::string>> listed_files(const OutputFolder& folder) {
  std::ifstream stream(folder.path / record_name);
  const Json record = Json::parse(stream, nullptr, false);
  const bool record_has_list = record.is_object() && record.contains("files");
  const bool is_a_run = record.is_object() && record.contains("app");
  const auto is_stored_run = [&](const std::string& name) {
    return is_saved_state(name) && is_our_checkpoint(folder.path / name);
  };
  if (!record_has_list && !folder.has_begun() &&
      (is_a_run || std::ranges::any_of(folder.matching_files(), is_stored_run)))
    return std::nullopt;

  std::set<std::string> names;
  if (is_a_run) names = {record_name, summary_name};
  for (const Json& name : record_has_list ? record["files"] : Json::array()) {
    if (name.is_string()) names.insert(name.get<std::string>());
  }
  for_each_file(folder, [&](const fs::path& name) {
    if (name.filename() != journal_name) return;
    for (const std::string& entry : read_journal(folder.path / name.parent_path()))
      names.insert(name.parent_path() / entry);
  });
  return names;
}

}  // namespace

std::vector<std::string> OutputFolder::matching_files() const {
  std::vector<std::string> names;
  for_each_file(*this, [&](const std::string& name) {
    const auto fits = [&](const std::string& pattern) {
      return matches(name, pattern) || matches(name, pattern + partial_pattern);
    };
    if (std::ranges::any_of(patterns, fits)) names.push_back(name);
  });
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> OutputFolder::files() const {
  std::vector<std::string> names = matching_files();
  std::optional<std::set<std::string>> listed = listed_files(*this);
  if (!listed) return names;
  // A file is listed only once it is whole.
  for (const std::string& name : names) {
    if (is_partial(name) && has_begun()) listed->insert(name);
  }
  std::erase_if(*listed, [&](const fs::path& name) {
    return name.is_absolute() || name.string().find("..") != std::string::npos ||
           !fs::is_regular_file(path / name);
  });
  return {listed->begin(), listed->end()};
}

bool OutputFolder::has_ended() const { return fs::exists(path / record_name); }
bool OutputFolder::has_begun() const { return fs::exists(path / journal_name); }

bool OutputFolder::has_saved_state() const {
  return std::ranges::any_of(matching_files(), is_saved_state);
}

// The order lets a kill at any moment leave a folder that says what it holds. First the list moves
// to the journals, then the record goes, and then the saved state, which needs the other files.
void OutputFolder::begin(bool restart) const {
  std::vector<std::string> names = files();
  for (const std::string& name : matching_files()) {  // a checkpoint may have come from a backup
    if (restart && name.ends_with(checkpoint_name)) names.push_back(name);
  }
  std::map<fs::path, std::vector<std::string>, std::greater<>> by_folder{{"", {}}};
  for (const fs::path name : names) by_folder[name.parent_path()].push_back(name.filename());
  for (const auto& [folder, entries] : by_folder) add_to_journal(path / folder, entries);

  std::ranges::stable_sort(names, {}, turn_of);
  for (const std::string& name : names) {
    if (!restart || turn_of(name) < RemovalOrder::saved_state) fs::remove(path / name);
  }
  if (restart) return;
  for (const auto& [folder, entries] : by_folder) {
    if (folder.empty()) continue;
    fs::remove(path / folder / journal_name);
    rmdir((path / folder).c_str());  // unless it is a link, or holds other files
  }
  fs::resize_file(path / journal_name, 0);
}

void OutputFolder::remove_steps_after(Index step) const {
  for (const fs::path name : files()) {
    const std::string stem = name.stem();
    if (parse_number(stem.substr(stem.rfind('_') + 1)).value_or(0) > static_cast<double>(step))
      fs::remove(path / name);
  }
}

void OutputFolder::remove_journals() const {
  std::vector<fs::path> journals;
  for_each_file(*this, [&](const fs::path& name) {
    if (name.filename() == journal_name) journals.push_back(path / name);
  });
  for (const fs::path& journal : journals) fs::remove(journal);
}

}  // namespace ridgepoint
