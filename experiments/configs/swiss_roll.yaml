# Unrolls a generated Swiss roll by DLME.
extends: dlme
data: {type: swiss_roll, scale: shared, validation: 0, test: 0}
# With fewer neighbours or epochs the sheet opens, but stays curled.
model: {width: 64, nu_z: 0.01, neighbours: 30, mutual_after: null}
optimizer: {weight_decay: 0.1}
train: {epochs: 600}
