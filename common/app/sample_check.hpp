// The check that every run makes of its variant before the timed loop: a few steps on a small
// sample of non-zero data, against `reference`. The checks of the physics cannot replace it, since
// a kernel that does nothing conserves everything.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "common/app/app.hpp"

namespace ridgepoint {

class SampleCheck {
 public:
  static constexpr const char* name = "kernel_sample";

  /// As for `reference`, which has nothing to be compared with.
  SampleCheck() = default;

  /// Runs `compare` in a region of its own, unless the variant is `reference`.
  SampleCheck(std::string_view variant, const std::function<Check()>& compare) {
    if (variant == "reference") return;
    const Region region("sample");
    check_ = compare();
    check_->name = name;
  }

  [[nodiscard]] bool passed() const { return !check_ || check_->passed(); }

  /// Whether the variant gave the very bits of `reference`.
  [[nodiscard]] bool is_exact() const { return !check_ || check_->value == 0; }

  /// A variant that has failed takes one step, so that its record has the usual parts. It never
  /// gets as far as a checkpoint or any other output.
  [[nodiscard]] Index last_step(Index first, Index last) const {
    return passed() ? last : std::min(first + 1, last);
  }

  /// Adds it to the `checks` of an outcome. If it has failed, it comes first, as the cause of
  /// whatever else has.
  template <class Result>
  void add_to(Result& result) const {
    if (!check_) return;
    result.checks.insert(passed() ? result.checks.end() : result.checks.begin(), *check_);
    if (!passed()) result.failure = differs_from_reference;
  }

 private:
  std::optional<Check> check_;
};

}  // namespace ridgepoint
