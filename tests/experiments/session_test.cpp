#include <sstream>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

Path small_file(const std::string& name) { return source_file("tests/stored/data") / name; }

Frame frame_in(const std::string& name) {
  std::string text = read_file(small_file(name));
  std::ranges::replace(text, ',', '\t');
  return read_frame(text, name);
}

GraphInput graph_in(const std::string& name) {
  GraphInput graph;
  const auto rows = cells_of(read_file(small_file(name)));
  for (const auto& row : std::span(rows).subspan(1)) graph.edges.add(row[0], row[1]);
  return graph;
}

std::string text_of(const Frame& frame) {
  std::ostringstream text;
  write_frame(text, frame);
  return text.str();
}

std::string state_of(const Session& session) { return session.checkpoint().under("model.").digest(); }

TEST_CASE("data in memory gives the same model and the same outputs as its file") {
  struct Case {
    std::string starter, file;
    Input input;
    std::vector<std::string> settings = {};
  };
  GraphInput attributed = graph_in("tree.csv");
  attributed.nodes = frame_in("table.csv");
  const std::string features = "data.features=" + small_file("table.csv").string();
  for (const Case& job : std::vector<Case>{{"classifier", "table.csv", frame_in("table.csv")},
                                           {"vae", "table.csv", frame_in("table.csv")},
                                           {"dlme", "table.csv", frame_in("table.csv")},
                                           {"mixture", "points.csv", frame_in("points.csv")},
                                           {"flow", "points.csv", frame_in("points.csv")},
                                           {"hierarchy", "tree.csv", graph_in("tree.csv")},
                                           {"hierarchy", "tree.csv", frame_in("tree.csv")},
                                           {"heterogeneous", "typed.csv", graph_in("typed.csv")},
                                           {"graph", "tree.csv", attributed, {features}}}) {
    INFO(job.starter);
    Session from_file(job.starter, {"train.epochs=2"});
    Session from_memory(job.starter, {"train.epochs=2"});
    const Input file = Input(small_file(job.file)).with(job.settings);
    const RunResult expected = from_file.fit(file);
    const RunResult result = from_memory.fit(job.input);
    CHECK(result.status == "completed");
    CHECK(result.metrics == expected.metrics);
    CHECK(result.data_digest == expected.data_digest);
    CHECK(state_of(from_memory) == state_of(from_file));
    CHECK(text_of(frame_of(from_memory.embedding())) == text_of(frame_of(from_file.embedding())));
    CHECK(from_memory.evaluate(job.input) == from_file.evaluate(file));
    if (job.starter == "hierarchy" || job.starter == "heterogeneous") continue;
    CHECK(text_of(from_memory.predict(job.input)) == text_of(from_file.predict(file)));
    CHECK(text_of(from_memory.predict(file)) == text_of(from_file.predict(job.input)));
    // A graph's own embedding does not see the held-out links.
    if (job.starter != "graph")
      CHECK_CLOSE(from_memory.transform(job.input).values, from_memory.embedding().values, 1e-6);
  }
}

TEST_CASE("an array with labels, dense or sparse, trains alike and is left unchanged") {
  std::vector<SparseMatrix::Entry> entries;
  std::vector<std::string> labels;
  for (Index row = 0; row < 60; ++row) {
    entries.push_back({row, row % 3, 1 + 0.01 * static_cast<double>(row)});
    labels.push_back(std::to_string(row % 3));
  }
  const SparseMatrix sparse(60, 3, entries);
  const Tensor dense = matmul(sparse, Tensor::identity(3, f64));
  Session session("classifier", {"train.epochs=10", "precision=float64"});
  CHECK(session.fit(Input(dense).with_labels(labels)).metrics.at("test_accuracy") == 1);
  CHECK(session.predict(dense).texts("prediction") == labels);
  CHECK(session.evaluate(Input(sparse).with_labels(labels)).at("test_accuracy") == 1);
  CHECK_CLOSE(dense, matmul(sparse, Tensor::identity(3, f64)), 0);
  const std::string state = state_of(session);
  session.fit(Input(sparse).with_labels(labels));
  CHECK(state_of(session) == state);
}

TEST_CASE("a frame's row names are no column of an array") {
  const Frame table = frame_in("table.csv");
  const Tensor features = concatenate({as_column(table.numbers("x")), as_column(table.numbers("y"))}, 1);
  const Tensor labels = map_elements([](auto x) { return x > 0 ? decltype(x){1} : 0; },
                                     slice(features, 1, 0, 1) - mean(table.numbers("x")));
  Frame named;
  named.add_matrix({"label", "x", "y"}, concatenate({labels, features}, 1));
  for (Index row = 0; row < table.rows(); ++row) named.row_names.push_back(fmt::format("r{}", row));
  Session fitted("classifier", {"train.epochs=2"});
  fitted.fit(named);
  const Session session = Session::load(fitted.checkpoint());
  const Frame expected = session.predict(named);
  CHECK(expected.row_names == named.row_names);
  for (const Tensor& rows : {features, concatenate({labels, features}, 1)}) {
    Frame predictions = session.predict(rows);
    predictions.row_names = named.row_names;
    CHECK(text_of(predictions) == text_of(expected));
  }
}

TEST_CASE("the settings of an edge list's columns are honoured or refused for a graph in memory") {
  GraphInput weighted = graph_in("tree.csv");
  for (std::size_t k = 0; k < weighted.edges.edges.size(); ++k)
    weighted.edges.weights.push_back(1.0 + static_cast<double>(k));
  Session session("network", {"train.epochs=1"});
  const std::string plain = session.fit(graph_in("tree.csv")).data_digest;
  CHECK(session.fit(weighted).data_digest != plain);
  CHECK(session.fit(Input(weighted).with({"data.weight=none"})).data_digest == plain);
  CHECK_REFUSED(session.fit(Input(weighted).with({"data.from=2"})), "for a GraphInput, which has no columns");
}

TEST_CASE("a session writes nothing until it is saved, and then the commands open it") {
  const Scratch scratch;
  const Path before = std::filesystem::current_path();
  std::filesystem::current_path(scratch / "");
  Session session("mixture", {"model.components=2"});
  session.fit(frame_in("points.csv"));
  const Frame draws = session.sample(5000, 3);
  std::filesystem::current_path(before);
  CHECK(std::filesystem::is_empty(scratch / ""));

  const std::string run = scratch / "run";
  session.save(run);
  CHECK(read_file(run + "/components.tsv") == text_of(session.tables().at("components.tsv")));
  CHECK(exists(RunFolder{run}.report()));
  CHECK((horo_command({"sample", run, "-n", "5000", "--seed", "3"}).out == text_of(draws)));
  CHECK(horo_command({"apply", run, small_file("points.csv")}).out ==
        text_of(session.predict(frame_in("points.csv"))));
  CHECK_HAS(horo_command({"eval", run}).err, "this data was given in memory");
  CHECK(horo_command({"resume", run, "data.path=" + small_file("points.csv").string()}).status == 0);
  CHECK(Session::load(run).result().metrics == session.result().metrics);
  CHECK_REFUSED(session.save(run), "save(folder, true) replaces");
  CHECK_NOTHROW(session.save(run, true));
}

TEST_CASE("borrowed numbers and a CSR matrix are read as a tensor is, and left as they were") {
  constexpr Index rows = 60;
  const Tensor own = Tensor::normal({rows, 3}, 5, test_random(), f64);
  // After the first, the numbers are not aligned.
  auto numbers = std::make_shared<std::vector<double>>(1);
  std::ranges::copy(own.to_vector(), std::back_inserter(*numbers));
  const Tensor borrowed = Tensor::from_blob(numbers->data() + 1, own.shape(), f64, numbers);
  CHECK(borrowed.data<double>() == numbers->data() + 1);
  numbers.reset();
  std::vector<Index> columns = indices(3 * rows);
  for (Index& column : columns) column %= 3;
  const AnnotatedMatrix csr{borrowed.view({3 * rows}),
                            {{3 * Tensor::arange(rows + 1), Tensor::of_indices(columns), 3}}};

  Session session("map", {"train.epochs=2"});
  const std::string digest = session.fit(own).data_digest;
  CHECK(session.fit(borrowed).data_digest == digest);
  CHECK_CLOSE(session.transform(csr).values, session.transform(own).values, 1e-6);
  CHECK_CLOSE(borrowed, own, 0);
}

TEST_CASE("a session from a folder has its tables, and is saved again") {
  const Scratch scratch;
  Session session("classifier", {"train.epochs=2"});
  session.fit(frame_in("table.csv"));
  session.save(scratch / "first");
  Session::load(scratch / "first").save(scratch / "second");
  const Session copy = Session::load(scratch / "second");
  CHECK(copy.checkpoint().digest() == session.checkpoint().digest());
  CHECK(text_of(copy.tables().at("importance.tsv")) == text_of(session.tables().at("importance.tsv")));
}

TEST_CASE("resuming gives the bits of one long fit, in the session or from its checkpoint") {
  const Frame table = frame_in("table.csv");
  Session whole("classifier", {"train.epochs=6"});
  whole.fit(table);
  Session first("classifier", {"train.epochs=3"});
  first.fit(table);
  Session restored = Session::load(Archive::from_bytes(first.checkpoint().bytes(), "bytes"));
  CHECK(text_of(restored.predict(table)) == text_of(first.predict(table)));
  CHECK(restored.evaluate(table) == first.evaluate(table));
  CHECK(restored.history().epochs.size() == 3);
  CHECK_REFUSED(restored.resume({}, 6), "this data was given in memory");
  CHECK_REFUSED(restored.resume(table, 2), "expected at least the 3 that are done");

  CHECK(restored.resume(table, 6).metrics == whole.result().metrics);
  CHECK(first.resume({}, 6).metrics == whole.result().metrics);
  CHECK(restored.checkpoint().digest() == whole.checkpoint().digest());
  CHECK(first.checkpoint().digest() == whole.checkpoint().digest());

  Frame changed = table;
  changed.columns[0].cells = table.numbers("x") + 1;
  CHECK_REFUSED(first.resume(changed, 7), "the data has changed");
  CHECK(first.result().status == "completed");
  first.prepare_fit(changed);
  CHECK(first.result().epochs == 0);
  CHECK_REFUSED(Session("classifier").prepare_resume(table), "expected fit or load first");
}

TEST_CASE("an interrupted or failed fit leaves a model that can be used") {
  const Frame table = frame_in("table.csv");
  std::atomic<bool> stop = false;
  int epochs = 0;
  Session session("classifier", {"train.epochs=6"}, registry(),
                  {.stop = &stop, .epoch_done = [&] { stop = ++epochs == 2; }});
  const RunResult stopped = session.fit(table);
  CHECK(stopped.status == "interrupted");
  CHECK(stopped.epochs == 2);
  CHECK(text_of(session.predict(table)) == text_of(Session::load(session.checkpoint()).predict(table)));
  stop = false;
  Session whole("classifier", {"train.epochs=6"});
  CHECK(session.train().metrics == whole.fit(table).metrics);

  Session diverging("classifier", {"optimizer.lr=1e12"});
  CHECK_THROWS_AS(diverging.fit(table), NumericalError);
  CHECK(diverging.result().status == "failed");
  CHECK(diverging.predict(table).rows() == table.rows());
}

TEST_CASE("bad data in memory is refused by its cause") {
  Session session("classifier", {"train.epochs=1"});
  const Frame table = frame_in("table.csv");
  CHECK_REFUSED(session.predict(table), "expected fit or load first");
  CHECK_REFUSED(session.save("nowhere"), "expected fit or resume first");

  Frame uneven = table;
  CHECK_REFUSED(session.fit(uneven.add_numbers("z", {1, 2})),
                "received 2 rows in the column 'z', expected 24");
  Frame holed = table;
  holed.columns[1].cells = table.numbers("y").clone();
  holed.numbers("y").set(4, INFINITY);
  CHECK_REFUSED(session.fit(holed), "row 5: column 2 ('y'): received 'inf'");
  CHECK_REFUSED(session.fit(Frame()), "a frame of 0 rows");
  CHECK_REFUSED(session.fit(graph_in("tree.csv")), "received a graph, expected a table");
  CHECK_REFUSED(session.fit(Input(random_tensor({9, 2})).with_labels({"a", "b"})),
                "received 2 labels, expected one for each of 9 rows");
  CHECK_REFUSED(table.numbers("kind"), "expected one of its columns of numbers: x, y");

  session.fit(table);
  CHECK_REFUSED(session.predict(Frame().add_numbers("x", {1})), "has no column 'y'");
  CHECK_REFUSED(session.predict({}), "received no data");
  CHECK_REFUSED(session.sample(3), "nothing to draw from");

  GraphInput graph = graph_in("tree.csv");
  graph.edges.edges.push_back({0, 99});
  CHECK_REFUSED(Session("hierarchy").fit(graph), "edge 24: received the node number 99");
  CHECK_REFUSED(Session("hierarchy").fit(random_tensor({9, 2})), "expected a node's number");
}

TEST_CASE("each score of each built-in model has a declared direction, but for those that only describe it") {
  for (const auto& entry : std::filesystem::directory_iterator(source_file("tests/stored/format_1"))) {
    const Session session = Session::load(entry.path());
    for (const auto& [name, value] : session.result().metrics) {
      if (is_one_of(name, {"components", "fermi_dirac_r", "fermi_dirac_t"})) continue;
      INFO(name);
      const auto direction = direction_of(name, session.model().model->metric_directions());
      CHECK((direction == (lower_is_better(name) ? Direction::minimise : Direction::maximise)));
    }
  }
}

}  // namespace
}  // namespace horo::testing
