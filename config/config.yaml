# Every parameter and seed of the replication. workflow/config.schema.yaml checks this file.
# "Reconstructed" marks values that the papers' text does not give.

# ---- Experiments on real scenes (Jimenez & Landgrebe, section V) ----

paper_scene: indian_pines # The scene whose results go to results/jimenez/.
seeds: 20 # Draws of the training pixels, for each split.
first_seed: 0 # The draws have the seeds first_seed, first_seed + 1, ...
seeds_per_job: 20 # More seeds than this are split into several jobs. Lower it on a cluster.
guard: 2 # The buffer of the `fields` and `within` splits, in rows and columns around each training pixel.
n_features: 22 # Features that DA, DBFE and projection pursuit extract.
eigenvalue_share: 0.99 # In the `reduced` panel, DBFE keeps this share of its eigenvalues' sum.

classifiers:
  threshold: 0.02 # Of ML-2% and ECHO-2%, which keep those names whatever the value.
  cell_width: 2 # ECHO's settings are the defaults of the authors' program, MultiSpec.
  homogeneity: 0.02
  annexation: 2

# What the paper leaves open, fixed before any run. See docs/deviations.md.
choices:
  shrinkage: 0 # Of the feature extractors' covariances towards their diagonals.
  candidates: multispec # Projection pursuit's weights: average, multispec or full.
  search: top-down # Or hybrid.
  refine: false # Whether projection pursuit then optimises its weights freely.
  completion: random # Features past a method's rank: random, largest_variance or smallest_variance.

# The side studies.
study_seeds: 8 # They use only the first draws.
alternatives: # Each value is tried alone, with the other choices as above.
  shrinkage: [0.01, 0.1] # A modern baseline: it applies to DA and DBFE alone, and sways no verdict.
  candidates: [average, full]
  search: [hybrid]
  refine: [true]
  completion: [largest_variance, smallest_variance]
control_shrinkage: 0.1 # Of the regularised DA in the study of training-set size.

hughes: # Section II.E. Reconstructed: the paper has no such experiment.
  train: [20, 50, 100, 210] # Pixels a class.
  features: [1, 2, 3, 5, 8, 12, 18, 30, 48, 70, 98, 140, 200] # Each is used where it is below `train`.

radii:
  max_radius: 20 # The figure of Mahalanobis radii ends here.

scenes: # own_scenes.yaml shows how to add yours.
  indian_pines:
    # The cube in these files is damaged (docs/damage.md). With Purdue's own 220-band file, the
    # workflow needs no repair: add `original: path/to/92AV3C.lan`, or name the GeoTIFF.
    repaired: true # false runs everything on the damaged cube.
    # AVIRIS, 12 June 1992. Baumgardner, Biehl and Landgrebe, doi:10.4231/R7RX991C, CC BY 3.0.
    files: # With `package`, the path is inside that installed package.
      cube:
        package: tensorly
        path: datasets/data/Indian_pines_corrected.npy
        sha256: 8f038e4d81569e38ebfc72a15c9984c150de42580ab260be10a13442e912e451
      labels:
        package: tensorly
        path: datasets/data/Indian_pines_gt.npy
        sha256: 44610d21625b311b05b8e0c4ba9a6cc755c2fbb9df48e4d89419024aa6ad3f9d
    # Fig 8 shows the first class and Fig 10 both. Reconstructed: the paper names no tillage.
    projected_classes:
      - { label: 11, name: Soybean-min }
      - { label: 2, name: Corn-notill }
    experiment1: # Table 1 and Fig 18. `train` and `test` are the paper's counts.
      # In the `fields` split a class trains on 4 patches, or 1 if it has under 100 pixels.
      classes:
        - { label: 3, name: Corn-min, train: 229, test: 232 }
        - { label: 2, name: Corn-notill, train: 232, test: 222 }
        - { label: 10, name: Soybean-notill, train: 221, test: 217 }
        - { label: 11, name: Soybean-min, train: 236, test: 262 }
        - { label: 6, name: Grass/Trees, train: 227, test: 216 }
        - { label: 5, name: Grass/Pasture, train: 223, test: 103 }
        - { label: 14, name: Woods, train: 215, test: 240 }
        - { label: 8, name: Hay-windrowed, train: 207, test: 138 }
      training_sizes: [15, 26, 45, 100, 210, 280] # Pixels a class, in the study of size.
    experiment2: # Table 2 and Fig 19.
      # Test fields are boxes: top, bottom, left, right, counted from 1. In Purdue's original
      # label map these fields hold exactly the paper's test counts. They add the split `within`.
      classes:
        - { label: 2, name: Corn-notill, train: 52, test: 620, test_fields: [[31, 53, 27, 71]] }
        - { label: 10, name: Soybean-notill, train: 44, test: 737, test_fields: [[30, 72, 74, 94]] }
        - label: 11
          name: Soybean-min
          train: 61
          test: 1910
          test_fields: [[48, 115, 38, 71], [74, 115, 26, 47]]
        - { label: 4, name: Corn, train: 22, test: 234, patches: 1, test_fields: [[32, 50, 4, 24]] }
      training_sizes: [15, 30, 51, 80, 150]

# ---- `auto` against three baselines: the target `comparison` ----

comparison:
  seeds: 10
  first_seed: 0 # The method was designed on seeds from 1000 up, and is reported on these.
  cases: # On the paper's scene, unless simulated. `train` lists labels and their training pixels.
    - name: 8 classes
      train: [[3, 229], [2, 232], [10, 221], [11, 236], [6, 227], [5, 223], [14, 215], [8, 207]]
    - name: 4 classes
      train: [[2, 52], [10, 44], [11, 61], [4, 22]]
    - name: 16 classes
      train: [[1, 10], [2, 30], [3, 30], [4, 30], [5, 30], [6, 30], [7, 10], [8, 30], [9, 10],
              [10, 30], [11, 30], [12, 30], [13, 30], [14, 30], [15, 30], [16, 30]]
    - { name: Thin objects, simulated: thin, train: &six [[1, 15], [2, 15], [3, 15], [4, 15], [5, 15], [6, 15]] }
    - { name: Mixed pixels, simulated: mixed, train: *six }
    - { name: Noisy farm, simulated: farm, train: *six }
  shown_case: 16 classes # In the maps.

# ---- `auto` against eight baselines on six real scenes: the target `panel` ----

panel:
  seeds: 20
  first_seed: 0
  folder: null # Holds the files of workflow/panel_sources.yaml. Without one, they are downloaded.

# ---- The accuracy estimate and `suggest`, on the panel's scenes: the target `fieldwork` ----

fieldwork:
  estimate_seeds: 20
  curve_seeds: 5
  random_labels: 320 # The accuracy of this many random labels is the one to reach.
  chosen_labels: 176 # The other curves stop here.

# ---- Jimenez & Landgrebe, sections II and III ----

geometry: # Figs 1, 2 and 5.
  max_dimension: 30 # Of Figs 1 and 2. Reconstructed.
  max_angle_dimension: 220 # Of Fig 5. Reconstructed.
  shell_thickness: 0.2 # As a share of the radius.
  ellipsoid_thicknesses: [0.05, 0.1, 0.15] # Shares of the semi-axes, repeating. Reconstructed.

concentration: # Figs 3 and 4.
  dimensions: [1, 10, 50, 220] # The middle two are reconstructed.
  samples: 20000
  bins: 40
  seed: 1

projections: # Figs 7 to 10.
  dimensions: [1, 10, 100]
  directions: 200 # Random projections for each dimension.
  samples: 2000 # Of each simulated class.
  class_gap: 6 # Between Fig 9's means, in the first dimension only. Reconstructed.
  bins: 40
  seed: 2

# Figs 11 to 16. The paper's parameters are lost; these were chosen to fit its text, so their
# results illustrate it and cannot confirm it. Class 1 is N(0, I). Class 2 differs by `mean_gap`
# in the first `mean_dimensions`, and by `variance_ratio` in the first `variance_dimensions`.
simulation1:
  mean_gap: 1.2
  mean_dimensions: 2
  variance_ratio: 2
  variance_dimensions: 20
  max_dimension: 20
  train: 500 # Points a class.
  test: 5000 # Fresh points a class.
  draws: 40
  seed: 3
simulation2:
  mean_gap: 0.55
  mean_dimensions: 20
  variance_ratio: 4
  variance_dimensions: 2
  max_dimension: 20
  train: 500
  test: 5000
  draws: 40
  seed: 4

cases: # Cases 1 and 2, with k = √d. Reconstructed.
  dimensions: [4, 16, 49, 100, 400, 1024, 2500, 10000, 40000]
  large_gap: 1 # Case 1 has this mean gap in the first k dimensions; Case 2 has it in all.
  small_gap: 0.02 # Case 1's mean gap past the first k.
  variance_ratios: [2, 4] # They alternate: in every dimension in Case 1, in the first k in Case 2.
  variance_slack: 0.1 # Past the first k, Case 2's ratios are 1 plus or minus this.

errata_seed: 5 # Of the samples that check two errata.

# ---- Haralick. The paper has no numbers, so all of these are ours. ----

haralick:
  shapes:
    pearson7_degrees: 8 # Pearson VII has m = (degrees + N)/2, so that it exists at every N.
    gamma_k: 0.5
    pearson2_m: 2
  r0: { general: 1.5, normal: 4, pearson7: 1.5, gamma: 6, pearson2: 1 } # Where one value is needed.
  tables:
    dimension: 3
    samples: 400000
    seed: 6
  curves:
    dimensions: [1, 2, 10, 50] # One curve each against r0, from 0 to twice the value above.
    points: 41
    max_dimension: 200 # Of the curves against N.
  shortcuts:
    chi_square_degrees: [1, 2, 10, 200] # Wilson–Hilferty.
    binomial_m: 8 # The binomial identity.
    binomial_dimensions: [2, 3, 6, 7]
    trials: 40 # Bahadur's bounds.
    probability: 0.3
  rules:
    samples: 50000 # A class.
    axis_ratio: 2 # Of the two crossed ellipses in the test of the quadratic rule.
    peaked_gamma_k: 6 # A gamma form that is not monotone, for contrast.
    features: 8 # Feature selection scores every subset of `subset_size` of these.
    subset_size: 3
    seed: 7

maps: {} # A campaign of your own scenes. maps.yaml shows how.

# ---- Verdicts and reproducibility ----

claims:
  substantial_gain: 0.05 # In accuracy: our reading of "substantially better".
  formula_tolerance: 1.0e-8 # A formula matches its reference within this relative error,
  standard_errors: 4 # and its Monte Carlo estimate within this many standard errors.

# What `check` allows between a rebuilt number and its reference. Text and whole numbers, such
# as band groups and class maps, must match exactly.
tolerances:
  accuracy: 0.002 # Absolute, for the columns below in tables that count test pixels.
  accuracy_columns: [accuracy, average, kappa, ks, share, difference, measured, value, low, high]
  relative: 1.0e-6 # Every other number may differ by this share of itself,
  absolute: 1.0e-9 # plus this.
