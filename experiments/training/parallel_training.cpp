#include <algorithm>

#include <horo/experiments/training/parallel_training.hpp>

namespace horo {
namespace {

void gather_health(Ranks& ranks, Health& health) {
  Archive own;
  own.put_number("clamped", static_cast<double>(health.clamped_points.exchange(0)));
  own.put_number("radius", health.largest_radius);
  for (const std::string& bytes : ranks.gather(own.bytes())) {
    const Archive other = Archive::from_bytes(bytes, "a rank's health");
    if (ranks.leads()) health.clamped_points += other.integer("clamped");
    health.note_radius(other.number("radius"));
  }
}

}  // namespace

void announce_training(const BuiltModel& built, const Registry& registry, Ranks& ranks) {
  if (!built.model->can_share_training()) {
    throw InputError(
        "received {} ranks, expected one, since the model '{}' cannot be split; `horo compare` can spread "
        "its runs over ranks",
        ranks.count(), built.experiment.section("model").text("type"));
  }
  Archive command;
  command.put_text("experiment", to_yaml(built.experiment.config()));
  ranks.send_command(command, registry);
}

void start_from_leader(TrainingLoop& loop, const BuiltModel& built, Ranks& ranks) {
  const Archive checkpoint = ranks.from_leader(ranks.leads() ? loop.checkpoint() : Archive());
  if (!ranks.leads()) {
    if (built.dataset->digest != checkpoint.text("digest.data")) {
      throw InputError("received data with the digest {}, expected {} as on rank 0", built.dataset->digest,
                       checkpoint.text("digest.data"));
    }
    loop.restore(checkpoint);
    built.manifold->health().clamped_points = 0;  // the leader has counted those
  }
  ranks.barrier();
}

Metrics conclude_parallel_epoch(const BuiltModel& built, Ranks& ranks) {
  const Archive own_state = built.save_state();
  const std::vector<std::string> digests = ranks.gather(own_state.digest());
  if (std::ranges::count(digests, digests.front()) < ranks.count())
    built.load_state(ranks.from_leader(own_state));
  Archive scores;
  if (ranks.leads()) {
    for (const auto& [name, value] : built.model->validate()) scores.put(name, Tensor::scalar(value));
  }
  scores = ranks.from_leader(scores);
  gather_health(ranks, built.manifold->health());
  Metrics validation;
  for (const auto& [name, value] : scores.tensors()) validation[name] = value.item();
  return validation;
}

}  // namespace horo
