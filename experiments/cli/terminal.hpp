#pragma once

#include <mutex>
#include <optional>
#include <set>

#include <horo/experiments/training/observer.hpp>
#include <horo/experiments/training/progress_text.hpp>

namespace horo {

/// Shows notes, warnings and progress on standard error: a bar on a terminal, and plain lines otherwise.
class Terminal {
 public:
  /// Warnings and errors are shown even when it is quiet.
  Terminal(bool quiet, Ranks* ranks);
  ~Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;

  Log log();
  /// From the first call on, Ctrl-C asks the run to stop, and a second one ends the program.
  Observer observer();
  void print(const std::string& line);
  void clear_bar();

 private:
  void show(const Progress& progress);

  bool quiet_;
  bool interactive_;
  Ranks* ranks_;
  bool bar_shown_ = false;
  std::optional<ProgressText> text_;
  /// In its seconds.
  double last_shown_ = 0;
  std::recursive_mutex mutex_;
  /// A comparison hears a warning about its data from each run.
  std::set<std::string> warned_;
};

}  // namespace horo
