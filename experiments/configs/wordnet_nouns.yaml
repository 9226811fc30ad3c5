# All 82,115 nouns of WordNet, from the Debian package wordnet-base.
extends: hierarchy
data: {type: wordnet, part: noun}
model: {dim: 10}
train: {epochs: 50}
