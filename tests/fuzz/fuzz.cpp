// libFuzzer's way into each parser. HORO_FUZZ names one. Any input may be refused with an InputError;
// anything else is a fault.
#include <cstdlib>
#include <fstream>
#include <sstream>

#include <sys/mman.h>

#include <horo/framework/data/graphs/graph_source.hpp>
#include <horo/framework/data/graphs/node_values.hpp>
#include <horo/framework/data/graphs/wordnet.hpp>
#include <horo/framework/data/text/tokens.hpp>
#include <horo/horo.hpp>

namespace {

using namespace horo;

const Registry& registry() {
  static const Registry standard = standard_registry();
  return standard;
}

// A file in memory, since the readers take paths.
class MemoryFile {
 public:
  const Path& holding(std::string_view bytes) const {
    std::ofstream(path_, std::ios::binary) << bytes;
    return path_;
  }

 private:
  Path path_ = fmt::format("/proc/self/fd/{}", memfd_create("input", 0));
};

const Path& file_of(std::string_view bytes) {
  static const MemoryFile file;
  return file.holding(bytes);
}

template <class Read>
void refusal_or(const Read& read) {
  try {
    read();
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): the right answer to most inputs
  }
}

std::unique_ptr<Dataset> dataset(const std::string& type, const Path& path) {
  return registry().make<DataKind>(data_settings(type, path, {}, registry()), DataContext{});
}

// Text, NumPy and IDX, as a training file, as new rows and as labels.
void tables(std::string_view bytes) {
  const Path& path = file_of(bytes);
  refusal_or([&] { read_label_file(path, {{}, Tensor::zeros({3, 1}, DType::float32), {}, {}}, {}); });
  refusal_or([&] {
    const auto texts = dataset("text", path);
    for (const std::string& text : dynamic_cast<TableDataset&>(*texts).samples.texts.at(0)) tokenise(text);
  });
  const auto data = dataset("table", path);
  TableEncoding::load(dynamic_cast<TableDataset&>(*data).encoding.save())
      .read(data_settings("table", path, {}, registry()), Labels::ignored, {});
}

// And the files that say something of a graph's nodes or pairs.
void edges(std::string_view bytes) {
  const Path& path = file_of(bytes);
  const Graph known =
      Graph::from({"known", NodeNames({"a", "b", "c", "1", "2"}), {{0, 1}, {3, 4}}, {}}, {}, {});
  for (const char* type : {"hierarchy", "network", "typed_network"}) refusal_or([&] { dataset(type, path); });
  refusal_or([&] { read_node_values(TextInput::of_file(path), "label", known.names, {}); });
  refusal_or([&] { read_marked_pairs(TextInput::of_file(path), known, {}); });
  read_graded_pairs(path, senses_from_names(known.names), {});
}

// The format is named, so that every input reaches its parser. It is then found from the contents too.
void graph_in(const std::string& format, std::string_view bytes) {
  const Path& path = file_of(bytes);
  for (const std::string& name : {format, std::string("auto")}) {
    for (const char* type : {"hierarchy", "network"})
      refusal_or([&] { read_edge_list(data_settings(type, path, {"data.format=" + name}, registry()), {}); });
  }
}

// The first byte chooses one.
void layouts(std::string_view bytes) {
  constexpr std::array names{"parents",        "levels",           "paths",     "triples",
                             "adjacency_list", "adjacency_matrix", "edge_index"};
  if (!bytes.empty())
    graph_in(names.at(static_cast<unsigned char>(bytes[0]) % names.size()), bytes.substr(1));
}

void matrix_in(const std::string& format, std::string_view bytes) {
  graph_in(format, bytes);
  TableFile::open(file_of(bytes), {})->read({0}, {0}, std::nullopt);
}

// The first line is also tried as a KEY=VALUE argument.
void experiments(std::string_view bytes) {
  const std::string text = as_text(std::string(bytes), "input");
  refusal_or([&] { load_experiment("classifier", {text.substr(0, text.find('\n'))}, registry()); });
  const std::string saved = to_yaml(experiment_from_yaml(text, registry()).config());
  try {
    experiment_from_yaml(saved, registry());
  } catch (const InputError& error) {
    throw Error("the saved settings are refused: {}", error.what());
  }
}

void vectors(std::string_view bytes) {
  const Path& path = file_of(bytes);
  refusal_or([&] { read_embedding(path, lorentz()); });
  refusal_or([&] { read_word_vectors(path, 3); });
  std::ostringstream out;
  write_word2vec(out, read_word2vec(path), {});
}

// What a run folder holds.
void runs(std::string_view bytes) {
  const Path& path = file_of(bytes);
  refusal_or([&] { RunResult::read(path); });
  refusal_or([&] { History::from_csv(std::string(bytes), path); });
  refusal_or([&] { Archive::read_any(path); });
  Archive::read(path);
}

// The index, a form feed, and the synsets.
void wordnet(std::string_view bytes) {
  static const std::array<MemoryFile, 2> files;
  const std::size_t cut = std::min(bytes.find('\f'), bytes.size());
  read_wordnet(files[0].holding(bytes.substr(0, cut)), files[1].holding(bytes.substr(cut)), "");
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto parser = [](const std::string& name) -> std::function<void(std::string_view)> {
    const std::map<std::string, void (*)(std::string_view)> own{
        {"tables", tables},   {"edges", edges}, {"layouts", layouts}, {"experiments", experiments},
        {"vectors", vectors}, {"runs", runs},   {"wordnet", wordnet}};
    if (own.contains(name)) return own.at(name);
    return std::bind_front(name == "matrix_market" || name == "npz" ? matrix_in : graph_in, name);
  }(std::getenv("HORO_FUZZ"));  // NOLINT(concurrency-mt-unsafe)
  with_threads(1, [&] { refusal_or([&] { parser({reinterpret_cast<const char*>(data), size}); }); });
  return 0;
}
