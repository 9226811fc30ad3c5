# A VAE on a generated branching diffusion, which scores how well latent distances follow those in the tree.
extends: vae
data: {type: diffusion_tree}
