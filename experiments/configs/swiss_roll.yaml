# Unrolls a generated Swiss roll by DLME.
extends: dlme
data: {type: swiss_roll, scale: shared, validation: 0, test: 0}
model: {width: 64, nu_z: 0.1, alpha: 0.01, neighbours: 14}
train: {epochs: 150}
