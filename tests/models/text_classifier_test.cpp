#include <horo/framework/data/text/tokens.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("tokens ignore case and the encoding of accents, in any script") {
  CHECK(tokenise("Don't  STOP—it's 3.5km!") ==
        Tokens{"don", "'", "t", "stop", "—", "it", "'", "s", "3", ".", "5km", "!"});
  CHECK(tokenise("CAFE\u0301\u00a0Straße ＡＢ") == tokenise("café strasse ab"));
  CHECK(tokenise("ΟΔΟΣ हिन्दी") == Tokens{"οδοσ", "हिन्दी"});
  CHECK(tokenise("用Horo学😀") == Tokens{"用", "horo", "学", "😀"});
  CHECK(tokenise(" \t\u200b").empty());
  CHECK(subwords("née") == Tokens{"<né", "née", "ée>", "<née", "née>", "<née>"});
}

// Reviews whose label is that of their adjective, unless "not" stands before it.
std::string reviews(Index rows) {
  const std::array<const char*, 4> adjectives{"good", "bad", "lovely", "awful"};
  Random random(3);
  std::string table = "id,stars,review,verdict\n";
  for (Index row = 0; row < rows; ++row) {
    const Index word = random.below(4);
    const Index negated = random.below(2);
    table += fmt::format("r{},{},\"Room {}, {}{} at all\",{}\n", row, random.below(5), random.below(50),
                         negated == 1 ? "not " : "", adjectives.at(word),
                         word % 2 == negated ? "pleased" : "cross");
  }
  return table;
}

// No word tells the label by itself, so the loss is level at first, and training must not stop early.
TEST_CASE("each encoder learns a user's texts, and the run applies to new ones", "[learns]") {
  const std::string encoder = GENERATE("[]", "gru", "{type: transformer, heads: 2}");
  const Scratch scratch;
  const RunResult result = completed_run(
      scratch / "run", {"text_classifier", "data.path=" + scratch.write("reviews.csv", reviews(600)),
                        "data.label=verdict", "model.encoder=" + encoder, "model.dim=16", "optimizer.lr=0.01",
                        "model.word_dropout=0.05", "model.word_length=1", "train.epochs=15",
                        "train.patience=0", encoder == "[]" ? "seed=0" : "model.max_pairs=0"});
  CHECK(result.metrics.at("test_accuracy") > 0.95);
  const Outcome applied = horo_command(
      {"apply", scratch / "run",
       scratch.write("new.tsv",
                     "Review\tid\nSuite 7, NOT good at all\tx\nroom 9, lovely at all\ty\n???\tz\n")});
  const auto rows = cells_of(applied.out);
  REQUIRE(rows.size() == 4);
  CHECK(rows[0] == std::vector<std::string>{"name", "prediction", "p_cross", "p_pleased"});
  CHECK(rows[1][1] == "cross");
  CHECK(rows[2][1] == "pleased");
  CHECK_HAS(applied.err, "1 of 3 texts have no word of the vocabulary");
}

TEST_CASE("a GRU learns whether one sentence is a prefix of another", "[learns]") {
  const RunResult result =
      completed_run(Scratch() / "run",
                    {"noisy_prefix", "data.rows=4000", "data.length=4", "data.words=10", "train.epochs=8"});
  CHECK(result.metrics.at("test_accuracy") > 0.85);
}

TEST_CASE(
    "word vectors start the words, in GloVe's format or word2vec's, and a later run finds them by word") {
  const Scratch scratch;
  const std::string table = "data.path=" + scratch.write("reviews.csv", reviews(40));
  const auto vector_in = [&](const std::string& run, const char* word) {
    const Archive checkpoint = Archive::read(RunFolder{scratch / run}.checkpoint());
    const std::vector<std::string> words = checkpoint.texts("setup.rows.text.words");
    return take(checkpoint.tensor("model.text.words"), std::ranges::find(words, word) - words.begin(), 0);
  };
  const std::vector<std::string> common{"text_classifier", table, "data.label=verdict", "train.epochs=1",
                                        "train.freeze=text.words"};
  const auto run_with = [&](const std::string& run, std::vector<std::string> settings) {
    settings.insert(settings.begin(), common.begin(), common.end());
    completed_run(scratch / run, settings);
  };
  const std::string rows = "superb 0 -2\nGood 2 0\ngood 9 9\n";
  for (const std::string& file : {rows + ". . . 1 1\n", "3 2\n" + rows}) {
    run_with("first", {"model.vectors=" + scratch.write("vectors.txt", file)});
    CHECK_CLOSE(vector_in("first", "good"), vector_of({1, 0}, f32), 0);
    CHECK_CLOSE(vector_in("first", "superb"), vector_of({0, -1}, f32), 0);
  }
  run_with("second", {"model.dim=2", "seed=1", "train.weights=" + scratch / "first"});
  CHECK_CLOSE(vector_in("second", "good"), vector_of({1, 0}, f32), 0);
  CHECK_REFUSED(read_word_vectors(scratch.write("cut.txt", "a 1 2\nb 1\n"), 10), "cut.txt:2: received 'b 1'");
}

TEST_CASE("the text classifier says what it cannot tell, and what it cuts") {
  const Scratch scratch;
  const auto messages = [&](const std::string& table, std::vector<std::string> settings) {
    settings.insert(settings.begin(), {"run", "text_classifier",
                                       "data.path=" + scratch.write("table.csv", table), "--dry-run"});
    return horo_command(settings).err;
  };
  CHECK_HAS(messages("one,two,label\na b,c d,x\ne f,g h,x\ni,j,y\nk,l,y\n", {}),
            "cannot tell which column holds the text");
  CHECK_HAS(messages(reviews(40), {"data.label=verdict", "model.max_tokens=3"}),
            "40 of 40 texts are cut after model.max_tokens = 3");
  CHECK_HAS(messages(reviews(40), {"data.label=verdict"}),
            "not used, since only the text is: column 2 ('stars')");
  CHECK_HAS(messages(reviews(40) + "r,1,good,\n", {"data.label=verdict"}),
            "1 row has no label and is left out, the first being row 41");
  CHECK_HAS(messages(reviews(40) + "r,1,,cross\n", {"data.label=verdict"}), "1 of 41 texts have no word");
  CHECK_HAS(messages(reviews(40), {"data.label=verdict", "model.loss=busemann"}),
            "expected a busemann layer");
  CHECK_HAS(horo_command({"inspect", scratch / "table.csv", "data.text=review"}).out,
            "6 to 7, with a median of");
  CHECK_HAS(horo_command({"run", "classifier", "data={type: noisy_prefix, rows: 20}", "--dry-run"}).err,
            "expected a table of features");
}

TEST_CASE("texts give the same predictions however their file is saved") {
  const Scratch scratch;
  completed_run(scratch / "run", {"text_classifier", "data.path=" + scratch.write("reviews.csv", reviews(40)),
                                  "data.label=verdict", "train.epochs=1"});
  const auto applied = [&](const std::string& file, const char* name = "new.csv",
                           const char* setting = "--quiet") {
    const Outcome outcome = horo_command({"apply", scratch / "run", scratch.write(name, file), setting});
    INFO(file << outcome.err);
    REQUIRE(outcome.status == 0);
    return numbers_of(outcome.out, 2);
  };
  const Tensor clean = applied(
      "stars,review\n1,\"Room 1, good\"\n2,\"#2 is bad, sadly\"\n3,\"\"\"lovely\"\" room, at all\"\n");
  REQUIRE(clean.rows() == 3);
  for (const char* file :
       {"review\n\"Room 1, good\"\n\"#2 is bad, sadly\"\n\"\"\"lovely\"\" room,\nat all\"\n",
        "Review\r\nRoom 1, good\r\n#2 is bad, sadly\r\n\"lovely\" room, at all\r\n",
        "stars\treview\n1\tRoom 1, good\n2\t#2 is bad, sadly\n3\t\"lovely\" room, at all\n",
        "Guests of May\n\nreview;stars\nRoom 1, good;1\n#2 is bad, sadly;2\n\"\"\"lovely\"\" room, at "
        "all\";3\n"})
    CHECK_CLOSE(applied(file), clean, 0);
  const std::string lines = "Room 1, good\n#2 is bad, sadly\n\"lovely\" room, at all\n";
  CHECK_CLOSE(applied(lines, "new.txt"), clean, 0);
  CHECK_CLOSE(applied("Guests of May\nreview\n" + lines, "new.txt"), clean, 0);
  CHECK_CLOSE(applied("message\n" + lines, "new.csv", "data.text=message"), clean, 0);
  CHECK(applied("good\nbad\n", "new.txt").rows() == 2);
  CHECK(applied("review,\ngood,\nbad,\nawful,\n").rows() == 3);
  CHECK(applied("review\ngood\n\"\"\nbad\n").rows() == 3);
  CHECK(applied("review\tstars\n\"Good\t1\nbad\t2\na screen of 15\"\t3\n").rows() == 3);
  CHECK(applied("\"Good\nbad\na screen of 15\"\n", "new.txt").rows() == 3);

  // A text's prediction does not depend on the lengths of the others.
  std::string long_text;
  for (int i = 0; i < 400; ++i) long_text += "good ";
  CHECK_CLOSE(slice(applied(lines + long_text, "new.txt"), 0, 0, 3), clean, 1e-5);
}

TEST_CASE("batches by length hold every example once, with little padding") {
  std::vector<Index> lengths(203);
  for (Index& length : lengths) length = 1 + test_random().below(100);
  const Tensor weight = Tensor::scalar(1).track();
  Training training;
  training.optimizer = std::make_unique<Sgd>(std::vector<Parameter>{{"weight", weight}}, OptimizerSettings{});
  training.schedule = [](double) { return 1.0; };
  training.batch_size = 8;
  std::vector<Index> seen;
  Index padded = 0;
  Epoch(training, [](double) {
  }).train_on_batches_by_length(lengths, [&](std::span<const Index> batch, const Pass&) {
    seen.insert(seen.end(), batch.begin(), batch.end());
    padded += std::ssize(batch) * std::ranges::max(picked(lengths, batch));
    return square(weight);
  });
  std::ranges::sort(seen);
  CHECK(seen == indices(203));
  CHECK(10 * padded < 12 * std::accumulate(lengths.begin(), lengths.end(), Index{0}));
}

}  // namespace
}  // namespace horo::testing
