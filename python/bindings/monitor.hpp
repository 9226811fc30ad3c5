#pragma once

#include <mutex>
#include <optional>
#include <utility>

#include <nanobind/nanobind.h>

#include <horo/experiments/training/progress_text.hpp>
#include <horo/framework/core/device.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/device/steps.hpp>

namespace horo::python {

/// Runs work without the GIL, and keeps what it says until Python asks. So no thread of Horo's calls Python.
class Monitor {
 public:
  /// Whether it is a warning, and its text.
  using Message = std::pair<bool, std::string>;

  /// Calls take turns, since a session serves one thread at a time.
  template <class Work>
  auto run(const Work& work) {
    const nanobind::gil_scoped_release released;
    const std::scoped_lock turn(turn_);
    std::optional<decltype(work())> result;
    with_threads(threads, [&] {
      const DeviceScope scope(uses_cuda ? Device::cuda : Device::cpu, log());
      describe(current_device());  // Refuses a missing GPU.
      result.emplace(work());
    });
    return std::move(*result);
  }

  Log log() {
    const auto keeper = [this](bool is_warning) {
      return [this, is_warning](const std::string& text) {
        const std::scoped_lock lock(mutex_);
        messages_.emplace_back(is_warning, text);
      };
    };
    return {keeper(false), keeper(true)};
  }

  Observer observer() {
    return {.log = log(), .progress = [this](const Progress& progress) { record(progress); }, .stop = &stop_};
  }

  /// Before each training.
  void start() {
    const std::scoped_lock lock(mutex_);
    stop_ = false;
    text_.reset();
    bar_.clear();
    recorded_at_ = 0;
  }
  void stop() { stop_ = true; }

  std::vector<Message> take_messages() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(messages_, {});
  }
  std::string bar() {
    const std::scoped_lock lock(mutex_);
    return bar_;
  }

  /// 0 is all cores.
  int threads = 0;
  bool uses_cuda = false;

 private:
  void record(const Progress& progress) {
    constexpr double seconds_between = 0.05;
    const std::scoped_lock lock(mutex_);
    if (!text_) text_.emplace(progress);
    if (!bar_.empty() && text_->seconds() < recorded_at_ + seconds_between &&
        std::string_view(progress.unit) == "epoch")
      return;
    recorded_at_ = text_->seconds();
    bar_ = text_->bar(progress);
  }

  std::mutex turn_;
  /// Guards the members below it.
  std::mutex mutex_;
  std::atomic<bool> stop_ = false;
  std::vector<Message> messages_;
  std::optional<ProgressText> text_;
  std::string bar_;
  double recorded_at_ = 0;
};

}  // namespace horo::python
