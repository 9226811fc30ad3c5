#include <horo/framework/ops/ops.hpp>
#include <horo/models/common/class_loss.hpp>

namespace horo {

void register_class_losses(Registry& registry) {
  registry.add<LossKind>(
      "cross_entropy", "The mean of -ln p of each row's true class.",
      {{"smoothing", type::fraction(), "0",
        "Label smoothing: the fraction of each training label that is spread over all classes."}},
      [](const Options& options) {
        return
            [smoothing = options.number("smoothing")](const Tensor& scores, std::span<const Index> classes) {
              return cross_entropy(scores, classes, smoothing);
            };
      });
  registry.add<LossKind>("busemann",
                         "The penalised Busemann loss: minus the true class's score from a busemann layer.",
                         {}, [](const Options&) {
                           return [](const Tensor& scores, std::span<const Index> classes) {
                             return -mean(take_along_axis(scores, as_column(Tensor::of_indices(classes)), 1));
                           };
                         });
}

}  // namespace horo
