// Compares what a team's kernel has written with what it should have, and says what is wrong.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "common/base/box.hpp"

namespace ridgepoint::exercise {

/// For outputs that have no earlier value, so that one which is left out shows as such.
inline constexpr double unwritten = 12345.6875;

/// One output of one call.
template <class T>
struct Evidence {
  std::span<const T> before;
  std::span<const T> found;
  std::span<const T> expected;
  double tolerance = 0;                     ///< as a share of `scale`
  std::function<std::string(Index)> place;  ///< names an item in the terms of task.hpp
  double scale = 0;                         ///< by default, the largest expected value
};

/// Ends the program unless the values are right. Any thread may call it. For float and double.
template <class T>
void judge(const Evidence<T>& evidence);

/// Ends the program, because the kernel is wrong. The grader starts a new line at each '|'.
[[noreturn]] void reject(const std::string& reason);

/// Ends the program, because the deck asks for what the exercise does not cover.
[[noreturn]] void refuse(const std::string& needs);

}  // namespace ridgepoint::exercise
