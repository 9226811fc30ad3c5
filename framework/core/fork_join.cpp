#include <algorithm>
#include <atomic>
#include <chrono>
#include <memory>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <horo/framework/core/fork_join.hpp>

namespace horo {
namespace {

constexpr std::size_t cache_line_bytes = 64;

thread_local int shares_on_this_thread = 0;

// Whether `holds` comes true within about the longest serial stretch of a training step.
template <class Condition>
bool spin_until(const Condition& holds) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  while (!holds()) {
    const auto waited = std::chrono::steady_clock::now() - start;
    if (waited > 500us) return false;
    // The thread that this one waits for may need its core.
    if (waited > 50us) std::this_thread::yield();
  }
  return true;
}

class ParallelLoop {
 public:
  ParallelLoop(Index count, int shares, const std::function<void(Index)>& task)
      : task_(task), count_(count), shares_(shares) {}

  void run_share(Index share) noexcept {
    ++shares_on_this_thread;
    try {
      run_tasks_of(share);
    } catch (...) {
      if (!has_failed_.exchange(true)) failure_ = std::current_exception();
    }
    --shares_on_this_thread;
  }

  void rethrow_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  // A short loop gives each share the same tasks every time, which keeps its data in one core's cache. A long
  // one is balanced as it goes.
  void run_tasks_of(Index share) {
    constexpr Index most_static_tasks = 64;
    if (count_ <= most_static_tasks)
      return run(divide_up(share * count_, shares_), divide_up((share + 1) * count_, shares_));
    const Index grain = divide_up(count_, 32 * shares_);
    for (Index first = next_.fetch_add(grain); first < count_; first = next_.fetch_add(grain))
      run(first, std::min(first + grain, count_));
  }

  void run(Index first, Index end) const {
    for (Index i = first; i < end && !has_failed_; ++i) task_(i);
  }

  const std::function<void(Index)>& task_;
  Index count_;
  Index shares_;
  std::atomic<Index> next_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;
};

// Passes one share of each loop to a worker. If no worker takes it, the caller does, so a loop never waits
// for a thread that has not started.
class alignas(cache_line_bytes) Mailbox : public std::enable_shared_from_this<Mailbox> {
 public:
  explicit Mailbox(Index share) : share_(share) {}

  void offer(ParallelLoop& loop) noexcept {
    loop_ = &loop;
    state_ = State::offered;
    if (has_worker_.exchange(true)) return;
    try {
      tbb::task_arena(tbb::task_arena::attach()).enqueue([self = shared_from_this()] { self->serve(); });
    } catch (const std::exception&) {
      // Other workers may have the loop already, so it must go on. The caller takes this share.
      has_worker_ = false;
    }
  }

  // Releases the worker at once. No offer may follow.
  void close() { state_ = State::closed; }

  void run_unless_taken() {
    State expected = State::offered;
    if (!state_.compare_exchange_strong(expected, State::taken)) return;
    loop_->run_share(share_);
    state_ = State::empty;
    state_.notify_one();
  }

  void join() const {
    if (!spin_until([this] { return state_ == State::empty; })) state_.wait(State::taken);
  }

 private:
  // NOLINTNEXTLINE(performance-enum-size): a futex has 32 bits
  enum class State : std::uint32_t { empty, offered, taken, closed };

  void serve() {
    const auto has_news = [this] { return state_ == State::offered || state_ == State::closed; };
    do {
      while (spin_until(has_news) && state_ != State::closed) run_unless_taken();
      has_worker_ = false;
      // An offer that came just now has counted on this worker.
    } while (state_ == State::offered && !has_worker_.exchange(true));
  }

  const Index share_;
  ParallelLoop* loop_ = nullptr;
  std::atomic<State> state_ = State::empty;
  alignas(cache_line_bytes) std::atomic<bool> has_worker_ = false;
};

thread_local std::vector<std::shared_ptr<Mailbox>> mailboxes;

class MailboxScope {
 public:
  MailboxScope() : outer_(std::exchange(mailboxes, {})) {}
  ~MailboxScope() {
    for (const auto& mailbox : mailboxes) mailbox->close();
    mailboxes = std::move(outer_);
  }
  MailboxScope(const MailboxScope&) = delete;
  MailboxScope& operator=(const MailboxScope&) = delete;

 private:
  std::vector<std::shared_ptr<Mailbox>> outer_;
};

}  // namespace

void with_own_workers(const std::function<void()>& work) {
  const MailboxScope scope;
  work();
}

void fork_join(Index count, int threads, const std::function<void(Index)>& task) {
  // The workers are taken by the outer loop, and TBB brings in those that become free.
  if (shares_on_this_thread > 0) return tbb::parallel_for(Index{0}, count, task);
  const auto shares = static_cast<int>(std::min<Index>(count, threads));

  while (std::ssize(mailboxes) + 1 < shares)
    mailboxes.push_back(std::make_shared<Mailbox>(mailboxes.size() + 1));
  const std::span used = std::span(mailboxes).first(shares - 1);

  ParallelLoop loop(count, shares, task);
  for (const auto& mailbox : used) mailbox->offer(loop);
  loop.run_share(0);
  for (const auto& mailbox : used) mailbox->run_unless_taken();
  for (const auto& mailbox : used) mailbox->join();
  loop.rethrow_failure();
}

}  // namespace horo
