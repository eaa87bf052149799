"""Stand in for a field visit: fill in a CSV file of points from the example's reference map."""

import sys

import pandas as pd

import hyperpursuit as hp

truth = hp.open_scene("results/example/truth.tif")
points = pd.read_csv(sys.argv[1])
numbers = truth.read()[points["row"], points["column"], 0]
points["class"] = [truth.class_names[number] for number in numbers]
points.to_csv(sys.argv[1], index=False)
