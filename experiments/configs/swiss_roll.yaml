# Unrolls a generated Swiss roll by DLME.
extends: dlme
data: {type: swiss_roll, scale: shared, validation: 0, test: 0}
# `loss: released` also opens the sheet, but leaves it curled, since its learned target keeps the curl.
model: {loss: contrastive, width: 64, nu_z: 0.01, neighbours: 14}
train: {epochs: 150}
