# WordNet's mammals by the plain recipe of Nickel and Kiela (2017): a random start and uniform negatives.
extends: hierarchy
model:
  start: random
  negatives: 50
  hard: 0
  popular: 0
  angular_rate: 0
  temperature: 1
  burn_in: 20
# Their rate of 0.3 is for the mean of ten pairs; here a rate is for each pair.
optimizer: {lr: 0.03}
train: {epochs: 300, schedule: constant}
