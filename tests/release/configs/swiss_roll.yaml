# Unrolls a generated Swiss roll by DLME.
extends: dlme
data: {type: swiss_roll, scale: shared, validation: 0, test: 0}
# The released loss opens the sheet too, but leaves it curled, since it learns the curl as its target.
model: {loss: contrastive, width: 64, nu_z: 0.01, neighbours: 14}
train: {epochs: 150}
