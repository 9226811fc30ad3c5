// The members of Session that train.
#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/verdict.hpp>
#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/session/geometry_search.hpp>
#include <horo/experiments/session/input_settings.hpp>
#include <horo/experiments/session/retraining.hpp>
#include <horo/experiments/session/session_state.hpp>
#include <horo/experiments/session/starting_weights.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/experiments/training/parallel_training.hpp>
#include <horo/framework/core/parallel.hpp>
#include <horo/framework/core/stopwatch.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/device/steps.hpp>
#include <horo/framework/geometry/geometries.hpp>

namespace horo {
namespace {

void require_epochs_not_done(const Options& train, const TrainingLoop& loop) {
  if (loop.last_epoch() >= loop.training().epochs_done) return;
  throw InputError("{}: received {}, expected at least the {} that are done", train.where("epochs"),
                   loop.last_epoch(), loop.training().epochs_done);
}

// The fields that training does not change.
RunResult result_at_start(const BuiltModel& built, const Registry& registry, const Ranks* ranks) {
  RunResult result;
  result.model = built.experiment.section("model").text("type");
  result.geometry = built.manifold->name();
  result.threads = thread_count();
  result.device = name_of(current_device());
  if (current_device() != Device::cpu) result.gpu = horo::describe(current_device());
  result.ranks = ranks == nullptr ? 1 : ranks->count();
  result.data_digest = built.dataset->digest;
  result.split_digest = built.dataset->split_digest;
  result.plugin_builds = registry.plugin_builds;
  result.directions = built.model->metric_directions();
  return result;
}

double c_or_zero(const Manifold& manifold) {
  return manifold.has(Ability::constant_curvature) ? manifold.c() : 0;
}

std::vector<RunResult::Factor> factors_of(const Manifold& manifold, Index dim) {
  if (!manifold.is_product()) return {};
  std::vector<RunResult::Factor> all;
  for (Index first = 1; const Manifold::Factor& factor : manifold.factors(dim)) {
    const Index width = ambient_width(*factor.space, factor.dim);
    all.push_back({std::string(factor.space->name()), factor.dim, 0 - c_or_zero(*factor.space),
                   numbered_names("x", first, width)});
    first += width;
  }
  return all;
}

void add_baselines(RunResult& result, const Baselines& baselines, const Log& log) {
  for (const Baseline& each : baselines.methods) {
    result.baselines[each.name] = each.scores.metrics;
    result.baseline_methods[each.name] = each.method;
  }
  result.verdict = verdict_on(baselines, result);
  if (!result.verdict || result.verdict->finding != "worse") return;
  log.warn(fmt::format("the plain method {} beats the model on {}.{}", result.verdict->baseline,
                       metric_title(result.verdict->metric),
                       baselines.advice.empty() ? "" : " " + baselines.advice));
}

}  // namespace

Options Session::State::continued(const Input& input, const Archive& checkpoint) const {
  Config now = built ? built->experiment.config() : settings;
  apply_input(now, input, registry);
  return continued_experiment(std::move(now), checkpoint, registry, source());
}

Log Session::State::recording_log(const std::shared_ptr<Messages>& record) const {
  return {[record, say = observer.log.note](const std::string& text) {
            if (std::ranges::count(record->notes, text) == 0) record->notes.push_back(text);
            say(text);
          },
          [record, say = observer.log.warn](const std::string& text) {
            if (std::ranges::count(record->warnings, text) == 0) record->warnings.push_back(text);
            say(text);
          }};
}

// Nothing is replaced until all checks have passed, so a refusal leaves the session as it was.
void Session::State::prepare(const Input& input, const std::optional<Archive>& from) {
  const Stopwatch watch;
  Config fresh = settings;
  if (!from) apply_input(fresh, input, registry);
  const auto new_messages = std::make_shared<Messages>();
  const Log log = recording_log(new_messages);
  SearchedExperiment searched =
      with_geometry_chosen(from ? continued(input, *from) : check_experiment(std::move(fresh), registry),
                           registry, {.log = log, .stop = observer.stop});
  auto new_built =
      std::make_unique<BuiltModel>(std::move(searched.experiment), registry, log, searched.first_read);
  for (const Path& file : input_files(new_built->experiment.config())) {
    if (exists(file.parent_path() / Manifest::file_name) && Manifest(file.parent_path()).has_changed(file))
      log.warn(fmt::format("{} is not as its run wrote it, and may be cut off or damaged", file.string()));
  }
  if (observer.ranks != nullptr && observer.ranks->leads())
    announce_training(*new_built, registry, *observer.ranks);
  new_built->prepare();
  from ? restore_with_data(*new_built, *from, source()) : load_starting_weights(*new_built, registry, log);
  auto new_loop = std::make_unique<TrainingLoop>(*new_built, registry, observer);
  if (from) {
    new_loop->restore(*from);
    require_epochs_not_done(new_built->experiment.section("train"), *new_loop);
  }
  if (searched.checkpoint && observer.ranks == nullptr) new_loop->restore(*searched.checkpoint);
  if (observer.ranks != nullptr) start_from_leader(*new_loop, *new_built, *observer.ranks);

  if (from) {
    observer.log.note(new_loop->finished()
                          ? "no training is left; a larger train.epochs or train.patience would add some"
                          : fmt::format("continuing after epoch {}", new_loop->training().epochs_done));
  }

  const RunResult earlier = from ? result : RunResult();
  loop = std::move(new_loop);
  built = std::move(new_built);
  ready_to_train = true;
  loaded.reset();
  if (!from) folder.reset();
  embedding.reset();
  frames.clear();
  result = result_at_start(*built, registry, observer.ranks);
  messages = new_messages;
  result.input = messages->notes;
  result.search = from ? earlier.search : searched.search;
  result.train_seconds = earlier.train_seconds + (observer.ranks == nullptr ? searched.train_seconds : 0);
  result.total_seconds = earlier.total_seconds + watch.seconds();
  update_result();
}

void Session::State::update_result() {
  const Health& health = built->manifold->health();
  const Training& training = loop->training();
  result.warnings = messages->warnings;
  result.epochs = std::ssize(loop->history().epochs);
  result.parameters = built->parameter_count();
  result.c = c_or_zero(*built->manifold);
  result.best_epoch = loop->best_epoch();
  result.lock_free = training.lock_free;
  result.clamped_points = health.clamped_points;
  result.c_hit_bound = health.curvature_hit_bound;
  result.largest_radius = std::max(result.largest_radius, health.largest_radius.load());
  if (result.train_seconds > 0)
    result.examples_per_second = static_cast<double>(training.examples_done) / result.train_seconds;
}

void Session::State::run_epochs() {
  const Stopwatch since_start;
  const double seconds_before = result.total_seconds;
  while (!loop->finished()) {
    const Stopwatch watch;
    loop->run_epoch();
    result.train_seconds += watch.seconds();
    result.total_seconds = seconds_before + since_start.seconds();
    update_result();
    observer.epoch_done();
  }
  if (loop->stopped_early()) {
    observer.log.note(
        fmt::format("stopped after epoch {}, with no better validation score since epoch {} (train.patience)",
                    loop->training().epochs_done, loop->best_epoch()));
  }
}

void Session::State::describe(const Embedding& points) {
  const ManifoldPtr& manifold = points.values.manifold();
  if (!manifold) return;
  result.embeds_points = true;
  result.embedding_c = c_or_zero(*manifold);
  result.factors = factors_of(*manifold, points.values.width());
  result.distance_scale = built->model->distance_scale();
  result.largest_radius = largest_magnitude(manifold->radius(points.values));
}

Embedding Session::State::score() {
  built->load_state(loop->best_state());
  result.metrics = built->model->evaluate();
  result.headline = headline_among(*built->model, result.metrics);
  std::ranges::for_each(built->model->warnings_about(result.metrics), recording_log(messages).warn);
  Embedding points = built->model->embedding();
  const DeviceScope on_cpu(Device::cpu);
  points.values = points.values.to(Device::cpu);
  if (built->experiment.flag("baselines"))
    add_baselines(result, built->model->baselines(), recording_log(messages));
  describe(points);
  frames = built->model->result_frames();
  return points;
}

void Session::State::conclude() {
  const Embedding points = score();
  const Observer recorded{.log = recording_log(messages), .stop = observer.stop};
  if (cross_validates(built->experiment))
    frames["folds.tsv"] = cross_validate(built->experiment, result, registry, recorded);
  refit(*built, loop->best_epoch(), registry, recorded);
  embedding = points;
}

void Session::prepare_fit(const Input& data) { state_->prepare(data, std::nullopt); }

void Session::prepare_resume(const Input& data) {
  if (!state_->loop && !state_->loaded)
    throw InputError("resume: received a session without a model, expected fit or load first");
  state_->prepare(data, state_->checkpoint());
}

RunResult Session::train() {
  State& state = *state_;
  if (!state.ready_to_train) state.prepare({}, state.checkpoint());
  state.ready_to_train = false;
  const DeviceScope with_log(current_device(), state.recording_log(state.messages));
  // The leader alone scores the model.
  if (state.observer.ranks != nullptr && !state.observer.ranks->leads()) {
    state.run_epochs();
    return state.result;
  }

  RunResult& result = state.result;
  const Log& log = state.observer.log;
  Index frozen = 0;
  for (const Parameter& parameter : state.built->parameters())
    frozen += parameter.value.frozen() ? parameter.value.size() : 0;
  log.note(fmt::format("training {}{} in {}, on {}", counted(result.parameters - frozen, "parameter"),
                       frozen > 0 ? fmt::format(", beside {} frozen,", fmt::group_digits(frozen)) : "",
                       state.built->manifold->description(), result.workers()));
  const Stopwatch watch;
  const double seconds_before = result.total_seconds;
  const auto end_as = [&](const char* status) {
    if (!state.embedding) state.built->load_state(state.loop->best_state());
    result.status = status;
    result.total_seconds = seconds_before + watch.seconds();
    state.update_result();
    std::ranges::for_each(result.health_warnings(experiment().text("precision")),
                          state.recording_log(state.messages).warn);
    result.warnings = state.messages->warnings;
  };
  try {
    state.run_epochs();
    state.conclude();
  } catch (const Interrupted&) {
    end_as("interrupted");
    return result;
  } catch (const std::exception& error) {
    result.error = error.what();
    end_as("failed");
    throw;
  }
  end_as("completed");
  return result;
}

RunResult Session::fit(const Input& data) {
  prepare_fit(data);
  return train();
}

RunResult Session::resume(const Input& data, Index epochs) {
  Input longer = data;
  longer.settings.push_back(fmt::format("train.epochs={}", epochs));
  prepare_resume(longer);
  return train();
}

}  // namespace horo
