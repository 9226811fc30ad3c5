#pragma once

#include <horo/framework/data/tables/table_dataset.hpp>
#include <horo/models/common/network_model.hpp>

namespace horo {

/// The base of models that run networks on the rows of a table.
class TableModel : public NetworkModel {
 public:
  Archive save_setup() const override { return encoding_.save(); }
  void load_setup(const Archive& setup) override;

 protected:
  using NetworkModel::NetworkModel;

  /// Builds the networks from `encoding()` alone, and passes each to `own`.
  virtual void build() = 0;
  /// Whether it takes columns of text in place of features.
  virtual bool takes_text() const { return false; }
  /// The input space of the first network.
  Space rows_of_table() const;

  void read_data(const Options& source);
  /// `load_setup` without `build`.
  void load_encoding(const Archive& setup) { encoding_ = TableEncoding::load(setup); }
  Samples read_other(const Options& source, Labels labels) const {
    const DeviceScope on_cpu(Device::cpu);
    return encoding_.read(source, labels, context().data);
  }
  /// The test rows, from their own file or from the split.
  Samples test_samples() const;
  /// The given rows of the training file.
  Samples samples_at(std::span<const Index> rows) const;

  const TableEncoding& encoding() const { return encoding_; }
  const TableDataset& data() const { return *data_; }

 private:
  TableEncoding encoding_;
  std::unique_ptr<TableDataset> data_;
};

}  // namespace horo
