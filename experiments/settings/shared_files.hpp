#pragma once

#include <horo/framework/io/files.hpp>

namespace horo {

/// The folder of the files that ship with Horo: configs/, data/ and assets/.
Path shared_files();

}  // namespace horo
