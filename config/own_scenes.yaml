# Run the paper's comparison on your own scenes. Copy this file, edit it, and run
#
#   snakemake scenes --configfile mine.yaml
#
# Each scene's results go to results/scenes/NAME/; open report.html there. Relative paths start
# from the folder of the run. As it stands, this file uses the example that the workflow exports.

seeds: 5 # Draws of the training pixels, for each of the two splits.

scenes:
  example: # Any name of letters, digits and _. List as many scenes as you like.
    cube: results/example/scene.tif # Any format that `hyperpursuit classify` reads.
    labels: results/example/test.tif # All your labels, as a raster or as shapes. Each draw splits them.

    # The rest is optional.
    classes: [2, 3, 6, 10, 11, 14] # Compare on these only. Default: all.
    train: 40 # Training pixels a class, if it can spare them. Default: 50.
    # drop_bands: [1, 2, 200]      # Counted from 1. Bad, constant and empty bands go by themselves.
    # class_field: landcover       # The field of the shapes that holds their class.
    # layer: survey                # The labels' layer or array, in a file with several.
    # variable: reflectance        # The cube's array, in a file with several.
    # As for `hyperpursuit classify` (docs/formats.md): nodata, mask, band_axis, unlabelled, crs
    # and encoding.
