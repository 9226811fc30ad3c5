#pragma once

#include <array>
#include <string_view>

// The settings of release 0.1.0 that have since changed. framework/config/released_keys.cpp applies these.

namespace horo::released {

/// In the options of the registry's entry with this kind and name.
struct RenamedKey {
  std::string_view kind, name, old_key, key;
};

struct RenamedValue {
  std::string_view kind, name, key, old_value, value;
};

/// A key that held a word, and now holds a component with that word for its type.
struct ChoiceBecameComponent {
  std::string_view kind, name, key;
};

/// The data.format of a stored run that has none. It reads text, .npy and IDX by the rules of the release.
inline constexpr std::string_view data_format = "release_0.1";
inline constexpr std::array file_sources{"table",   "whole_table",   "points",          "hierarchy",
                                         "network", "typed_network", "attributed_graph"};
/// The release stored every one of these for a file, and a user hardly writes them all.
inline constexpr std::array stored_file_keys{"path", "separator", "header", "decimal_comma", "comments"};

inline constexpr std::array renamed_keys{
    RenamedKey{"model", "graph_embedding", "near", "hard"},
    RenamedKey{"model", "graph_embedding", "rivals", "hard_pool"},
};

inline constexpr std::array renamed_values{
    RenamedValue{"data", "points", "generate", "three_laws", "three_components"},
};

inline constexpr std::array new_components{
    ChoiceBecameComponent{"model", "graph_embedding", "loss"},
    ChoiceBecameComponent{"model", "walk_embedding", "loss"},
    ChoiceBecameComponent{"model", "vae", "latent"},
};

}  // namespace horo::released
