#include <horo/experiments/cli/worker.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/settings/plugin.hpp>
#include <horo/framework/core/parallel.hpp>

namespace horo {
namespace {

void send_order(Archive order, const Registry& registry, Ranks& ranks) {
  order.put_texts("plugins", {registry.plugins.begin(), registry.plugins.end()});
  order.put_number("threads", thread_count());
  ranks.from_leader(order);
}

void follow_training(const Archive& order, const Registry& registry, const Observer& observer) {
  BuiltModel built(experiment_from_yaml(order.text("experiment"), registry), registry, {});
  built.prepare();
  TrainingLoop loop(built, registry, observer);
  const Archive checkpoint = observer.ranks->from_leader({});
  if (built.dataset->digest != checkpoint.text("digest.data")) {
    throw InputError("received data with the digest {}, expected {} as on rank 0", built.dataset->digest,
                     checkpoint.text("digest.data"));
  }
  loop.restore(checkpoint);
  built.manifold->health().clamped_points = 0;  // the leader has those
  observer.ranks->meet();
  while (!loop.finished()) loop.run_epoch();
}

}  // namespace

void order_training(const BuiltModel& built, const Registry& registry, const Observer& observer) {
  if (observer.ranks == nullptr) return;
  if (!built.model->can_share_training()) {
    throw InputError(
        "received {} ranks, expected one, since the model '{}' cannot be split; `horo compare` can spread "
        "its "
        "runs over ranks",
        observer.ranks->count(), built.experiment.section("model").text("type"));
  }
  Archive order;
  order.put_text("experiment", to_yaml(built.experiment.config()));
  send_order(order, registry, *observer.ranks);
}

void start_followers(const TrainingLoop& loop, const Observer& observer) {
  if (observer.ranks == nullptr) return;
  observer.ranks->from_leader(loop.checkpoint());
  observer.ranks->meet();
}

void order_jobs(const Jobs& jobs, const Registry& registry, const Observer& observer) {
  if (observer.ranks != nullptr) send_order(jobs.save(), registry, *observer.ranks);
}

void follow_orders(Registry registry, const Observer& observer) {
  const Archive order = observer.ranks->from_leader({});
  for (const std::string& plugin : order.texts("plugins")) load_plugin(registry, plugin);
  with_threads(static_cast<int>(order.integer("threads")), [&] {
    if (order.has("experiment")) return follow_training(order, registry, observer);
    Jobs::load(order).carry_out(registry, observer);
  });
}

}  // namespace horo
