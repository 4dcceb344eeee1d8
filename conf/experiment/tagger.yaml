# @package _global_
# Train the example tagger from scratch.
defaults:
  - override /model: gcnn_crf
  - override /data: papers

trainer:
  val_check_interval: 500
