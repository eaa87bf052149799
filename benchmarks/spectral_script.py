"""What `hyperpursuit classify --method da` does, as a user of Spectral Python would write it."""

import sys

import spectral

spectral.settings.show_progress = False
scene, labels, out = sys.argv[1:]
cube = spectral.open_image(scene).load()
truth = spectral.open_image(labels).read_band(0)
classes = spectral.create_training_classes(cube, truth)
features = spectral.linear_discriminant(classes).transform(cube)
classifier = spectral.GaussianClassifier(spectral.create_training_classes(features, truth))
spectral.envi.save_classification(out, classifier.classify_image(features), force=True)
