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

std::string scores_text(const Metrics* latest) {
  std::string text;
  if (latest == nullptr) return text;
  for (const auto& [name, value] : *latest) {
    if (name != "c" && name != "lr") text += fmt::format("  {} {:.4f}", name, value);
  }
  return text;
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
  const auto now = Clock::now();
  if (done_at_start_ < 0) {
    started_ = last_shown_ = now;
    done_at_start_ = progress.done;
  }
  const double done = progress.done;
  const auto total = static_cast<double>(progress.last);
  const double quiet_for = std::chrono::duration<double>(now - last_shown_).count();
  // A log file gets a line after an epoch, at growing intervals, and every 30 s within a long epoch.
  const double elapsed = std::chrono::duration<double>(now - started_).count();
  const bool epoch_ended = done == std::floor(done);
  const bool is_first_or_last = done == static_cast<double>(progress.first + 1) || done == total;
  if (interactive_ ? quiet_for < 0.1
                   : !is_first_or_last && quiet_for < (epoch_ended ? std::clamp(elapsed / 5, 1.0, 30.0) : 30))
    return;
  last_shown_ = now;

  const double seconds_per_unit = elapsed / (done - done_at_start_);
  const std::string left = std::isfinite(seconds_per_unit) && done < total
                               ? fmt::format("  {} left", duration_text(seconds_per_unit * (total - done)))
                               : "";
  const std::string status = fmt::format("{} {:.0f}/{}{}{}", progress.unit, std::ceil(done), progress.last,
                                         left, scores_text(progress.latest));
  if (!interactive_) return print(status);
  constexpr int bar_width = 16;
  const int filled = static_cast<int>(bar_width * done / total);
  const std::string line = fmt::format("[{:=<{}}{:<{}}] {}", "", filled, "", bar_width - filled, status);
  std::cerr << fmt::format("\r{:.{}}\033[K", line, terminal_columns() - 1);
  bar_shown_ = true;
}

}  // namespace horo
