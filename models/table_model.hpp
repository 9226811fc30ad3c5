#pragma once

#include <horo/framework/data/table_dataset.hpp>
#include <horo/layers/layer.hpp>
#include <horo/models/model.hpp>

namespace horo {

/// What models that run networks on the rows of a table have in common.
class TableModel : public Model {
 public:
  Archive save_setup() const override { return encoding_.save(); }
  void load_setup(const Archive& setup) override;
  std::vector<Parameter> parameters() const override;
  Archive save_state() const override;
  void load_state(const Archive& state) override;

 protected:
  TableModel(Options options, ModelContext context, Start start = Start::short_rows);

  /// Makes the networks from `encoding()` alone, and gives each to `own`.
  virtual void build() = 0;
  template <class Network>
  Network* own(std::string name, std::unique_ptr<Network> network) {
    return static_cast<Network*>(networks_.emplace_back(std::move(name), std::move(network)).second.get());
  }
  /// For a network that takes `input`, or the table's rows.
  LayerContext layer_context(const Space& input);
  LayerContext layer_context();

  void read_data(const Options& source);
  Samples read_other(const Options& source, Labels labels) const {
    return encoding_.read(source, labels, context_.data);
  }
  /// The test rows, from their own file or from the split; and some rows of the training file.
  Samples test_samples() const;
  Samples samples_at(std::span<const Index> rows) const;

  const Options& options() const { return options_; }
  const ModelContext& context() const { return context_; }
  const TableEncoding& encoding() const { return encoding_; }
  const TableDataset& data() const { return *data_; }

 private:
  Options options_;
  ModelContext context_;
  Random random_;
  Start start_;
  TableEncoding encoding_;
  std::unique_ptr<TableDataset> data_;
  std::vector<std::pair<std::string, std::unique_ptr<Layer>>> networks_;
};

}  // namespace horo
