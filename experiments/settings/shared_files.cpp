#include <horo/experiments/settings/shared_files.hpp>
#include <horo/framework/core/environment.hpp>

namespace horo {

Path shared_files() { return (library_folder() / HORO_SHARE_FROM_LIBRARY).lexically_normal(); }

}  // namespace horo
