"""What `hyperpursuit classify --method da` does, in Spectral Python and with care for speed."""

import sys

import numpy as np
import spectral

spectral.settings.show_progress = False
scene, labels, out = sys.argv[1:]
cube = np.asarray(spectral.open_image(scene).load())
truth = spectral.open_image(labels).read_band(0)
# Passing the whole cube, as the tutorial does, would copy it for each class.
X, y = cube[truth > 0][:, None].astype(float), truth[truth > 0][:, None]
fisher = spectral.linear_discriminant(spectral.create_training_classes(X, y))
features = fisher.transform(X)[:, None]
classifier = spectral.GaussianClassifier(spectral.create_training_classes(features, y))
classes = classifier.classify_image(fisher.transform(cube))
spectral.envi.save_classification(out, classes, force=True)
