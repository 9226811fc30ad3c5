#include <cmath>

#include <fmt/ranges.h>

#include <horo/framework/core/error.hpp>
#include <horo/framework/data/tables/table_source.hpp>
#include <horo/framework/data/text/text_source.hpp>

namespace horo {
namespace {

std::unique_ptr<Dataset> load_texts(const Options& data, const DataContext& context) {
  if (const std::size_t columns = data.texts("text").size(); columns > 2)
    throw InputError("{}: received {} columns, expected one, or two for pairs of texts", data.where("text"),
                     columns);
  return load_table(data, context);
}

// Rows alternate between a noisy prefix of the first sentence, and a random sentence of such a length.
std::unique_ptr<Dataset> noisy_prefixes(const Options& data, const DataContext& context) {
  Random random(0, "noisy prefix");
  const auto sentence_of = [&](Index length) {
    std::vector<Index> words(length);
    for (Index& word : words) word = random.below(data.integer("words"));
    return words;
  };
  const Index rows = data.integer("rows");
  Samples samples{.path = "noisy_prefix",
                  .features = Tensor::empty({rows, 0}, DType::float64),
                  .names = {},
                  .labels = {},
                  .texts = {{}, {}}};
  for (Index row = 0; row < rows; ++row) {
    const std::vector<Index> first = sentence_of(1 + random.below(data.integer("length")));
    std::vector<Index> second = sentence_of(1 + random.below(std::ssize(first)));
    const bool is_prefix = row % 2 == 0;
    const Index kept =
        std::ssize(second) -
        std::lround(std::floor(data.number("noise") * static_cast<double>(second.size()) + 1e-9));
    for (const Index position : random.subset(std::ssize(second), is_prefix ? kept : 0))
      second[position] = first[position];
    samples.texts[0].push_back(fmt::format("w{}", fmt::join(first, " w")));
    samples.texts[1].push_back(fmt::format("w{}", fmt::join(second, " w")));
    samples.labels.emplace_back(is_prefix ? "prefix" : "random");
  }
  return split_table(std::move(samples), TableSchema::of_texts({"first", "second"}), data, context);
}

}  // namespace

void register_text_sources(Registry& registry) {
  std::vector<Option> options = table_file_options(Option::required);
  std::erase_if(options, [](const Option& option) {
    return option.name == "ignore" || option.name == "categories" || option.name == "image";
  });
  options.front().help = "A table with a column of text, in any format that Horo reads.";
  options.insert(options.begin() + 1,
                 {"text", type::list(type::text()), "[]",
                  "The column of text, or two for pairs of texts. Detected from the file if not set."});
  registry.add<DataKind>("text", "Texts, or pairs of texts, with labels.",
                         options + std::vector{cell_options().back()} + label_options() +
                             split_options("0.1", "0.1") + split_method_options() + TextFormat::options(),
                         load_texts);
  const std::vector<Option> prefixes{
      {"rows", type::integer(10, 2'000'000), "100000", "How many pairs, half of which are prefixes."},
      {"noise", type::fraction(), "0.1", "The fraction of a prefix's words that is replaced, rounded down."},
      {"words", type::integer(2, 100'000), "100", "The size of the vocabulary."},
      {"length", type::integer(1, 100), "20", "The most words in a sentence."}};
  registry.add<DataKind>(
      "noisy_prefix",
      "Pairs of random sentences: is the second a noisy prefix of the first? (Ganea et al. 2018)",
      prefixes + split_options("0.05", "0.1"), noisy_prefixes);
}

}  // namespace horo
