#include <horo/framework/core/error.hpp>
#include <horo/framework/core/text.hpp>
#include <horo/framework/formats/matrices/anndata_writer.hpp>
#include <horo/framework/io/hdf5.hpp>

namespace horo {

bool is_anndata_file(const Path& path) {
  if (!is_regular_file(path)) return false;
  InputStream in(path);
  if (!is_hdf5(in.peek(8))) return false;
  const Hdf5Object root(in);
  return root.has("obs") && root.has("var");
}

std::string with_embedding(const Path& path, const Tensor& values, double c) {
  InputStream in(path);
  const Hdf5Object root(in, Hdf5Object::Access::copy);
  const Hdf5Object obs = root.at("obs");
  const Hdf5Object index = obs.at(obs.attribute("_index").at(0));
  if (const Index rows = (index.is_group() ? index.at("values") : index).shape().at(0); rows != values.rows())
    throw InputError("{}: received points for {}, expected them for all {}", path.string(),
                     counted(values.rows(), "row"), rows);
  const auto mark = [](const Hdf5Object& object, const char* type, const char* version) {
    object.add_attribute("encoding-type", type);
    object.add_attribute("encoding-version", version);
  };
  for (const char* group : {"obsm", "uns"}) {
    if (!root.has(group)) mark(root.add_group(group), "dict", "0.1.0");
  }
  mark(root.at("obsm").put_array("X_horo", values.to_vector(), {values.rows(), values.width()}), "array",
       "0.2.0");
  mark(root.at("uns").put_array("horo_c", {c}, {}), "numeric-scalar", "0.2.0");
  return root.file_bytes();
}

}  // namespace horo
