#include <fstream>

#include <nlohmann/json.hpp>

#include <horo/experiments/runs/manifest.hpp>
#include <horo/experiments/runs/run_folder.hpp>
#include <horo/experiments/runs/run_result.hpp>
#include <horo/framework/core/digest.hpp>
#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/archive.hpp>
#include <horo/framework/io/text/columns.hpp>

namespace horo {
namespace {

constexpr int manifest_version = 1;

// Empty if the file is missing.
std::string digest_of_file(const Path& file) {
  std::ifstream in(file, std::ios::binary);
  if (!in) return "";
  Digest digest;
  std::string block(std::size_t{1} << 18U, '\0');
  while (in.read(block.data(), std::ssize(block)).gcount() > 0)
    digest.add(std::string_view(block).substr(0, in.gcount()));
  return digest.hex();
}

// What `read` gives for the file; nothing if it is missing, or is refused.
template <class Read>
auto if_readable(const Path& file, const Read& read) -> std::optional<decltype(read(file))> try {
  return is_regular_file(file) ? std::optional(read(file)) : std::nullopt;
} catch (const InputError&) {
  return std::nullopt;
}

std::vector<Path> files_of_released_folder(const RunFolder& run) {
  const auto text_of = [](const Path& file) {
    return if_readable(file, [](const Path& path) { return read_file(path); }).value_or("");
  };
  std::vector<Path> files;
  const std::optional<RunResult> result = if_readable(run.result(), RunResult::read);
  if (text_of(run.path / "plan.json").find("\"selection_metric\"") != std::string::npos) {
    for (const char* name : {"plan.json", "runs.csv", "comparison.csv", "comparison.json", "comparison.md"})
      files.push_back(run.path / name);
  } else if (result || if_readable(run.checkpoint(), Archive::read)) {
    files = {run.config(), run.result(), run.history(), run.checkpoint(), run.embedding()};
    const std::map<std::string, std::string> table_of_model{
        {"mixture", "components.tsv"}, {"graph_embedding", "uncertainty.tsv"}, {"graph", "predictions.tsv"}};
    const bool predicts_links = result && result->metrics.contains("auc") && result->model == "graph";
    if (result && table_of_model.contains(result->model) && !predicts_links)
      files.push_back(run.path / table_of_model.at(result->model));
  } else {
    // A run that was killed early has only its settings, which start with this key.
    return text_of(run.config()).starts_with("plugins:") ? std::vector{run.config()} : files;
  }
  // Each plot is a figure of the report.
  const std::string page = text_of(run.report());
  files.push_back(run.report());
  std::error_code missing;
  for (const auto& plot : std::filesystem::directory_iterator(run.plots(), missing)) {
    if (plot.path().extension() == ".svg" &&
        page.find(fmt::format(" id=\"{}\"><h3>", plot.path().stem().string())) != std::string::npos)
      files.push_back(plot.path());
  }
  return files;
}

}  // namespace

Manifest::Manifest(Path folder, Log log) : folder_(std::move(folder)), log_(std::move(log)) {
  const Path file = folder_ / file_name;
  if (!exists(file)) {
    for (const Path& written : files_of_released_folder({folder_})) {
      if (exists(written)) digests_[name_of(written)] = "";
    }
    return;
  }
  try {
    const auto json = nlohmann::json::parse(read_file(file));
    if (const int version = json.at("format_version"); version != manifest_version)
      throw InputError("{}: received format version {}, expected {}; it needs a later Horo", file.string(),
                       version, manifest_version);
    json.at("files").get_to(digests_);
  } catch (const nlohmann::json::exception& error) {
    throw InputError(
        "{} is damaged, expected the list of the folder's files: {}. Remove it to use the folder unchecked",
        file.string(), error.what());
  }
  // The folder may be someone else's, and must not lead to files outside it.
  for (const auto& [name, digest] : digests_) {
    if (name.empty() || Path(name).is_absolute() || std::ranges::count(Path(name), Path("..")) > 0)
      throw InputError("{}: received the file {}, expected one within the folder", file.string(),
                       excerpt(name));
  }
}

std::string Manifest::name_of(const Path& file) const { return file.lexically_relative(folder_).string(); }
bool Manifest::lists(const Path& file) const { return digests_.contains(name_of(file)); }

std::vector<Path> Manifest::files() const {
  std::vector<Path> all;
  all.reserve(digests_.size());
  for (const auto& [name, digest] : digests_) all.push_back(folder_ / name);
  return all;
}

void Manifest::require_replaceable(const std::vector<Path>& files) const {
  for (const Path& file : files) {
    if (exists(file) && !lists(file))
      throw InputError(
          "{} was not written by Horo, which replaces only its own files; move it, or choose another folder",
          file.string());
  }
}

// The files that are rewritten as training goes on are replaced even if they have changed: users edit
// config.yaml.
void Manifest::make_way(const Path& file) const {
  const std::vector<Path> rewritten = RunFolder{folder_}.state();
  if (!exists(file) || (lists(file) && (std::ranges::count(rewritten, file) > 0 || !has_changed(file))))
    return;
  Path kept = file;
  for (int number = 1; exists(kept); ++number)
    kept.replace_filename(
        fmt::format("{}.kept-{}{}", file.stem().string(), number, file.extension().string()));
  std::filesystem::rename(file, kept);
  log_.warn(
      fmt::format("{} is not as Horo wrote it, and is kept as {}", file.string(), kept.filename().string()));
}

void Manifest::claim(const std::vector<Path>& files) {
  for (const Path& file : files) {
    make_way(file);
    digests_[name_of(file)] = "";
  }
  save();
}

void Manifest::remove_if(const std::function<bool(const Path&)>& is_wanted) {
  const std::size_t before = digests_.size();
  for (const Path& file : files()) {
    if (!is_wanted(file)) continue;
    make_way(file);
    std::filesystem::remove(file);
    digests_.erase(name_of(file));
  }
  if (digests_.size() < before) save();
}

void Manifest::seal() {
  for (const Path& file : files()) {
    std::string& digest = digests_[name_of(file)];
    if (digest.empty()) digest = digest_of_file(file);
    if (digest.empty()) digests_.erase(name_of(file));
  }
  save();
}

void Manifest::save() const {
  if (digests_.empty()) {
    std::filesystem::remove(folder_ / file_name);
    return;
  }
  write_file(folder_ / file_name,
             nlohmann::json{{"format_version", manifest_version}, {"files", digests_}}.dump(2) + '\n');
}

bool Manifest::has_changed(const Path& file) const {
  const auto found = digests_.find(name_of(file));
  return found != digests_.end() && !found->second.empty() && found->second != digest_of_file(file);
}

void Manifest::require_unchanged(const Path& file) const {
  if (has_changed(file))
    throw InputError(
        "{} is cut off, damaged or edited, expected it as the run wrote it; copy it again, or have `horo "
        "resume` write it anew",
        file.string());
}

void Manifest::warn_of_changes(const Path& except) const {
  std::vector<std::string> changed;
  for (const Path& file : files()) {
    if (file != except && has_changed(file))
      changed.push_back(name_of(file) + (exists(file) ? "" : " (missing)"));
  }
  if (!changed.empty())
    log_.warn(fmt::format("in {}, these are not as Horo wrote them, and may be damaged: {}", folder_.string(),
                          listed(changed, 6)));
}

void require_inputs_kept(const Path& folder, const std::vector<Path>& inputs) {
  std::error_code missing;
  for (const Path& input : inputs) {
    const Path file = std::filesystem::canonical(input, missing);
    // The runs of a comparison lie two folders down.
    const Path within = file.lexically_relative(std::filesystem::weakly_canonical(folder));
    if (missing || within.empty() || *within.begin() == "..") continue;
    const bool has_name_of_table =
        is_one_of(within.string(),
                  {"components.tsv", "uncertainty.tsv", "predictions.tsv", "display_names.tsv", "split.tsv"});
    if (!has_name_of_table && !Manifest(file.parent_path()).lists(file)) continue;
    const bool is_own = !within.has_parent_path() ||
                        (exists(folder / "plan.json") && within.begin()->string().starts_with("arm"));
    if (is_own)
      throw InputError("{} holds the input {}, which would be replaced; expected another folder",
                       folder.string(), input.string());
  }
}

void copy_folder(const Path& from, const Path& to, const Log& log) {
  if (std::error_code missing; equivalent(from, to, missing)) return;
  const Manifest source(from, log);
  std::vector<Path> files = source.files();
  std::erase_if(files, [](const Path& file) { return !exists(file); });
  if (files.empty()) throw InputError("{} holds no run any more, expected one to copy", from.string());
  const FolderLock lock(to, log);
  Manifest target(to, log);
  target.remove_if([](const Path& /*file*/) { return true; });
  for (const Path& file : files) {
    if (file != RunFolder{from}.config()) source.require_unchanged(file);
    const Path copy = to / file.lexically_relative(from);
    create_directories(copy.parent_path());
    target.claim({copy});
    write_file(copy, read_file(file));
  }
  target.seal();
}

}  // namespace horo
