// IWAVE's parameters: the words key=value of a file and of the command line. All other words are
// comments, and the last value of a key wins.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>

#include "common/base/error.hpp"

namespace ridgepoint::iwave {

class Parameters {
 public:
  /// An argument par=FILE reads that file. The other arguments win over it.
  explicit Parameters(std::span<const std::string> arguments);

  // These mark the key as understood.
  std::optional<std::string> text(const std::string& key);
  std::optional<double> number(const std::string& key);

  /// Refuses the first key that nothing has asked for.
  void refuse_the_rest() const;

  [[nodiscard]] Error error(const std::string& key, const std::string& complaint) const;

 private:
  void read(const std::string& text, const std::string& origin);

  struct Value {
    std::string text;
    std::string origin;
  };
  std::map<std::string, Value> values_;
  std::map<std::string, Value> after_hash_;  ///< in what looks like a comment
  std::set<std::string> understood_;
};

}  // namespace ridgepoint::iwave
