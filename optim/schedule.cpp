#include <algorithm>
#include <cmath>
#include <numbers>

#include <horo/optim/schedule.hpp>

namespace horo {
namespace {

void add_schedule(Registry& registry, const char* name, const char* help, const std::vector<Option>& own,
                  const ScheduleKind::Factory& make) {
  const std::vector<Option> shared{
      {"warmup", type::non_negative(), "0", "Epochs over which the rate first rises from 0."}};
  registry.add<ScheduleKind>(
      name, help, own + shared, [make](const Options& options, Index epochs) -> Schedule {
        return [schedule = make(options, epochs), warmup = options.number("warmup")](double done) {
          return done < warmup ? schedule(done) * done / warmup : schedule(done);
        };
      });
}

// `shape` falls from 1 to 0 as its argument goes from 0 to 1.
void add_decay(Registry& registry, const char* name, const char* help, double (*shape)(double)) {
  add_schedule(
      registry, name, help,
      {{"epochs", type::integer(1), Option::unset, "How long the decay takes; train.epochs if not set."},
       {"floor", type::fraction(), "0", "The fraction of the rate that is left at the end."}},
      [shape](const Options& options, Index epochs) -> Schedule {
        const auto length = static_cast<double>(options.has("epochs") ? options.integer("epochs") : epochs);
        return [=, floor = options.number("floor")](double done) {
          return floor + (1 - floor) * shape(std::min(1.0, done / length));
        };
      });
}

}  // namespace

void register_schedules(Registry& registry) {
  add_schedule(registry, "constant", "The rate stays as it is.", {},
               [](const Options&, Index) -> Schedule { return [](double) { return 1.0; }; });
  add_decay(registry, "cosine", "The rate falls along half a cosine wave.",
            [](double progress) { return (1 + std::cos(std::numbers::pi * progress)) / 2; });
  add_decay(registry, "linear", "The rate falls along a straight line.",
            [](double progress) { return 1 - progress; });
  add_schedule(registry, "exponential", "The rate halves smoothly.",
               {{"half_life", type::positive(), "20", "The epochs in which the rate halves."},
                {"cooldown", type::fraction(), Option::unset,
                 "The last fraction of train.epochs, over which it also falls to 0 along a straight line."}},
               [](const Options& options, Index epochs) -> Schedule {
                 const auto end = static_cast<double>(epochs);
                 const double cooldown = options.has("cooldown") ? options.number("cooldown") * end : 0;
                 return [=, half_life = options.number("half_life")](double done) {
                   return std::exp2(-done / half_life) *
                          (cooldown > 0 ? std::clamp((end - done) / cooldown, 0.0, 1.0) : 1);
                 };
               });
  add_schedule(registry, "step", "The rate drops at even intervals.",
               {{"every", type::integer(1), "10", "The epochs between drops."},
                {"factor", type::positive(), "0.5", "What each drop multiplies the rate by."}},
               [](const Options& options, Index) -> Schedule {
                 return [every = options.number("every"), factor = options.number("factor")](double done) {
                   return std::pow(factor, std::floor(done / every));
                 };
               });
}

}  // namespace horo
