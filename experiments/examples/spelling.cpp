// Horo with your own data, loss and loop: a hyperbolic GRU learns to put a typo nearest to its word.
#include <set>
#include <sstream>

#include <horo/horo.hpp>
#include <horo/more_layers.hpp>

using namespace horo;
using Words = std::vector<std::string>;

// Each line after the header starts with a name such as "aardvark.n.01".
Words read_words(const Path& path) {
  std::istringstream file(read_file(path));
  std::set<std::string> words;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) words.insert(line.substr(0, line.find_first_of(".\t")));
  std::erase_if(words, [](const std::string& word) { return word.size() < 2; });  // a swap needs two letters
  return {words.begin(), words.end()};
}

// One edit to each word: an insertion, a deletion, a substitution or a transposition.
Words with_typos(Words words, Random& random) {
  for (std::string& word : words) {
    const Index at = random.below(std::ssize(word));
    const char letter = static_cast<char>('a' + random.below(26));
    const Index edit = random.below(4);
    if (edit == 0) word.insert(at, 1, letter);
    if (edit == 1) word.erase(at, 1);
    if (edit == 2) word[at] = letter;
    if (edit == 3) std::swap(word[at], word[at == 0 ? 1 : at - 1]);
  }
  return words;
}

PaddedSequences bytes_of(const Words& words) {
  std::vector<std::vector<Index>> bytes(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const unsigned char byte : words[i]) bytes[i].push_back(byte);
  }
  return pad_sequences(bytes);
}

int main(int argc, char** argv) try {
  if (argc != 2) throw InputError("expected: spelling WORDS_FILE");
  Random random(0);
  Words words = read_words(argv[1]);
  if (words.size() < 8) throw InputError("expected at least 8 different words");
  random.shuffle(words);
  const Words held_out(words.begin(), words.begin() + std::ssize(words) / 4);
  const Words training(words.begin() + std::ssize(held_out), words.end());

  const ManifoldPtr ball = poincare();
  Sequential network({.input = {1}, .manifold = ball, .random = &random});
  network.add<EmbeddingTable>(256, 16, 0.1).add<Gru>(32);  // a point for each byte, so no vocabulary
  const auto encode = [&](const Words& batch) {
    const auto [bytes, mask] = bytes_of(batch);
    return pool_sequences(network.forward(as_column(bytes), {.mask = mask}), SequencePooling::last, mask);
  };

  // Both scores use the same typos, so that they differ by training alone.
  const Words test_typos = with_typos(held_out, random);
  const auto corrected = [&] {
    const Tensor distances = ball->pairwise_distance(encode(test_typos), encode(held_out));
    return classification_metrics(-distances, indices(std::ssize(held_out))).at("accuracy");
  };
  fmt::print("before training: typos corrected {:.3f}\n", corrected());

  constexpr double temperature = 0.1;  // low, so that the loss dwells on the nearest wrong words
  Adam adam(network.parameters(), {.lr = 0.01}, {.rate_per_axis = true});
  for (int step = 0; step < 150; ++step) {
    const Words batch = picked(training, random.subset(std::ssize(training), 64));

    // InfoNCE: typo i belongs to word i, and the other words of the batch are its negatives.
    Tape tape;
    const Tensor typos = encode(with_typos(batch, random));
    const Tensor logits = -ball->pairwise_distance(typos, encode(batch)) / temperature;
    const Tensor loss = cross_entropy(logits, indices(std::ssize(batch)));

    // A gradient penalty keeps the loss flat around each typo. Its norm is Riemannian, as distances are.
    const Tensor slope = ball->riemannian_gradient(typos, grad(loss, {typos}, Tape::create_graph)[0]);
    tape.backward(loss + 0.1 * sum(ball->inner(typos, slope, slope)));
    adam.step();
  }
  fmt::print("after training:  typos corrected {:.3f}\n", corrected());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
