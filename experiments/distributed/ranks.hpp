#pragma once

#include <exception>

#include <horo/experiments/distributed/transport.hpp>
#include <horo/framework/config/registry.hpp>
#include <horo/framework/io/archive.hpp>

namespace horo {

/// The processes of one MPI job. Rank 0 leads: it reads the command line, prints and writes.
///
/// Every exchange starts by asking whether a rank has left, and throws that rank's error if so. So none waits
/// for one that will not come.
class Ranks {
 public:
  /// Null unless a launcher has started this process as one of several.
  static std::unique_ptr<Ranks> join();
  explicit Ranks(std::unique_ptr<Transport> transport) : transport_(std::move(transport)) {}

  int rank() const { return transport_->rank(); }
  int count() const { return transport_->count(); }
  bool leads() const { return rank() == 0; }
  /// The cores that this rank may use, or its share of them if it is not bound to its own.
  int own_cores() const;

  /// Returns once all ranks are here.
  void meet();
  void sum(const Tensor& numbers);
  std::vector<std::string> gather(std::string_view bytes);
  /// The leader's archive, on every rank.
  Archive from_leader(const Archive& archive);
  /// On the leader: gives the waiting workers their command, with the plugins and the threads to run it with.
  void send_command(Archive command, const Registry& registry);

  /// Every rank's last call, with its error if it has one. Returns another rank's, unless that was thrown
  /// here.
  std::exception_ptr leave(const std::exception_ptr& error);

 private:
  std::exception_ptr hear_of(int leaver, std::string_view own_reason);

  std::unique_ptr<Transport> transport_;
  bool has_ended_ = false;
};

}  // namespace horo
