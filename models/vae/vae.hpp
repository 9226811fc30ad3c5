#pragma once

#include <horo/models/model.hpp>

namespace horo {

/// The model `vae`: an encoder, a latent distribution in the experiment's geometry, a decoder, and the ELBO.
void register_vae(Registry& registry);

}  // namespace horo
