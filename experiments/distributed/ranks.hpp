#pragma once

#include <exception>

#include <horo/experiments/distributed/transport.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// The processes of one MPI job. Rank 0 leads: it reads the command line, prints and writes.
///
/// Every collective first checks whether a rank has left, and throws that rank's error if so. A failure on
/// one rank therefore cannot deadlock the others.
class Ranks {
 public:
  /// Null unless a launcher has started this process as one of several.
  static std::unique_ptr<Ranks> join();
  explicit Ranks(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  int rank() const { return transport_->rank(); }
  int count() const { return transport_->count(); }
  bool leads() const { return rank() == 0; }
  /// How many cores this rank may use: those that it is bound to, or else an equal part of the machine's.
  int own_cores() const;

  /// Returns once all ranks have called it.
  void barrier();
  void sum(const Tensor& numbers);
  std::vector<std::string> gather(std::string_view bytes);
  /// The leader's archive, on every rank.
  Archive from_leader(const Archive& archive);
  /// On the leader: gives the waiting workers their command, with the plugins, the threads and the device to
  /// run it with.
  void send_command(Archive command, const Registry& registry);

  /// Every rank's last call, with its error if it has one. Returns the error of another rank that failed,
  /// unless a collective has already thrown it on this rank.
  std::exception_ptr leave(const std::exception_ptr& error);

 private:
  std::exception_ptr receive_error(int failed_rank, std::string_view own_reason);

  std::unique_ptr<Transport> transport_;
  bool has_ended_ = false;
};

}  // namespace horo
