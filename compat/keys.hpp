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

/// The registry's kinds and names. A program may have registered any other name of these kinds itself.
inline constexpr std::array kinds{"loss", "model", "data", "layer", "optimizer", "schedule"};
// clang-format off
inline constexpr std::array registered_names{
    "cross_entropy", "classifier", "graph_embedding", "walk_embedding", "mixture", "flow", "vae", "dlme",
    "graph", "table", "whole_table", "points", "diffusion_tree", "swiss_roll", "hierarchy", "network",
    "wordnet", "generated_graph", "typed_network", "attributed_graph", "exp_map", "log_map",
    "change_curvature", "mobius_linear", "gyro_bias", "tangent", "mlr", "fully_connected", "gyroplanes",
    "lorentz_linear", "gyro_batch_norm", "graph_conv", "aggregate", "embedding", "linear", "conv",
    "max_pool", "mean_pool", "relu", "elu", "gelu", "silu", "sigmoid", "softplus", "tanh", "leaky_relu",
    "dropout", "batch_norm", "clip", "sequential", "residual", "concatenate", "adam", "adamw", "sgd",
    "constant", "cosine", "exponential", "step"};
// clang-format on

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
