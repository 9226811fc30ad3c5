#pragma once

#include <horo/framework/io/files.hpp>

namespace horo {

/// Where libhoro.so is, wherever that has been put.
Path library_folder();

/// The folder of the files that ship with Horo: configs/, data/ and assets/.
Path shared_files();

}  // namespace horo
