#include <horo/experiments/report/chosen_plane.hpp>
#include <horo/experiments/runs/verdict.hpp>
#include <horo/experiments/session/checkpoint.hpp>
#include <horo/experiments/session/questions.hpp>
#include <horo/experiments/session/run_writer.hpp>
#include <horo/experiments/session/saved_run.hpp>
#include <horo/experiments/settings/experiment.hpp>
#include <horo/framework/io/text/columns.hpp>
#include <horo/framework/ops/ops.hpp>

#include "bindings.hpp"
#include "monitor.hpp"

namespace horo::python {
namespace {

// The names of the rows, those of the columns, and the ambient coordinates.
std::tuple<std::vector<std::string>, std::vector<std::string>, Tensor> parts_of(Embedding embedding) {
  const Tensor& points = embedding.values;
  const Tensor values = ambient_values(points).to(Device::cpu);
  return {std::move(embedding.names),
          coordinate_names(points.manifold().get(), points.width(), values.width()), values};
}

nb::dict drawing_of(const Plane& plane) {
  std::vector<double> seen;
  for (const PlanePoint point : plane.points)
    seen.insert(seen.end(), {plane.seen(point).real(), plane.seen(point).imag()});
  nb::list edges;
  for (const auto& [from, to] : plane.edges) edges.append(nb::make_tuple(from, to));
  nb::list legend;
  for (const auto& [name, colour] : plane.colouring.legend) legend.append(nb::make_tuple(name, colour));
  const std::optional<Colouring::Range>& range = plane.colouring.range;
  nb::dict drawing;
  drawing["points"] = Tensor({std::ssize(plane.points), 2}, seen);
  drawing["is_disk"] = plane.is_disk;
  drawing["boundary"] = plane.zoom;
  drawing["rings"] = plane.rings();
  drawing["edges"] = edges;
  drawing["names"] = plane.writes_names ? plane.names : std::vector<std::string>();
  drawing["legend"] = legend;
  drawing["entries"] = plane.colouring.entries;
  drawing["range"] = range ? nb::object(nb::make_tuple(range->low, range->high)) : nb::none();
  drawing["title"] = plane.colouring.title;
  return drawing;
}

// A Session whose calls go through a Monitor.
class MonitoredSession {
 public:
  MonitoredSession(const std::string& experiment, const std::vector<std::string>& overrides,
                   std::shared_ptr<Monitor> monitor)
      : monitor_(std::move(monitor)),
        registry_(registry_for(experiment, overrides)),
        session_(experiment, overrides, registry_, observer()) {}
  MonitoredSession(const Path& folder, const std::vector<Path>& plugins, std::shared_ptr<Monitor> monitor)
      : monitor_(std::move(monitor)),
        registry_(registry_with(plugins)),
        session_(Session::load(folder, registry_, observer())),
        loaded_from_(folder) {}

  template <class Work>
  auto with_session(const Work& work) {
    return monitor_->run([&] { return work(session_); });
  }

  const std::vector<Path>& plugins() const { return registry_.plugins; }

  // With a folder, checkpoints are written as the epochs end.
  void fit(const Input& data, const std::optional<Path>& folder, bool replace) {
    monitor_->run([&] {
      if (folder && !replace) require_unused(*folder);
      session_.prepare_fit(data);
      if (!folder) return session_.train();
      writer_ = std::make_unique<RunWriter>(
          session_, RunFolder{*folder}, replace ? RunWriter::Existing::replace : RunWriter::Existing::refuse);
      const auto finish = [&] { return std::exchange(writer_, nullptr)->finish(); };
      try {
        session_.train();
      } catch (const std::exception&) {
        finish();
        throw;
      }
      RunResult written = finish();
      if (written.status == "failed") throw Error("{}", written.error);
      return written;
    });
  }

  void resume(const Input& data, Index epochs) {
    monitor_->run([&] {
      questions_.reset();
      RunResult result = session_.resume(data, epochs);
      loaded_from_.reset();
      return result;
    });
  }

  void save(const Path& folder, bool replace, bool with_rows) {
    monitor_->run([&] {
      if (!replace) require_unused(folder);
      session_.save(folder, replace);
      const RunFolder run{folder};
      if (!with_rows)
        Manifest(folder).remove_if(
            [&](const Path& file) { return file == run.embedding() || file == run.split(); });
      return true;
    });
  }

  Frame ask(const std::string& kind, const TextRows& names, std::optional<Index> count,
            const std::string& node_type) {
    return monitor_->run([&] {
      if (!questions_) questions_.emplace(session_, "this run", monitor_->log());
      return questions_->answer({kind, names, count, node_type, names.size() > 1});
    });
  }

  Tensor pseudotime(const std::string& root) {
    return with_scatter([&](const Scatter& scatter) {
      return session_.result().distance_scale *
             find_root(scatter, root, "pseudotime").distances_to(scatter.points.values);
    });
  }

  nb::dict plane(const std::string& colour, const std::string& centre, const std::optional<Frame>& colours) {
    return drawing_of(with_scatter([&](const Scatter& scatter) {
      Plane plane = chosen_plane(scatter, colour, centre);
      if (!colours) return plane;
      if (colours->rows() != scatter.points.values.rows())
        throw InputError("color: received {}, expected one for each of {}", counted(colours->rows(), "value"),
                         counted(scatter.points.values.rows(), "point"));
      const auto& [title, cells] = colours->columns.front();
      if (const auto* numbers = std::get_if<Tensor>(&cells)) {
        plane.colouring = Colouring::of_column(title, gather_rows(*numbers, plane.rows));
      } else {
        std::vector<std::string> texts(plane.rows.size());
        std::ranges::transform(plane.rows, texts.begin(), [&](Index row) { return std::get<1>(cells)[row]; });
        plane.colouring = Colouring::of_column(title, texts);
      }
      return plane;
    }));
  }

 private:
  Observer observer() {
    Observer own = monitor_->observer();
    own.epoch_done = [this] {
      if (writer_) writer_->epoch_done();
    };
    return own;
  }

  // Labels and edges come from the data. A loaded run reads that again, if it was in files.
  template <class Work>
  std::invoke_result_t<Work, Scatter> with_scatter(const Work& work) {
    return monitor_->run([&] {
      const auto of_model = [&](Model& model) {
        return work(std::get<Scatter>(first_scatter(model, "this run").content));
      };
      if (!loaded_from_) return of_model(*session_.model().model);
      const Options experiment = session_.experiment();
      const bool has_data = to_yaml(experiment.config()).find(memory_path) == std::string::npos &&
                            std::ranges::all_of(input_files(experiment.config()),
                                                [](const Path& file) { return exists(file); });
      if (!has_data)
        return work(Scatter{.points = session_.embedding(),
                            .is_map = is_one_of(session_.result().model, {"map", "dlme", "cells"})});
      return of_model(*SavedRun(*loaded_from_, registry_).model_with_data().model);
    });
  }

  std::shared_ptr<Monitor> monitor_;
  Registry registry_;
  Session session_;
  std::optional<Path> loaded_from_;
  std::unique_ptr<RunWriter> writer_;
  std::optional<Questions> questions_;
};

// Makes a method of a function whose first argument is the Session.
template <class Result, class... Arguments>
auto monitored(Result (*function)(Session&, Arguments...)) {
  return [function](MonitoredSession& self, Arguments... arguments) {
    return self.with_session([&](Session& session) { return function(session, arguments...); });
  };
}

Frame history_of(Session& session) {
  std::string text = session.history().to_csv();
  std::ranges::replace(text, ',', '\t');
  return read_frame(std::move(text), "the history");
}

// The classes, and whether a row may have several.
std::pair<std::vector<std::string>, bool> classes_of(Session& session) {
  const Archive setup = session.model().model->save_setup();
  return {setup.texts("classes"), setup.has("task.log_odds")};
}

}  // namespace

void bind_session(nb::module_& module) {
  nb::class_<MonitoredSession>(module, "Session")
      .def(nb::init<const std::string&, const Texts&, std::shared_ptr<Monitor>>())
      .def_static("load",
                  [](const Path& folder, const std::vector<Path>& plugins, std::shared_ptr<Monitor> monitor) {
                    return std::make_unique<MonitoredSession>(folder, plugins, std::move(monitor));
                  })
      .def("plugins", &MonitoredSession::plugins)
      .def("fit", &MonitoredSession::fit, nb::arg(), nb::arg().none(), nb::arg())
      .def("resume", &MonitoredSession::resume)
      .def("save", &MonitoredSession::save)
      .def("ask", &MonitoredSession::ask, nb::arg(), nb::arg(), nb::arg().none(), nb::arg())
      .def("pseudotime", &MonitoredSession::pseudotime)
      .def("plane", &MonitoredSession::plane, nb::arg(), nb::arg(), nb::arg().none())
      .def("predict", monitored(+[](Session& session, const Input& data) { return session.predict(data); }))
      .def("transform",
           monitored(+[](Session& session, const Input& data) { return parts_of(session.transform(data)); }))
      .def("evaluate", monitored(+[](Session& session, const Input& data) { return session.evaluate(data); }))
      .def("sample", monitored(+[](Session& session, Index count, std::uint64_t seed) {
             return session.sample(count, seed);
           }))
      .def("embedding", monitored(+[](Session& session) { return parts_of(session.embedding()); }))
      .def("tables", monitored(+[](Session& session) { return session.tables(); }))
      .def("history", monitored(history_of))
      .def("classes", monitored(classes_of))
      .def("result", monitored(+[](Session& session) { return session.result().to_json(); }))
      .def("summary", monitored(+[](Session& session) { return run_summary(session.result()); }))
      .def("settings",
           monitored(+[](Session& session) { return flat_settings(session.experiment().config()); }))
      .def("source_of_new_data",
           monitored(+[](Session& session) { return session.model().model->file_source(); }));
}

}  // namespace horo::python
