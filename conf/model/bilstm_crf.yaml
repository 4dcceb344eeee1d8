# @package _global_
# The example tagger with bidirectional LSTMs in place of both gated CNNs.
defaults:
  - gcnn_crf
  - _self_

model:
  encoder: bilstm
  line_layers: 2
