# Map many scenes with one model. Copy this file, edit it, and run
#
#   snakemake maps --configfile mine.yaml
#
# Relative paths start from the folder of the run. As it stands, this file uses the files that
# `snakemake example` exports.

maps:
  scenes: [results/example/scene.tif] # Paths, or patterns such as "flights/**/*.hdr".
  train: results/example/train.tif # Shapes or points, which may lie in any of the scenes.
  # model: model.npz # In place of `train`: a model from classify.

  # Options of classify, by their Python names. Without these, the defaults hold.
  # method: auto
  # class_field: landcover
  # drop_bands: 104-108,150-163
  # confidence: true # Write confidence.tif beside each map.
