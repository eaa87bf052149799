# Every figure and table, by its folder under results/. The report and `snakemake --report` both
# take their captions from here. An entry has a `title`, a `caption`, and perhaps:
#
#   plot           its function under hyperpursuit.studies; without one, the entry is a table
#   data           the CSV files that it shows, if not just the one of its own name
#   also           further CSV files, which are built and checked along with it
#   headings       a table's columns and their titles
#   math           those columns that hold LaTeX
#   number_format  the format of a table's floats
#   counts_pixels  whether `check` allows its accuracies the config's tolerances.accuracy
#
# Captions are plain text. Braces take a phrase from below, or a config value, as in str.format.

phrases:
  intervals: Whiskers are 95% intervals over {seeds} seeds.
  study_bands: Bands are 95% intervals over {study_seeds} seeds.
  illustration: >-
    The paper's parameters are lost. Ours were chosen to fit its text, so they illustrate the claim
    and cannot confirm it.
  one_class: >-
    The points are projected from d dimensions on {projections[directions]} random lines, and the
    line of median normality is shown. KS is the mean Kolmogorov–Smirnov distance from the best
    normal; the second number is that from the best mixture of two normals.
  two_classes: >-
    The first panels show the median of {projections[directions]} random lines through d dimensions,
    and the last the best line, Fisher's discriminant. Separation is the classes' mean Bhattacharyya
    distance on the line.
  maps: >-
    First seed of the leading split. The whole scene is classified, land of other classes included. White
    is rejected, or unused in the top row.

haralick:
  table1:
    title: Table 1. Normalising constants and covariance scales
    caption: >-
      The constant c and the scale s, for A = I. Each formula as printed and as corrected, and its
      value beside direct quadrature and a Monte Carlo estimate from {haralick[tables][samples]:,}
      points, with its standard error (SE). The shape is m or k; the dimension and shapes are ours.
    headings:
      { form: Form, f: f, N: N, shape: Shape, quantity: Entry, printed_formula: As printed,
        corrected_formula: Corrected, printed: Printed value, corrected: Corrected value,
        quadrature: Quadrature, sampled: Sampled, sampled_se: SE }
    math: [f, printed_formula, corrected_formula]
  table2:
    title: Table 2. Lower bounds on accuracy
    caption: >-
      Each bound as printed and as corrected, checked as in Table 1, beside the exact accuracy and
      a Monte Carlo run of the linear rule. P is the regularised incomplete gamma function, and B
      with a subscript the incomplete beta function.
    headings:
      { form: Form, N: N, shape: Shape, r0: r0, printed_formula: As printed,
        corrected_formula: Corrected, printed: Printed value, corrected: Corrected value,
        quadrature: Quadrature, sampled: Sampled, exact: Exact accuracy, linear_rule: Linear rule,
        linear_rule_se: SE }
    math: [printed_formula, corrected_formula]
  bound_by_distance:
    title: The bound and the exact accuracy against distance
    plot: haralick.plots.bound_by_distance
    caption: >-
      Solid lines are the exact accuracy and dashed ones the bound; they meet at N = 1. The exact
      accuracy of the normal form does not depend on N, nor does that of Pearson VII at a fixed
      {haralick[shapes][pearson7_degrees]} degrees of freedom. Gamma has
      k = {haralick[shapes][gamma_k]}, and Pearson II has m = {haralick[shapes][pearson2_m]}.
  bound_by_dimension:
    title: The bound and the exact accuracy against dimension
    plot: haralick.plots.bound_by_dimension
    caption: >-
      At a fixed distance r0 the bound sinks to one half, which is guessing, as N grows.
  wilson_hilferty:
    title: Error of the Wilson–Hilferty approximation
    plot: haralick.plots.wilson_hilferty
    caption: The approximate χ² probability less the exact one. It errs both ways, so it is no bound.
  binomial_identity:
    title: The binomial identity
    plot: haralick.plots.binomial_identity
    caption: >-
      The chance that a Pearson VII radius is below r0/2, at m = {haralick[shortcuts][binomial_m]}
      (lines), and the paper's binomial tail (dots). The identity needs an even N.
  bahadur:
    title: Bahadur's bounds
    plot: haralick.plots.bahadur
    caption: >-
      Bounds on a binomial tail, with {haralick[shortcuts][trials]} trials and
      p = {haralick[shortcuts][probability]}. The printed formula serves right of the dotted
      line, where k exceeds the mean. Left of it, the complement is bounded instead.
  quadratic_rule:
    title: The quadratic rule for equal determinants
    caption: >-
      Two crossed ellipses in the plane, with {haralick[rules][samples]} simulated points each.
      Agreement is the share of points on which the quadratic rule and the likelihood rule decide
      alike. The last three columns are accuracies.
    number_format: .3g
    headings:
      { form: Form, shape: Shape, monotone: Monotone f, agreement: Agreement,
        likelihood_rule: Likelihood rule, quadratic_rule: Quadratic rule, linear_rule: Linear rule }
  feature_selection:
    title: Feature selection by distance
    plot: haralick.plots.feature_selection
    caption: >-
      Every subset of {haralick[rules][subset_size]} of the {haralick[rules][features]}
      correlated features of two simulated Pearson VII classes. Dots are the linear rule's
      accuracy on {haralick[rules][samples]} points.
  errata: &errata
    title: Errata
    caption: >-
      Each row with a worked example, whose reference is computed without either formula. An error
      is the paper's own; scan means that our scanned text may be at fault; a condition is one that
      the paper leaves unsaid; and a remark finds no fault.
    headings:
      { id: "No.", kind: Kind, where: Where, as_printed: As printed, as_corrected: Our version,
        example: Example, printed: Printed value, corrected: Our value, reference: Reference }
    math: [as_printed, as_corrected]

jimenez:
  fig01:
    title: Fig 1. A ball in its cube
    plot: jimenez.theory_plots.ball_in_cube
    caption: The share of a cube that its inscribed ball fills, on a linear and a logarithmic scale.
  fig02:
    title: Fig 2. The outer shell
    plot: jimenez.theory_plots.shells
    caption: >-
      The share of a ball in a shell of {geometry[shell_thickness]} times its radius. Added from
      section II.C: an ellipsoid whose semi-axes lose the shares
      {geometry[ellipsoid_thicknesses]} in turn (our choice), and the paper's lower
      bound for it.
  fig03:
    title: Fig 3. Lengths of normal vectors
    plot: jimenez.theory_plots.lengths
    caption: >-
      The length r and its square R of {concentration[samples]} vectors with N(0, 1)
      coordinates. Each panel gives the sample's mean ± standard deviation, then the exact ones.
  fig04:
    title: Fig 4. Lengths of uniform vectors
    plot: jimenez.theory_plots.lengths
    caption: As Fig 3, for U(−1, 1) coordinates.
  fig05:
    title: Fig 5. The diagonal and the axes
    plot: jimenez.theory_plots.diagonal_angle
    caption: The angle between a diagonal of the cube and any axis.
  fig06:
    title: Fig 6. Projections tend to normal
    plot: jimenez.theory_plots.projections_tend_to_normal
    data: []
    caption: A schematic, redrawn from the paper's text.
  fig07:
    title: Fig 7. Random projections of a uniform class
    plot: jimenez.theory_plots.histograms
    caption: "{one_class}"
  fig09:
    title: Fig 9. Random projections of two normal classes
    plot: jimenez.theory_plots.histograms
    caption: >-
      The means lie {projections[class_gap]} standard deviations apart, in the first dimension
      only; that choice is ours. {two_classes}
  fig11:
    title: Fig 11. Three classifiers in simulation 1
    plot: jimenez.theory_plots.accuracies
    caption: >-
      The means differ by {simulation1[mean_gap]} in the first {simulation1[mean_dimensions]} dimensions, and
      the variances by a factor of {simulation1[variance_ratio]} in the first
      {simulation1[variance_dimensions]}. Accuracy on fresh points after training on {simulation1[train]} a
      class: means of {simulation1[draws]} draws, with 95% bands that are thinner than the lines. ML Cov
      sees data from which each class's mean was removed. {illustration}
  fig12:
    title: Fig 12. Bhattacharyya terms in simulation 1
    plot: jimenez.theory_plots.terms
    caption: Dots are the mean estimates from the training points of Fig 11.
  fig13:
    title: Fig 13. Ratio of the terms in simulation 1
    plot: jimenez.theory_plots.ratio
    caption: The mean over the covariance term of Fig 12.
  fig14:
    title: Fig 14. Three classifiers in simulation 2
    plot: jimenez.theory_plots.accuracies
    caption: >-
      The means differ by {simulation2[mean_gap]} in the first {simulation2[mean_dimensions]} dimensions, and
      the variances by a factor of {simulation2[variance_ratio]} in the first
      {simulation2[variance_dimensions]}. Accuracy on fresh points after training on {simulation2[train]} a
      class: means of {simulation2[draws]} draws, with 95% bands that are thinner than the lines. ML Cov
      sees data from which each class's mean was removed. {illustration}
  fig15:
    title: Fig 15. Bhattacharyya terms in simulation 2
    plot: jimenez.theory_plots.terms
    caption: Dots are the mean estimates from the training points of Fig 14.
  fig16:
    title: Fig 16. Ratio of the terms in simulation 2
    plot: jimenez.theory_plots.ratio
    caption: The covariance over the mean term of Fig 15.
  cases:
    title: Cases 1 and 2
    plot: jimenez.theory_plots.cases
    caption: >-
      The true ratio of the Bhattacharyya terms against its bound, with k = √d and parameters of our
      choosing. In the counter-example just one variance differs, which is all that Case 1 asks for.
  fig17:
    title: Fig 17. The processing chain
    plot: jimenez.theory_plots.processing_chain
    data: []
    caption: A schematic, redrawn from the paper's text. Every stage learns from the labelled pixels.
  damage:
    title: The damage
    plot: damage.plots.evidence
    data: [damage, damage_bands]
    also: [damage_components]
    caption: >-
      Above: how often each byte occurs. As distributed, 13 is missing and 10 stands in for it; the
      repair restores high bytes only. Below: a pixel with the median number of damaged values, and
      the share of each band that the repair raises.
  damage_mechanism:
    title: How the damage misleads projection pursuit
    counts_pixels: true
    plot: damage.plots.mechanism
    also: [damage_classifiers]
    caption: >-
      The 8 classes of Fig 18, with 220 training pixels each, on the random split, under ML. The
      index is the Bhattacharyya distance of the two closest classes. Whiskers are 95% intervals
      over up to 5 seeds.
  fig18_damaged:
    title: Fig 18 on the damaged cube
    counts_pixels: true
    plot: jimenez.scene_plots.fig18_damaged
    data: [fig18_damaged, setting]
    also: [damaged_comparisons]
    caption: The same pixels, seeds and choices as Fig 18. {intervals}
  fig19_damaged:
    title: Fig 19 on the damaged cube
    counts_pixels: true
    plot: jimenez.scene_plots.fig19_damaged
    data: [fig19_damaged, setting]
    caption: The same pixels, seeds and choices as Fig 19. {intervals}

# Built for every scene.
scene:
  fig08:
    title: Fig 8. Random projections of one real class
    plot: jimenez.theory_plots.histograms
    caption: Each projection draws its bands at random. {one_class}
  fig10:
    title: Fig 10. Random projections of two real classes
    plot: jimenez.theory_plots.histograms
    caption: >-
      At d = 1 the line is the single band that best separates the two classes; higher d add bands
      at random. {two_classes}
  hughes:
    title: The Hughes effect
    counts_pixels: true
    plot: jimenez.scene_plots.hughes
    caption: >-
      ML on the classes of Experiment 1, with features that are sums of adjacent bands. The paper
      cites this effect and shows no figure of it. {study_bands}
  table1:
    title: Table 1. Classes and samples of Experiment 1
    caption: >-
      The paper's counts beside ours. In the fields split, the buffer around the training patches can
      leave a class short of test pixels; the range is over {seeds} seeds.
    headings:
      { class: Class, train_paper: "Training, paper", train_used: "Training, here",
        test_paper: "Test, paper", test_fields_min: "Test, fields: least",
        test_fields_max: "Test, fields: most", test_random: "Test, random" }
  table2:
    title: Table 2. Classes and samples of Experiment 2
    caption: >-
      The within and fields splits test on the paper's own fields. Training pixels inside those, and
      their buffer, leave the test set. Corn has no other field, so it trains there in both splits.
    headings:
      { class: Class, train_paper: "Training, paper", train_used: "Training, here",
        test_paper: "Test, paper", test_within_min: "Test, within: least",
        test_within_max: "Test, within: most", test_fields_min: "Test, fields: least",
        test_fields_max: "Test, fields: most", test_random: "Test, random" }
  fig18:
    title: Fig 18. Accuracy in Experiment 1
    counts_pixels: true
    plot: jimenez.scene_plots.fig18
    data: [fig18, setting]
    caption: >-
      Left, {n_features} features, as in the paper. The step after projection pursuit then discards
      nothing, so PPDB and PPDA are the same classifier. Right, our addition: each method keeps only
      its informative features. Rejected pixels count as errors. {intervals}
  fig18_maps:
    title: Class maps of Experiment 1
    plot: jimenez.scene_plots.class_maps
    data: [fig18_maps, table1]
    caption: The reduced features of Fig 18. {maps}
  fig19:
    title: Fig 19. Accuracy in Experiment 2
    counts_pixels: true
    plot: jimenez.scene_plots.fig19
    data: [fig19, setting]
    caption: >-
      The within split is our best reading of the paper, and the fields split tests transfer to
      other fields. Both chains end in one feature fewer than there are classes. Rejected pixels
      count as errors. {intervals}
  fig19_maps:
    title: Class maps of Experiment 2
    plot: jimenez.scene_plots.class_maps
    data: [fig19_maps, table2]
    caption: "{maps}"
  errata: *errata
  training_size:
    title: Accuracy against training size
    counts_pixels: true
    plot: jimenez.side_plots.training_size
    caption: >-
      ML on the reduced features, with equally many training pixels in each class. DB needs more
      pixels per class than there are bands. DA shrunk has a shrinkage of {control_shrinkage}
      to the diagonal. The lower rows are differences, paired over seeds. Test pixels
      change with the training size. {study_bands}
  normality:
    title: How nearly normal the classes are
    counts_pixels: true
    plot: jimenez.side_plots.normality
    caption: >-
      The Kolmogorov–Smirnov distance between the Mahalanobis radii of a class's test pixels and
      those of a normal class, averaged over the classes. Lower is more normal. The radii are measured
      from the test pixels' own mean and covariance, so only the class's shape counts. {intervals}
  choices:
    title: The comparisons under other choices
    counts_pixels: true
    plot: jimenez.side_plots.choices
    caption: >-
      Each row changes one choice. A claim holds where its 95% interval lies right of the dashed
      line, and fails where it lies left of it. The main run has {seeds} seeds, and the others
      {study_seeds}. Experiment 2 needs no completion. The CSV file has every claim.
  index_accuracy:
    title: Projection index against test accuracy
    counts_pixels: true
    plot: jimenez.side_plots.index_accuracy
    also: [pursuit_groups]
    caption: >-
      The index is the least Bhattacharyya distance on the training pixels; the accuracy is PPDA's,
      reduced, under ML. Small dots are seeds, and large markers their means with 95% intervals.
      Where the index rises and the accuracy falls, the search overfits.
  band_groups:
    title: The band groups that projection pursuit picks
    plot: jimenez.side_plots.band_groups
    caption: >-
      Mean training spectra of the first seed of the leading split, over its groups in alternate
      shades. Below, the weights within those groups, and the share of all {seeds} seeds that cut
      after each band.
  per_class:
    title: Accuracy of each class
    counts_pixels: true
    plot: jimenez.side_plots.per_class
    caption: The share of each class's test pixels that ML gets right, on reduced features. {intervals}
  kappa:
    title: Kappa
    counts_pixels: true
    plot: jimenez.side_plots.kappa
    caption: Cohen's kappa on reduced features, with rejected pixels as errors. {intervals}
  confusion1:
    title: Confusion matrices of Experiment 1
    counts_pixels: true
    plot: jimenez.side_plots.confusions
    caption: &confusions >-
      Percent of each true class (rows) given to each class (columns, in the same order), by ML on
      reduced features. Means over {seeds} seeds; a blank cell rounds to zero.
  confusion2:
    title: Confusion matrices of Experiment 2
    counts_pixels: true
    plot: jimenez.side_plots.confusions
    caption: *confusions
  rejected:
    title: What the threshold really rejects
    counts_pixels: true
    plot: jimenez.side_plots.rejections
    caption: >-
      The share of test pixels that the threshold rejects. Black ticks show what
      exactly normal classes would lose to ML's threshold, only because their means and covariances
      are estimated. {intervals}
  radii:
    title: Mahalanobis radii of real classes
    counts_pixels: true
    plot: jimenez.side_plots.radii
    caption: >-
      The share of a class's test pixels beyond each radius, in Experiment 1's projection pursuit
      features, against three distributions. The estimated normal allows for the error in the mean and
      covariance. Pearson VII is fitted to leave-one-out radii of the training pixels alone. Means
      over {seeds} seeds.
  radii_misfit:
    title: Misfit of the three distributions
    caption: >-
      The Kolmogorov–Smirnov distance between the test pixels' radii and each distribution, averaged over the
      classes, with its 95% interval over {seeds} seeds. Less is better.
    number_format: .3f
    headings: { split: Split, law: Distribution, ks: Distance, low: Low, high: High }
  class_pairs:
    title: Haralick's accuracies on real class pairs
    counts_pixels: true
    plot: jimenez.side_plots.class_pairs
    caption: >-
      For each pair of classes, in the features of projection pursuit: the normal form's bound and
      exact accuracy, from the training pixels, and the accuracy of the same linear rule on the test
      pixels, with both classes weighted equally. Means over {seeds} seeds.

own_scene:
  fig18:
    title: Accuracy of the paper's chains
    plot: jimenez.scene_plots.by_classifier
    caption: >-
      DA is discriminant analysis and DB is decision boundary features; PP puts projection pursuit
      first. ML is the Gaussian classifier, and ECHO classifies by fields. Pixels that the
      threshold rejects count as errors. No chain keeps as many features as the
      smallest class has training pixels. Where a class has no more pixels than there are bands, DB
      has a shrinkage of {control_shrinkage} to the diagonal. {intervals}
  means:
    title: The same, in numbers
    caption: Mean test accuracy, with its 95% interval over {seeds} seeds.
    number_format: .3f
    headings: { split: Split, features: Features, classifier: Classifier, accuracy: Accuracy, low: Low, high: High }
  fig18_maps:
    title: Class maps
    plot: jimenez.scene_plots.class_maps
    data: [fig18_maps, table1]
    caption: "{maps}"
  hughes:
    title: The Hughes effect
    plot: jimenez.scene_plots.hughes
    caption: ML on features that are sums of adjacent bands. {study_bands}
  table1:
    title: Classes and samples
    caption: Pixels of each class. The range is over {seeds} seeds.
    headings:
      { class: Class, train_used: Training, test_random: "Test, random",
        test_fields_min: "Test, fields: least", test_fields_max: "Test, fields: most" }

comparison:
  ratios:
    title: Our error as a share of each baseline's
    counts_pixels: true
    caption: >-
      On Indian Pines, where the method was developed: the geometric mean over the class sets, with
      its 95% interval over {comparison[seeds]} seeds that played no part in the design. Applied
      is the saved model, which knows no label's position.
    number_format: .3f
    headings: { split: Split, ours: Ours, peer: Baseline, value: Ratio, low: Low, high: High }
  accuracy:
    title: Accuracy of auto and the baselines
    counts_pixels: true
    plot: comparison.plots.accuracies
    data: [means, draws]
    caption: >-
      Three class sets of Indian Pines, and three simulated scenes that are made afresh for each
      seed. Dots are seeds, and whiskers 95% intervals over the {comparison[seeds]}.
  maps:
    title: Maps of auto and the baselines
    plot: comparison.plots.maps
    caption: "{comparison[shown_case]}, fields split, first seed. Unlabelled land is mapped too."
  ablation:
    title: What each part of auto is worth
    counts_pixels: true
    plot: comparison.plots.ablation
    caption: >-
      A part pays where the error without it lies right of the line. Whiskers are 95% intervals over
      {comparison[seeds]} seeds.
  means:
    title: Overall and average accuracy
    counts_pixels: true
    caption: Average is the mean of the classes' own accuracies, in which small classes count fully.
    number_format: .3f
    headings: { case: Case, split: Split, method: Method, accuracy: Overall, low: Low, high: High, average: Average }
  gains:
    title: Gain of auto, case by case
    counts_pixels: true
    caption: The difference in accuracy, paired over seeds, with its 95% interval.
    number_format: +.3f
    headings: { case: Case, split: Split, over: Over, value: Gain, low: Low, high: High }

areas:
  coverage:
    title: How often the intervals of assess hold the truth
    counts_pixels: true
    caption: Over repeated samples of two maps of Indian Pines.
    number_format: .3f
    headings: { map: Map, points: Points, quantity: Figure, share: Mean of the classes, low: Worst class }

panel:
  accuracy:
    title: Accuracy of auto and eight baselines
    plot: panel.plots.accuracies
    data: [means]
    also: [draws]
    caption: >-
      Means over {panel[seeds]} seeds, on all the labelled pixels that were not trained on and, with
      patches, lie over 2 pixels from one. Samson's labels were estimated from its own spectra, so
      it tests mixed pixels and is no ground truth.
  cases:
    title: auto beside the best baseline of each case
    caption: >-
      The best baseline has the highest mean test accuracy, which no user could know. The gain is
      paired over seeds, with its 95% interval. Rejected test pixels count as errors.
    number_format: .3f
    headings: { scene: Scene, protocol: Labels, accuracy: auto, best: Best baseline, best_accuracy: Its accuracy, gain: Gain, low: Low, high: High, rejected: Rejected }
  ratios:
    title: Our error as a share of each baseline's
    caption: The geometric mean over the twelve cases, with its 95% interval over the seeds.
    number_format: .3f
    headings: { ours: Ours, baseline: Baseline, value: Ratio, low: Low, high: High }
  chains:
    title: Does projection pursuit help discriminant analysis here too?
    caption: >-
      The accuracy of DA and of PPDA, as classify runs them, and PPDA's gain with its 95% interval.
      Draws on which a chain met a singular covariance are left out.
    number_format: .3f
    headings: { scene: Scene, protocol: Labels, DA: DA, PPDA: PPDA, gain: Gain, low: Low, high: High }
  novelty:
    title: Finding a class that was left out
    caption: >-
      The area under the ROC curve for telling its test pixels from the other classes', as a mean
      over each class left out in turn, with points and with patches.
    number_format: .2f
  dates:
    title: A saved model on another date, simulated
    caption: >-
      The model trains on 30 random pixels a class, and maps the scene's lower half after a change.
      Accuracies are on the other labelled pixels there, as means of up to three seeds. A scene that
      is refused has none.
    number_format: .3f
    headings: { scene: Scene, change: Change, uncorrected: Uncorrected, corrected: Corrected, refused: Share refused }
  means:
    title: Every method in every case
    caption: Average is the mean of the classes' own accuracies, in which small classes count fully.
    number_format: .3f
    headings: { scene: Scene, protocol: Labels, method: Method, seeds: Seeds, accuracy: Overall, average: Average }

fieldwork:
  labelling:
    title: Accuracy as labels are added
    plot: fieldwork.plots.labelling
    data: [curves]
    caption: >-
      From 2 labels a class, in rounds of 16, with the reference labels as the oracle and the mask.
      Lines are means, and bands the range, over the seeds ({fieldwork[curve_seeds]}). The dotted line
      is the accuracy of {fieldwork[random_labels]} random labels.
  savings:
    title: Labels needed to match random picks
    caption: The first round at which each mean curve reaches that accuracy; empty if none does.
    number_format: .3g
    headings: { scene: Scene, accuracy: Accuracy, random: Random, margin: Smallest margin, suggest: suggest }
  estimates:
    title: The estimate and the confidence beside the truth
    also: [draws]
    caption: &estimates >-
      Over {fieldwork[estimate_seeds]} seeds. The truth is the accuracy on the other reference
      pixels. Flattering runs are over 10 points too high. ECE is the expected calibration error.
    number_format: .3f
    headings: { method: Method, protocol: Labels, runs: Runs, estimated: With a number, flattering: Flattering, error: Mean absolute error, covered: Interval holds, ece: ECE }
  scenes:
    title: The estimate of auto, scene by scene
    caption: *estimates
    number_format: .3f
    headings: { scene: Scene, method: Method, protocol: Labels, truth: Truth, estimated: With a number, bias: Mean error, flattering: Flattering, covered: Interval holds, ece: ECE }

benchmark:
  ratios:
    title: Speed beside the peers
    plot: benchmark_plots.ratios
    data: [speed, threads]
    caption: The peer's time over ours, with equal threads.
  machine:
    title: The machine
    caption: What the measurements were taken with.
  commands:
    title: Every command
    caption: Seconds, on two threads.
    number_format: ",g"
  large:
    title: Large scenes
    caption: Whole processes, on two threads.
    number_format: ",g"
  layouts:
    title: Compressed files
    caption: A default classify of one scene, stored in different ways.
    number_format: ",g"
  extremes:
    title: Wide scenes, many bands and many classes
    caption: Each beside an ordinary case.
    number_format: ",g"
  speed:
    title: The library beside its peers
    caption: The peer's time over ours, on one thread.
    number_format: ",g"
    headings: { work: Work, ours: Ours (ms), peer: Faster peer, ratio: Ratio }
  threads:
    title: Two threads, and a whole command
    caption: The peer's time or memory over ours, with equal threads.
    number_format: ",g"
    headings: { work: Work, threads: Threads, ours: Ours, unit: Unit, peer: Faster peer, ratio: Ratio }
  growth:
    title: Growth of time and memory
    caption: Each is its multiple when one size grows tenfold.
    number_format: ",g"
  limits:
    title: Prediction beside the machine's limits
    caption: On one thread.
    number_format: ",g"
