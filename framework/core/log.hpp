#pragma once

#include <functional>
#include <string>

namespace horo {

/// Where library code sends what a user should know. By default it goes nowhere: the library never prints.
struct Log {
  std::function<void(const std::string&)> note = [](const std::string&) {};
  std::function<void(const std::string&)> warn = [](const std::string&) {};
};

}  // namespace horo
