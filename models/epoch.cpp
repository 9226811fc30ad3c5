#include <algorithm>
#include <cmath>

#include <horo/framework/autodiff/tape.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/device/steps.hpp>
#include <horo/framework/ops/arithmetic.hpp>
#include <horo/framework/ops/elementwise.hpp>
#include <horo/framework/tensor/in_place.hpp>
#include <horo/models/epoch.hpp>

namespace horo {
namespace {

// No run recovers once its loss is this many times the first. Clamping keeps such a loss finite, so checking
// for NaN is not enough.
constexpr double divergence_factor = 1e4;

// Names the first layer whose output exceeds `limit`, or else the layer with the largest output.
std::string blame(const Tape& tape, double limit) {
  std::string text = "no layer is to blame, so it arose in the loss itself";
  double largest = 0;
  for (const Tape::Label& label : tape.labels()) {
    const double size = largest_magnitude(label.value);
    if (!std::isfinite(size))
      return fmt::format("{} gave {}", *label.name, std::isnan(size) ? "NaN" : "infinity");
    if (size > largest && largest <= limit && std::isfinite(limit)) {
      largest = size;
      text = fmt::format("{} gave values up to {:.3g}; lower optimizer.lr", *label.name, size);
    }
  }
  return text;
}

}  // namespace

Archive Training::save() const {
  Archive archive;
  archive.put_all("optimizer.", optimizer->save());
  archive.put_text("random", random.state());
  archive.put_number("epochs", static_cast<double>(epochs_done));
  archive.put_number("steps", static_cast<double>(steps_done));
  archive.put_number("examples", static_cast<double>(examples_done));
  archive.put_number("first_loss", first_loss);
  archive.put_number("lock_free", lock_free ? 1 : 0);
  return archive;
}

void Training::load(const Archive& archive) {
  optimizer->load(archive.under("optimizer."));
  random.restore(archive.text("random"));
  epochs_done = archive.integer("epochs");
  steps_done = archive.integer("steps");
  examples_done = archive.integer("examples");
  first_loss = archive.number("first_loss");
  lock_free = archive.integer("lock_free") != 0;
}

void Epoch::train_on_batches(Index count, const BatchLoss& batch_loss, double rate_factor) {
  std::vector<Index> order = indices(count);
  training_.random.shuffle(order);
  train_in_order(order, batch_loss, rate_factor);
}

// Sorting a few batches at a time keeps them random, and gives an example other company in each epoch.
void Epoch::train_on_batches_by_length(std::span<const Index> lengths, const BatchLoss& batch_loss) {
  constexpr Index batches_sorted_together = 16;
  const Index size = training_.batch_size;
  std::vector<Index> shuffled = indices(std::ssize(lengths));
  training_.random.shuffle(shuffled);
  const Index whole_batches = std::ssize(lengths) / size;
  const auto batch = [&](Index number) { return shuffled.begin() + std::min(number, whole_batches) * size; };
  for (Index first = 0; first < whole_batches; first += batches_sorted_together)
    std::ranges::stable_sort(batch(first), batch(first + batches_sorted_together), {},
                             [&](Index example) { return lengths[example]; });
  std::vector<Index> numbers = indices(whole_batches);
  training_.random.shuffle(numbers);
  std::vector<Index> order;
  for (const Index number : numbers) order.insert(order.end(), batch(number), batch(number + 1));
  order.insert(order.end(), batch(whole_batches), shuffled.end());
  train_in_order(order, batch_loss, 1);
}

void Epoch::train_in_order(std::span<const Index> order, const BatchLoss& batch_loss, double rate_factor) {
  const Index count = std::ssize(order);
  // With one row, batch norm and DLME's pairwise loss would silently compute something else.
  if (const Index batch = std::min(count, training_.batch_size);
      training_.parallel() && batch < 2 * training_.parallel()->parts()) {
    throw InputError(
        "train.batch_size: received batches of {} rows for {} ranks, expected at least 2 rows for each",
        batch, training_.parallel()->parts());
  }

  for (Index begin = 0; begin < count; begin += training_.batch_size) {
    const Index size = std::min(training_.batch_size, count - begin);
    const auto progress_after = [&](double batches) {
      return (static_cast<double>(begin) + batches * static_cast<double>(size)) / static_cast<double>(count);
    };
    const auto shard_loss = [&](Index from, Index to, const Pass& pass) {
      return batch_loss(order.subspan(begin + from, to - from), pass);
    };
    // The schedule is read at the middle of the batch, so that neither warm-up nor decay gives a zero rate.
    take_reported_step(size, Loss::mean, shard_loss, rate_factor * schedule_factor(progress_after(0.5)),
                       progress_after(1));
  }
  synchronize(current_device());
}

double Epoch::divergence_limit() const { return divergence_factor * std::max(1.0, training_.first_loss); }

void Epoch::check_loss(double loss, const Tape* tape) {
  const auto cause = [&](double limit) {
    return tape == nullptr || tape->labels().empty() ? "lower optimizer.lr" : blame(*tape, limit);
  };
  if (!std::isfinite(loss)) throw NumericalError("the loss is {}: {}", loss, cause(INFINITY));
  if (training_.steps_done == 0) training_.first_loss = std::abs(loss);
  if (const double limit = divergence_limit(); loss > limit) {
    throw NumericalError("the loss diverged from {:.3g} to {:.3g}: {}", training_.first_loss, loss,
                         cause(limit));
  }
}

double Epoch::find_gradients(const std::function<Tensor()>& loss_of_shard, double weight) {
  Tape tape;
  const Tensor loss = loss_of_shard();
  check_loss(loss.item(), &tape);
  tape.backward(loss, Tensor::full(loss.shape(), weight, loss.dtype()));
  return weight * loss.item();
}

double Epoch::find_parallel_gradients(Index count, Loss kind, const ShardLoss& shard_loss) {
  DataParallel& parallel = *training_.parallel();
  const std::pair<Index, Index> shard = shard_of(count, &parallel);
  const auto size = static_cast<double>(shard.second - shard.first);
  Random own(Random::bits_at(Random(training_.random).bits(),
                             training_.steps_done * parallel.parts() + parallel.part()));
  const Pass pass{.random = &own, .first_row = shard.first, .common = &training_.random};
  // A part with an empty shard runs one example at weight 0, so that its common random stream stays in step.
  const double loss =
      find_gradients([&] { return shard_loss(shard.first, std::max(shard.second, shard.first + 1), pass); },
                     kind == Loss::mean ? size / static_cast<double>(count) : std::min(size, 1.0));
  parallel.sum_gradients();
  return parallel.total(loss);
}

// The first loss sets the limit for the others, and ranks exchange their gradients through the host.
bool Epoch::can_queue_step() const {
  return current_device() != Device::cpu && training_.steps_done > 0 && !training_.parallel() &&
         !training_.checks_each_step;
}

void Epoch::queue_step(Index count, const ShardLoss& shard_loss, double rate_factor,
                       const std::function<void(const Tensor&)>& use_loss) {
  device_step(current_device(), [&] {
    Tape tape;
    const Tensor loss = shard_loss(0, count, {&training_.random});
    kernels::defer_check(loss, -INFINITY, divergence_limit());
    tape.backward(loss);
    training_.optimizer->step(rate_factor);
    use_loss(loss.view({}));
  });
  ++training_.steps_done;
}

void Epoch::take_reported_step(Index count, Loss kind, const ShardLoss& shard_loss, double rate_factor,
                               double progress) {
  const double weight = kind == Loss::mean ? static_cast<double>(count) : 1;
  if (!can_queue_step())
    return report(count, weight * take_step(count, kind, shard_loss, rate_factor), progress);
  queue_step(count, shard_loss, rate_factor,
             [&](const Tensor& loss) { kernels::add_to(queued_loss_, cast(loss, DType::float64) * weight); });
  report(count, 0, progress);
}

double Epoch::mean_loss() const {
  synchronize(queued_loss_.device());
  return (summed_loss_ + queued_loss_.item()) / static_cast<double>(examples_);
}

double Epoch::take_step(Index count, Loss kind, const ShardLoss& shard_loss, double rate_factor) {
  if (can_queue_step()) {
    Tensor kept;
    queue_step(count, shard_loss, rate_factor, [&](const Tensor& loss) { kept = loss; });
    synchronize(current_device());
    return kept.item();
  }
  try {
    const double loss = training_.parallel()
                            ? find_parallel_gradients(count, kind, shard_loss)
                            : find_gradients([&] { return shard_loss(0, count, {&training_.random}); }, 1);
    training_.optimizer->step(rate_factor);
    ++training_.steps_done;
    return loss;
  } catch (const NumericalError& error) {
    throw NumericalError("step {}: {}", training_.steps_done + 1, error.what());
  }
}

void Epoch::report_steps(Index examples, double summed_loss, double progress) {
  if (examples > 0) check_loss(summed_loss / static_cast<double>(examples), nullptr);
  training_.steps_done += examples;
  report(examples, summed_loss, progress);
}

double Epoch::schedule_factor(double progress) const {
  return training_.schedule(static_cast<double>(training_.epochs_done) + progress);
}

void Epoch::report(Index examples, double summed_loss, double progress) {
  examples_ += examples;
  training_.examples_done += examples;
  summed_loss_ += summed_loss;
  on_progress_(progress);
}

}  // namespace horo
