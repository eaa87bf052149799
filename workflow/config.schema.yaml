$schema: https://json-schema.org/draft/2020-12/schema
description: >-
  The config of the replication; config/config.yaml explains each key. A run's own config is
  merged over that file, so `required` matters only inside scenes.

$defs:
  seed: { type: integer, minimum: 0, maximum: 1000000000 }
  count: { type: integer, minimum: 1, maximum: 2000 }
  several: { type: integer, minimum: 2, maximum: 2000 }
  counts: { type: array, items: { $ref: "#/$defs/count" }, minItems: 2, uniqueItems: true }
  samples: { type: integer, minimum: 200, maximum: 2000000 }
  positive: { type: number, exclusiveMinimum: 0 }
  share: { type: number, exclusiveMinimum: 0, exclusiveMaximum: 1 }
  variance_ratio: { type: number, exclusiveMinimum: 0, not: { const: 1 } }
  shrinkage: { type: number, minimum: 0, maximum: 1 }
  candidates: { enum: [average, multispec, full] }
  search: { enum: [top-down, hybrid] }
  completion: { enum: [random, largest_variance, smallest_variance] }
  text: { type: string, minLength: 1 }
  label: { type: integer, minimum: 1 }
  name:
    type: string
    description: one line that does not start with a space, =, +, - or @, as a formula would
    pattern: '^[^=+@\s-][^\r\n]*$'
  file:
    type: object
    additionalProperties: false
    required: [path, sha256]
    properties:
      package: { type: string, pattern: '^\w+$', description: the name of a top-level package }
      path: { $ref: "#/$defs/text" }
      sha256: { type: string, pattern: "^[0-9a-f]{64}$", description: 64 lower-case hex digits }
  experiment:
    type: object
    additionalProperties: false
    required: [classes, training_sizes]
    properties:
      training_sizes: { type: array, items: { $ref: "#/$defs/several" }, minItems: 1, uniqueItems: true }
      classes:
        type: array
        minItems: 2
        maxItems: 256
        items:
          type: object
          additionalProperties: false
          required: [label, name, train, test]
          properties:
            label: { $ref: "#/$defs/label" }
            name: { $ref: "#/$defs/name" }
            train: { type: integer, minimum: 2 }
            test: { type: integer, minimum: 1 }
            patches: { $ref: "#/$defs/count" }
            test_fields:
              type: array
              items: { type: array, items: { type: integer, minimum: 1 }, minItems: 4, maxItems: 4 }
  simulation:
    type: object
    additionalProperties: false
    properties:
      mean_gap: { $ref: "#/$defs/positive" }
      mean_dimensions: { $ref: "#/$defs/count" }
      variance_ratio: { $ref: "#/$defs/variance_ratio" }
      variance_dimensions: { $ref: "#/$defs/count" }
      max_dimension: { $ref: "#/$defs/several" }
      train: { type: integer, minimum: 3, maximum: 2000000 }
      test: { $ref: "#/$defs/samples" }
      draws: { $ref: "#/$defs/several" }
      seed: { $ref: "#/$defs/seed" }

type: object
additionalProperties: false
properties:
  paper_scene: { type: string }
  seeds: { $ref: "#/$defs/several" }
  first_seed: { $ref: "#/$defs/seed" }
  seeds_per_job: { $ref: "#/$defs/count" }
  guard: { type: integer, minimum: 0, maximum: 100 }
  n_features: { $ref: "#/$defs/count" }
  eigenvalue_share: { $ref: "#/$defs/share" }
  classifiers:
    type: object
    additionalProperties: false
    properties:
      threshold: { $ref: "#/$defs/share" }
      cell_width: { $ref: "#/$defs/count" }
      homogeneity: { $ref: "#/$defs/share" }
      annexation: { type: number, minimum: 0 }
  choices:
    type: object
    additionalProperties: false
    properties:
      shrinkage: { $ref: "#/$defs/shrinkage" }
      candidates: { $ref: "#/$defs/candidates" }
      search: { $ref: "#/$defs/search" }
      refine: { type: boolean }
      completion: { $ref: "#/$defs/completion" }
  study_seeds: { $ref: "#/$defs/several" }
  alternatives:
    type: object
    additionalProperties: false
    properties:
      shrinkage: { type: array, items: { $ref: "#/$defs/shrinkage" }, uniqueItems: true }
      candidates: { type: array, items: { $ref: "#/$defs/candidates" }, uniqueItems: true }
      search: { type: array, items: { $ref: "#/$defs/search" }, uniqueItems: true }
      refine: { type: array, items: { type: boolean }, uniqueItems: true }
      completion: { type: array, items: { $ref: "#/$defs/completion" }, uniqueItems: true }
  control_shrinkage: { $ref: "#/$defs/share" }
  hughes:
    type: object
    additionalProperties: false
    properties:
      train: { $ref: "#/$defs/counts" }
      features: { $ref: "#/$defs/counts" }
  radii:
    type: object
    additionalProperties: false
    properties:
      max_radius: { $ref: "#/$defs/positive" }
  scenes:
    type: object
    propertyNames: { type: string, pattern: '^\w+$', description: "made of letters, digits and _" }
    additionalProperties:
      if: { required: [files] }
      then:
        type: object
        additionalProperties: false
        required: [files, projected_classes, experiment1, experiment2]
        properties:
          files:
            type: object
            additionalProperties: false
            required: [cube, labels]
            properties:
              cube: { $ref: "#/$defs/file" }
              labels: { $ref: "#/$defs/file" }
          repaired: { type: boolean }
          original: { $ref: "#/$defs/text" }
          projected_classes:
            type: array
            minItems: 2
            maxItems: 2
            items:
              type: object
              additionalProperties: false
              required: [label, name]
              properties:
                label: { $ref: "#/$defs/label" }
                name: { $ref: "#/$defs/name" }
          experiment1: { $ref: "#/$defs/experiment" }
          experiment2: { $ref: "#/$defs/experiment" }
      else:
        type: object
        additionalProperties: false
        required: [cube, labels]
        properties:
          cube: { $ref: "#/$defs/text" }
          labels: { $ref: "#/$defs/text" }
          variable: { $ref: "#/$defs/text" }
          layer: { $ref: "#/$defs/text" }
          nodata: { type: [number, string] }
          mask: { $ref: "#/$defs/text" }
          band_axis: { type: [integer, string] }
          unlabelled: { type: [number, string, array], items: { type: number } }
          crs: { type: [integer, string] }
          encoding: { $ref: "#/$defs/text" }
          class_field: { $ref: "#/$defs/text" }
          train: { type: integer, minimum: 3, maximum: 100000 }
          classes: { type: array, items: { type: integer, minimum: 0 }, minItems: 2, uniqueItems: true }
          drop_bands: { type: array, items: { $ref: "#/$defs/label" } }
  comparison:
    type: object
    additionalProperties: false
    properties:
      seeds: { $ref: "#/$defs/several" }
      first_seed: { $ref: "#/$defs/seed" }
      shown_case: { $ref: "#/$defs/name" }
      cases:
        type: array
        minItems: 1
        items:
          type: object
          additionalProperties: false
          required: [name, train]
          properties:
            name: { $ref: "#/$defs/name" }
            simulated: { enum: [thin, mixed, farm] }
            train:
              type: array
              minItems: 2
              items: { type: array, items: { $ref: "#/$defs/label" }, minItems: 2, maxItems: 2 }
      targets: { type: array, description: "ignored; configs of 0.2.0 have it" }
  panel:
    type: object
    additionalProperties: false
    properties:
      seeds: { $ref: "#/$defs/several" }
      first_seed: { $ref: "#/$defs/seed" }
      folder: { type: [string, "null"], minLength: 1 }
  fieldwork:
    type: object
    additionalProperties: false
    properties:
      estimate_seeds: { type: integer, minimum: 1 }
      curve_seeds: { type: integer, minimum: 1 }
      random_labels: { type: integer, minimum: 64 }
      chosen_labels: { type: integer, minimum: 64 }
  geometry:
    type: object
    additionalProperties: false
    properties:
      max_dimension: { $ref: "#/$defs/several" }
      max_angle_dimension: { $ref: "#/$defs/several" }
      shell_thickness: { $ref: "#/$defs/share" }
      ellipsoid_thicknesses: { type: array, items: { $ref: "#/$defs/share" }, minItems: 1, uniqueItems: true }
  concentration:
    type: object
    additionalProperties: false
    properties:
      dimensions: { $ref: "#/$defs/counts" }
      samples: { $ref: "#/$defs/samples" }
      bins: { $ref: "#/$defs/several" }
      seed: { $ref: "#/$defs/seed" }
  projections:
    type: object
    additionalProperties: false
    properties:
      dimensions: { $ref: "#/$defs/counts" }
      directions: { $ref: "#/$defs/several" }
      samples: { $ref: "#/$defs/samples" }
      class_gap: { $ref: "#/$defs/positive" }
      bins: { $ref: "#/$defs/several" }
      seed: { $ref: "#/$defs/seed" }
  simulation1: { $ref: "#/$defs/simulation" }
  simulation2: { $ref: "#/$defs/simulation" }
  cases:
    type: object
    additionalProperties: false
    properties:
      dimensions: { type: array, items: { type: integer, minimum: 2, maximum: 10000000 }, minItems: 2, uniqueItems: true }
      large_gap: { $ref: "#/$defs/positive" }
      small_gap: { type: number, minimum: 0 }
      variance_ratios: { type: array, items: { $ref: "#/$defs/variance_ratio" }, minItems: 1, uniqueItems: true }
      variance_slack: { $ref: "#/$defs/share" }
  errata_seed: { $ref: "#/$defs/seed" }
  haralick:
    type: object
    additionalProperties: false
    properties:
      shapes:
        type: object
        additionalProperties: false
        properties:
          pearson7_degrees: { type: number, exclusiveMinimum: 4, maximum: 100 } # Sampling s needs a fourth moment.
          gamma_k: { type: number, exclusiveMinimum: 0, maximum: 50 }
          pearson2_m: { type: number, minimum: 0, maximum: 100 }
      r0:
        type: object
        additionalProperties: false
        properties:
          general: { $ref: "#/$defs/positive" }
          normal: { $ref: "#/$defs/positive" }
          pearson7: { $ref: "#/$defs/positive" }
          gamma: { $ref: "#/$defs/positive" }
          pearson2: { $ref: "#/$defs/positive" }
      tables:
        type: object
        additionalProperties: false
        properties:
          dimension: { type: integer, minimum: 1, maximum: 10 } # Importance sampling fails beyond.
          samples: { $ref: "#/$defs/samples" }
          seed: { $ref: "#/$defs/seed" }
      curves:
        type: object
        additionalProperties: false
        properties:
          dimensions: { $ref: "#/$defs/counts" }
          points: { $ref: "#/$defs/several" }
          max_dimension: { $ref: "#/$defs/several" }
      shortcuts:
        type: object
        additionalProperties: false
        properties:
          chi_square_degrees: { $ref: "#/$defs/counts" }
          binomial_m: { $ref: "#/$defs/several" }
          binomial_dimensions: { $ref: "#/$defs/counts" }
          trials: { $ref: "#/$defs/several" }
          probability: { $ref: "#/$defs/share" }
      rules:
        type: object
        additionalProperties: false
        properties:
          samples: { $ref: "#/$defs/samples" }
          axis_ratio: { $ref: "#/$defs/positive" }
          peaked_gamma_k: { type: number, exclusiveMinimum: 1, maximum: 50 }
          features: { type: integer, minimum: 3, maximum: 16 }
          subset_size: { $ref: "#/$defs/count" }
          seed: { $ref: "#/$defs/seed" }
  maps:
    type: object
    additionalProperties: false
    properties:
      scenes: &paths { type: [string, array], items: { $ref: "#/$defs/text" } }
      train: *paths
      model: { $ref: "#/$defs/text" }
      method: { $ref: "#/$defs/text" }
      spatial: { type: boolean }
      adapt: { type: boolean }
      assign_all: { type: boolean }
      confidence: { type: boolean }
      features: { $ref: "#/$defs/count" }
      covariance: { $ref: "#/$defs/text" }
      threshold: { $ref: "#/$defs/share" }
      echo: { type: boolean }
      drop_bands: { type: [string, integer, array] }
      variable: { $ref: "#/$defs/text" }
      nodata: { type: [string, number] }
      mask: { $ref: "#/$defs/text" }
      band_axis: { type: [string, integer] }
      class_field: { $ref: "#/$defs/text" }
      train_layer: { $ref: "#/$defs/text" }
      unlabelled: { type: [string, number, array] }
      crs: { type: [string, integer] }
      encoding: { $ref: "#/$defs/text" }
  claims:
    type: object
    additionalProperties: false
    properties:
      substantial_gain: { $ref: "#/$defs/share" }
      formula_tolerance: { $ref: "#/$defs/share" }
      standard_errors: { $ref: "#/$defs/positive" }
  tolerances:
    type: object
    additionalProperties: false
    properties:
      accuracy: { type: number, minimum: 0 }
      accuracy_columns: { type: array, items: { type: string }, uniqueItems: true }
      relative: { type: number, minimum: 0 }
      absolute: { type: number, minimum: 0 }
