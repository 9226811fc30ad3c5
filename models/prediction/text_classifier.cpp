#include <cmath>

#include <horo/framework/core/text.hpp>
#include <horo/framework/ops/ops.hpp>
#include <horo/models/baselines/text_baseline.hpp>
#include <horo/models/prediction/predictor.hpp>
#include <horo/models/prediction/text_classifier.hpp>
#include <horo/models/prediction/text_encoder.hpp>

namespace horo {
namespace {

TextColumns tokens_of(const Samples& samples, std::span<const Index> rows) {
  TextColumns columns;
  for (const std::vector<std::string>& texts : samples.texts) {
    std::vector<Tokens>& column = columns.emplace_back();
    for (const Index row : rows) {
      try {
        column.push_back(tokenise(texts[row]));
      } catch (const InputError& error) {
        throw InputError("{}: row {}: {}", samples.path.string(), row + 1, error.what());
      }
    }
  }
  return columns;
}

class TextClassifier final : public Predictor {
 public:
  TextClassifier(const Options& options, const ModelContext& context) : Predictor(options, context) {}

  std::string file_source() const override { return "text"; }

  // The keys name the parameters, so that another run can find their rows by word.
  Archive save_setup() const override {
    Archive setup = Predictor::save_setup();
    setup.put_all("rows.text.", known_.save());
    setup.put_number("word_dim", static_cast<double>(word_dim_));
    return setup;
  }

  void load_setup(const Archive& setup) override {
    known_ = Vocabularies::load(setup.under("rows.text."));
    word_dim_ = setup.integer("word_dim");
    Predictor::load_setup(setup);
  }

 private:
  bool takes_text() const override { return true; }

  void fit_setup(const Options& /*source*/) override {
    std::vector<Tokens> texts;
    for (std::vector<Tokens>& column : tokens_of(data().samples, data().split.train))
      std::ranges::move(column, std::back_inserter(texts));
    known_.words = Vocabulary::of(texts, options().integer("min_count"), options().integer("max_words"));
    std::ranges::transform(texts, texts.begin(), token_pairs);
    known_.pairs = Vocabulary::of(texts, options().integer("min_count"), options().integer("max_pairs"));
    texts.resize(known_.words.size() - 1);
    std::ranges::transform(std::span(known_.words.tokens()).subspan(1), texts.begin(), subwords);
    known_.subwords = Vocabulary::of(texts, 2, options().integer("max_subwords"));
    context().data.log.note(fmt::format(
        "the vocabulary has {}, {} and {}", counted(known_.words.size() - 1, "word"),
        counted(known_.pairs.size() - 1, "pair"), counted(known_.subwords.size() - 1, "subword")));
    word_dim_ = options().integer("dim");
    if (options().has("vectors")) read_vectors(options().path("vectors"));
  }

  // The file's words join the vocabulary, since new texts will hold words that the training rows lack. Files
  // list the commonest first, so that spelling wins among those that fold to one token.
  void read_vectors(const Path& path) {
    const Embedding file = read_word_vectors(path, options().integer("max_words"));
    const Index trained_words = known_.words.size();
    std::vector<Index> rows;
    std::vector<bool> has_vector(known_.words.size() + file.names.size());
    for (Index row = 0; row < file.values.rows(); ++row) {
      const Tokens tokens = tokenise(file.names[row]);
      if (tokens.size() != 1 || has_vector[known_.words.add(tokens.front())]) continue;
      given_.words.push_back(known_.words[tokens.front()]);
      has_vector[given_.words.back()] = true;
      rows.push_back(row);
    }
    const Index found = std::count(has_vector.begin(), has_vector.begin() + trained_words, true);
    const Tensor vectors = gather_rows(file.values, rows);
    if (found == 0 || largest_magnitude(vectors) == 0) {
      throw InputError(
          "{}: received vectors for {}, expected some that are not zero, for the words of the texts: {}",
          path.string(), listed(file.names, 6), listed(known_.words.tokens(), 6));
    }
    word_dim_ = vectors.width();
    given_.vectors = cast(vectors / std::sqrt(mean(dot(vectors, vectors)).item()), context().data.dtype);
    context().data.log.note(
        fmt::format("{}: its first {} have dimension {}, cover {} of those words and add {}; they are scaled "
                    "to a length of about 1",
                    path.filename().string(), counted(file.values.rows(), "vector"), word_dim_,
                    fmt::group_digits(found), fmt::group_digits(known_.words.size() - trained_words)));
  }

  void build() override {
    encoder_ = own("text", std::make_unique<TextEncoder>(layer_context({word_dim_}), known_, options()));
    if (const GivenVectors given = std::exchange(given_, {}); !given.words.empty())
      scatter_rows(encoder_->word_vectors(), given.words, given.vectors);
    build_layers(encoding().schema.text_columns() == 2 ? space_of_pairs(encoder_->output())
                                                       : encoder_->output());
  }

  void warn_of_texts(const Samples& samples, Index cut, Index unknown) const {
    const Log& log = context().data.log;
    const Index texts = samples.rows() * std::ssize(samples.texts);
    if (cut > 0) {
      log.warn(fmt::format("{}: {} of {} are cut after model.max_tokens = {} tokens",
                           samples.path.filename().string(), fmt::group_digits(cut), counted(texts, "text"),
                           options().integer("max_tokens")));
    }
    if (unknown > 0) {
      (100 * unknown >= texts ? log.warn : log.note)(
          fmt::format("{}: {} of {} have no word of the vocabulary, so their classes are guesses",
                      samples.path.filename().string(), fmt::group_digits(unknown), counted(texts, "text")));
    }
  }

  Inputs inputs_of(const Samples& samples) const override {
    const auto columns = std::make_shared<std::vector<EncodedTexts>>(samples.texts.size());
    const std::size_t most_tokens = options().integer("max_tokens");
    std::vector<Index> lengths(samples.rows());
    Index cut = 0;
    Index unknown = 0;
    for (Index row = 0; row < samples.rows(); ++row) {
      TextColumns cells = tokens_of(samples, {&row, 1});
      for (std::size_t k = 0; k < cells.size(); ++k) {
        Tokens& tokens = cells[k].front();
        cut += tokens.size() > most_tokens ? 1 : 0;
        tokens.resize(std::min(tokens.size(), most_tokens));
        EncodedTexts& column = (*columns)[k];
        column.add(tokens, known_);
        unknown += column.has_known_word(row) ? 0 : 1;
        lengths[row] += std::ssize(column[row]);
      }
    }
    warn_of_texts(samples, cut, unknown);
    const auto encode = [columns, encoder = encoder_](std::span<const Index> rows, const Pass& pass) {
      std::vector<Tensor> sides;
      for (const EncodedTexts& column : *columns) sides.push_back(encoder->encode(column, rows, pass));
      return sides.size() == 1 ? sides[0] : joined_pair(encoder->output(), sides[0], sides[1]);
    };
    return {encode, std::move(lengths)};
  }

  std::vector<Baseline> plain_classifiers(const ClassTask& task, const HeldOut& scored) const override {
    return {tfidf_baseline(task, tokens_of(data().samples, data().split.train),
                           tokens_of(data().samples, data().split.validation),
                           tokens_of(scored.samples, scored.rows))};
  }

  std::string advice() const override {
    return "Try word vectors as model.vectors, another model.encoder, or `horo compare`, which tunes the "
           "model and tries flat space";
  }

  struct GivenVectors {
    std::vector<Index> words;
    Tensor vectors;
  };

  Vocabularies known_;
  Index word_dim_ = 0;
  GivenVectors given_;
  TextEncoder* encoder_ = nullptr;
};

}  // namespace

void register_text_classifier(Registry& registry) {
  const std::vector<Option> own{
      {"encoder", type::list(type::component(LayerKind::name)), "[]",
       "Layers for the sequence of words, which are points: such as gru or transformer. With none, the words "
       "are pooled."},
      pool_option("mean"),
      {"vectors", type::path(), Option::unset,
       "Word vectors to start from, in the format of word2vec or GloVe. Their dimension replaces `dim` for "
       "the words."},
      {"word_length", type::positive(), "0.1", "The starting length of the other words' random vectors."},
      {"word_dropout", type::fraction(), "0.1",
       "The fraction of the words that training replaces by the unknown word."},
      {"min_count", type::integer(1), "1",
       "Words and pairs that are rarer in the training rows are unknown."},
      {"max_words", type::integer(1), "50000",
       "The most words from the training rows, and the most from `vectors`."},
      {"max_pairs", type::integer(0), "100000",
       "The most pairs of neighbouring words that get a vector of their own."},
      {"max_subwords", type::integer(0), "100000",
       "The same for runs of 3 to 5 characters, which give unknown words a meaning. One must occur twice "
       "among the words."},
      {"max_tokens", type::integer(1, 100'000), "1000", "Longer texts are cut, with a warning."}};
  std::vector<Option> shared = network_options() + classification_options();
  shared.front().fallback = "[]";
  shared.front().help = "Layers for the pooled text, or for a pair of them. A classification head is added.";
  registry.add<ModelKind>("text_classifier",
                          "A network that predicts the labels of texts, or of pairs of texts.", own + shared,
                          [](const Options& options, const ModelContext& context) {
                            return std::make_unique<TextClassifier>(options, context);
                          });
}

}  // namespace horo
