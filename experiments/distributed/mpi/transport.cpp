// The only file that uses MPI. A call that fails ends the job, which is MPI's default.
#include <chrono>
#include <climits>
#include <thread>

#include <mpi.h>

#include <horo/experiments/distributed/transport.hpp>

namespace horo {
namespace {

// MPI counts in ints.
template <class Send>
void in_pieces(Index count, const Send& send) {
  constexpr Index largest_piece = INT_MAX / 2;
  for (Index first = 0; first < count; first += largest_piece)
    send(first, static_cast<int>(std::min(largest_piece, count - first)));
}

class MpiTransport final : public Transport {
 public:
  MpiTransport() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &count_);
    MPI_Comm local = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &local);
    MPI_Comm_size(local, &local_count_);
    MPI_Comm_rank(local, &local_rank_);
    MPI_Comm_free(&local);
  }
  ~MpiTransport() override { MPI_Finalize(); }
  MpiTransport(const MpiTransport&) = delete;
  MpiTransport& operator=(const MpiTransport&) = delete;

  int rank() const override { return rank_; }
  int count() const override { return count_; }
  int local_count() const override { return local_count_; }
  int local_rank() const override { return local_rank_; }

  int minimum(int number) override {
    using namespace std::chrono_literals;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &number, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    const auto spin_until = std::chrono::steady_clock::now() + 20ms;
    for (int done = 0; done == 0; MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE)) {
      if (std::chrono::steady_clock::now() > spin_until) std::this_thread::sleep_for(200us);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return number;
  }

  void sum(const Tensor& numbers) override {
    in_pieces(numbers.size(), [&](Index first, int size) {
      MPI_Allreduce(MPI_IN_PLACE, &numbers.bytes()[first * size_of(numbers.dtype())], size,
                    numbers.dtype() == DType::float32 ? MPI_FLOAT : MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    });
  }

  std::vector<std::string> gather(std::string_view bytes) override {
    const std::int64_t own_size = std::ssize(bytes);
    std::vector<std::int64_t> sizes(count_);
    MPI_Allgather(&own_size, 1, MPI_INT64_T, sizes.data(), 1, MPI_INT64_T, MPI_COMM_WORLD);
    std::vector<std::string> all(count_);
    all[rank_] = bytes;
    for (int from = 0; from < count_; ++from) {
      all[from].resize(sizes[from]);
      in_pieces(sizes[from], [&](Index first, int size) {
        MPI_Bcast(&all[from][first], size, MPI_BYTE, from, MPI_COMM_WORLD);
      });
    }
    return all;
  }

 private:
  int rank_ = 0;
  int count_ = 1;
  int local_count_ = 1;
  int local_rank_ = 0;
};

}  // namespace
}  // namespace horo

horo::Transport* horo_join_mpi() { return new horo::MpiTransport; }
