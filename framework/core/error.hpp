#pragma once

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

namespace horo {

/// The base of everything that Horo throws. A message says what was received, where, and what was expected.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> message, Args&&... args)
      : std::runtime_error(fmt::format(message, std::forward<Args>(args)...)) {}
};

/// A bad argument, setting, shape, point or file.
class InputError : public Error {
 public:
  using Error::Error;
};

/// Training produced a NaN or diverged.
class NumericalError : public Error {
 public:
  using Error::Error;
};

/// The user asked the work to stop.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace horo
