# All 82,115 nouns of WordNet, from the Debian package wordnet-base.
extends: hierarchy
data: {type: wordnet, part: noun}
model: {dim: 10, hard_pool: 32, hard: 0.1, popular: 0.4, balance: 0}
