// The members of Session that make one, and that use its trained model.
#include <sstream>

#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/session/input_settings.hpp>
#include <horo/experiments/session/run_writer.hpp>
#include <horo/experiments/session/session_state.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/core/text.hpp>

namespace horo {
namespace {

Config settings_of(const std::string& experiment, const std::vector<std::string>& overrides) {
  Config settings = read_experiment(experiment);
  apply_overrides(settings, overrides);
  return settings;
}

// A model written for release 0.1.0 gives text and no frame. One that gives neither throws from both.
Frame frame_or_parsed_text(const std::function<Frame()>& frame,
                           const std::function<void(std::ostream&)>& write) try {
  return frame();
} catch (const Unsupported&) {
  std::ostringstream text;
  write(text);
  return read_frame(std::move(text).str(), "the model's output");
}

// Calls `draw` with the generator for this seed, and warns if any draw was clamped.
void with_draws(const BuiltModel& built, Index count, std::uint64_t seed, const Log& log,
                const std::function<void(Random&)>& draw) {
  if (count < 1) throw InputError("sample: received the count {}, expected at least 1", count);
  Random random(seed, "sample");
  const Health& health = built.manifold->health();
  const Index clamped_before = health.clamped_points;
  draw(random);
  if (const Index clamped = health.clamped_points - clamped_before; clamped > 0)
    log.warn(fmt::format("draws went past the boundary of this precision, and were clamped {}",
                         counted(clamped, "time")));
}

}  // namespace

Session::Session(std::unique_ptr<State> state) : state_(std::move(state)) {}
Session::Session(Session&&) noexcept = default;
Session& Session::operator=(Session&&) noexcept = default;
Session::~Session() = default;

Session::Session(const std::string& experiment, const std::vector<std::string>& overrides, Registry registry,
                 Observer observer)
    : state_(new State{std::move(registry), std::move(observer), settings_of(experiment, overrides)}) {}

Session::Session(const Options& experiment, Registry registry, Observer observer)
    : state_(new State{std::move(registry), std::move(observer), experiment.config()}) {}

Session Session::load(const Archive& checkpoint, Registry registry, Observer observer) {
  Session session(std::make_unique<State>(State{std::move(registry), std::move(observer),
                                                settings_in(checkpoint, "the checkpoint"), checkpoint}));
  RunResult& result = session.state_->result;
  result.epochs = checkpoint.integer("training.epochs");
  result.best_epoch = checkpoint.integer("best_epoch");
  return session;
}

Session Session::load(const Path& folder, Registry registry, Observer observer) {
  const RunFolder run{folder};
  const Archive checkpoint = read_checkpoint(run, registry, observer.log);
  Session session = load(checkpoint, std::move(registry), std::move(observer));
  State& state = *session.state_;
  state.folder = run;
  // Users may edit config.yaml, say to move the data.
  state.settings = read_experiment(run.config().string());
  if (exists(run.result())) state.result = RunResult::read(run.result());
  return session;
}

const BuiltModel& Session::model() const {
  State& state = *state_;
  if (state.built) return *state.built;
  if (!state.loaded) throw InputError("received a session without a model, expected fit or load first");
  if (state.folder) warn_if_unfinished(*state.folder, state.observer.log);
  auto built =
      std::make_unique<BuiltModel>(state.continued({}, *state.loaded), state.registry, state.observer.log);
  restore_without_data(*built, *state.loaded);
  state.built = std::move(built);
  return *state.built;
}

Embedding Session::transform(const Input& data) const {
  return model().model->transform(settings_for_new_data(model(), data, state_->registry));
}

Frame Session::predict(const Input& data) const {
  Model& trained = *model().model;
  const Options source = settings_for_new_data(model(), data, state_->registry);
  return frame_or_parsed_text([&] { return trained.predict(source); },
                              [&](std::ostream& out) { trained.apply(source, out); });
}

void Session::write_predictions(const Input& data, std::ostream& out) const {
  model().model->apply(settings_for_new_data(model(), data, state_->registry), out);
}

Metrics Session::evaluate(const Input& data) const {
  const State& state = *state_;
  if (gives_data(data)) {
    const Options own = experiment().section("data");
    const Options other = settings_for_new_data(model(), data, state.registry);
    if (std::error_code missing;
        own.has("path") && equivalent(own.path("path"), other.path("path"), missing)) {
      state.observer.log.warn(
          "this is the training file, so the scores include what was trained on; without data.path they are "
          "the run's own");
    }
    return model().model->evaluate_on(other);
  }
  if (state.loop && data.settings.empty() && !data.labels) return model().model->evaluate();

  const Archive trained = checkpoint();
  if (state.loaded && state.folder) warn_if_unfinished(*state.folder, state.observer.log);
  BuiltModel with_data(state.continued(data, trained), state.registry, state.observer.log);
  with_data.prepare();
  restore_with_data(with_data, trained, state.source());
  return with_data.model->evaluate();
}

Frame Session::sample(Index count, std::uint64_t seed) const {
  Model& trained = *model().model;
  Frame draws;
  with_draws(model(), count, seed, state_->observer.log, [&](Random& random) {
    draws = frame_or_parsed_text([&] { return trained.draw(count, random); },
                                 [&](std::ostream& out) { trained.sample(count, random, out); });
  });
  return draws;
}

void Session::write_sample(Index count, std::uint64_t seed, std::ostream& out) const {
  with_draws(model(), count, seed, state_->observer.log,
             [&](Random& random) { model().model->sample(count, random, out); });
}

const RunResult& Session::result() const { return state_->result; }

History Session::history() const {
  if (state_->loop) return state_->loop->history();
  return state_->loaded ? History::from_csv(state_->loaded->text("history"), state_->source()) : History();
}

Embedding Session::embedding() const {
  State& state = *state_;
  if (!state.embedding && state.loop && state.result.status == "interrupted") {
    Embedding points = state.built->model->embedding();
    points.values = points.values.to(Device::cpu);
    state.describe(state.embedding.emplace(std::move(points)));
  }
  if (state.embedding) return {state.embedding->names, state.embedding->values.clone()};
  if (state.loaded && state.folder) return read_run_embedding(*state.folder, *state.loaded, state.registry);
  throw InputError(
      "embedding: received a session that {}, expected fit or resume first",
      state.loaded ? "was loaded from a checkpoint, which holds none" : "has not completed training");
}

std::vector<std::string> Session::display_names() const {
  if (state_->loop) return model().model->display_names();
  return state_->folder ? read_display_names(*state_->folder) : std::vector<std::string>();
}

std::map<std::string, Frame> Session::tables() const {
  if (state_->loaded && state_->folder) return read_tables(*state_->folder);
  if (!state_->embedding || state_->result.status != "completed")
    throw InputError("tables: received a session that {}, expected fit or resume first",
                     state_->loaded ? "was loaded" : "has not completed training");
  std::map<std::string, Frame> frames = state_->frames;
  if (!frames.empty()) return frames;
  for (const auto& [name, text] : model().model->tables()) frames[name] = read_frame(text, name);
  return frames;
}

Archive Session::checkpoint() const {
  if (std::optional<Archive> checkpoint = state_->checkpoint()) return std::move(*checkpoint);
  throw InputError("received a session without a model, expected fit or load first");
}

void Session::save(const Path& folder, bool replace) const {
  if (!state_->loop && !state_->folder) {
    throw InputError(
        "save: received a session without its data, expected fit or resume first; checkpoint() needs no "
        "data");
  }
  if (folder.empty()) throw InputError("save: received an empty path, expected a folder");
  if (!replace && is_in_use(folder)) {
    throw InputError(
        "save: {} is in use, expected a new or empty folder; save(folder, true) replaces the run in it",
        folder.string());
  }
  if (!state_->loop) return copy_folder(state_->folder->path, folder, state_->observer.log);
  const RunResult written =
      RunWriter(*this, {folder}, replace ? RunWriter::Existing::replace : RunWriter::Existing::refuse)
          .finish();
  if (written.status != result().status) throw Error("save: {}", written.error);
}

}  // namespace horo
