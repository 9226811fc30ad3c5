#include <cmath>
#include <csignal>
#include <iostream>
#include <utility>

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <horo/experiments/cli/terminal.hpp>
#include <horo/framework/io/text/text_table.hpp>

namespace horo {
namespace {

std::atomic<bool> stop_requested = false;

// Some tools, such as timeout, send one signal twice, so a repeat within a second does not force an exit.
extern "C" void request_stop(int signal) {
  static std::atomic<std::time_t> first_request = 0;
  const std::time_t now = std::time(nullptr);
  if (!stop_requested.exchange(true)) first_request = now;
  if (now - first_request > 1 && first_request != 0) _exit(128 + signal);
}

int terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Terminal::Terminal(bool quiet, Ranks* ranks)
    : quiet_(quiet), interactive_(isatty(STDERR_FILENO) != 0), ranks_(ranks) {}
Terminal::~Terminal() { clear_bar(); }

Log Terminal::log() {
  Log log;
  if (!quiet_) log.note = [this](const std::string& text) { print(text); };
  log.warn = [this](const std::string& text) {
    const std::scoped_lock lock(mutex_);
    if (warned_.insert(text).second) print("warning: " + text);
  };
  return log;
}

Observer Terminal::observer() {
  stop_requested = false;
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, request_stop));
  Observer observer{.log = log(), .stop = &stop_requested, .ranks = ranks_};
  if (!quiet_) observer.progress = [this](const Progress& progress) { show(progress); };
  return observer;
}

void Terminal::clear_bar() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(bar_shown_, false)) std::cerr << "\r\033[K";
}

void Terminal::print(const std::string& line) {
  const std::scoped_lock lock(mutex_);
  clear_bar();
  std::cerr << line + "\n";
}

void Terminal::show(const Progress& progress) {
  const std::scoped_lock lock(mutex_);
  if (!text_) text_.emplace(progress);
  const double done = progress.done;
  const auto total = static_cast<double>(progress.last);
  const double elapsed = text_->seconds();
  const double quiet_for = elapsed - last_shown_;
  // A log file gets a line after an epoch, at growing intervals, and every 30 s within a long epoch.
  const bool epoch_ended = done == std::floor(done);
  const bool is_first_or_last = done == static_cast<double>(progress.first + 1) || done == total;
  if (interactive_ ? quiet_for < 0.1
                   : !is_first_or_last && quiet_for < (epoch_ended ? std::clamp(elapsed / 5, 1.0, 30.0) : 30))
    return;
  last_shown_ = elapsed;
  if (!interactive_) return print(text_->status(progress));
  std::cerr << fmt::format("\r{:.{}}\033[K", text_->bar(progress), terminal_columns() - 1);
  bar_shown_ = true;
}

}  // namespace horo
