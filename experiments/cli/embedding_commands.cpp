#include <iostream>

#include <horo/experiments/cli/commands.hpp>
#include <horo/experiments/cli/inspection.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/io/arrays.hpp>

namespace horo::cli {

ExitStatus export_embedding(const Invocation& call) {
  if (call.arguments.format == "h5ad") return export_anndata(call);
  if (!call.arguments.overrides.empty())
    throw InputError("export: received {}, expected no settings, since only h5ad reads the data",
                     excerpt(call.arguments.overrides.front()));
  const Embedding embedding = load_session(call).embedding();
  write_output(call.arguments, [&](std::ostream& out) {
    if (call.arguments.format == "npy") return write_npy(out, ambient_values(embedding.values));
    write_word2vec(out, embedding, call.terminal.log());
  });
  return success;
}

ExitStatus inspect(const Invocation& call) {
  std::cout << inspection_text(call.arguments.subject, call.arguments.overrides, call.registry);
  return success;
}

}  // namespace horo::cli
