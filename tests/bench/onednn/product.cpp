// oneDNN's side of the benchmark of products, as a prepared primitive on the layouts that Horo is given.

#include <iostream>
#include <string>

#include <oneapi/dnnl/dnnl.hpp>

#include "../timing.hpp"

// onednn_product ROWS DEPTH COLUMNS nn|nt|tn: the median milliseconds. OMP_NUM_THREADS sets the threads.
int main(int argc, char** argv) try {
  using dnnl::memory;
  const std::vector<std::string> words(argv + 1, argv + argc);
  const memory::dim rows = std::stoi(words.at(0));
  const memory::dim depth = std::stoi(words.at(1));
  const memory::dim columns = std::stoi(words.at(2));
  const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  const auto matrix = [&](memory::dim height, memory::dim width, char layout) {
    memory made({{height, width},
                 memory::data_type::f32,
                 layout == 't' ? memory::format_tag::ba : memory::format_tag::ab},
                engine);
    std::fill_n(static_cast<float*>(made.get_data_handle()), height * width, 0.5F);
    return made;
  };
  const memory a = matrix(rows, depth, words.at(3).at(0));
  const memory b = matrix(depth, columns, words.at(3).at(1));
  const memory out = matrix(rows, columns, 'n');
#if DNNL_VERSION_MAJOR < 3
  const dnnl::matmul product({{a.get_desc(), b.get_desc(), out.get_desc()}, engine});
#else
  const dnnl::matmul product({engine, a.get_desc(), b.get_desc(), out.get_desc()});
#endif
  dnnl::stream stream(engine);
  const std::unordered_map<int, memory> arguments{
      {DNNL_ARG_SRC, a}, {DNNL_ARG_WEIGHTS, b}, {DNNL_ARG_DST, out}};
  std::cout << horo::median_milliseconds(0.5, [&] {
    product.execute(stream, arguments);
    stream.wait();
  });
} catch (const std::exception& error) {
  std::cerr << "onednn_product: " << error.what() << '\n';
  return 1;
}
