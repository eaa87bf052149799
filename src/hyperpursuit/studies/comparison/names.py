"""The names of the contenders, as the tables and figures show them."""

AUTO, PER_PIXEL, APPLIED = "auto", "auto, no spatial", "auto, applied"
SVM, FILTERED, FOREST = "SVM", "SVM + majority", "random forest"
LIGHTLY_FILTERED, LDA, PROFILES = "SVM + small majority", "shrinkage LDA", "SVM on profiles"
SVM_WALKER, LDA_WALKER = "SVM + random walker", "LDA + random walker"
OURS, USUAL = (AUTO, APPLIED, PER_PIXEL), (SVM, FILTERED, FOREST)
BASELINES = (*USUAL, LIGHTLY_FILTERED, LDA, SVM_WALKER, LDA_WALKER, PROFILES)
# Stronger than any usual baseline where test pixels lie beside labels, and so shown apart.
SEEDED_WALKER = "SVM + walker seeded by the labels"
CHAINS = ("DA", "PPDA")
LABELS, TRAINING = "All labels", "Training"
# Indian Pines' cases share a group, over which the errors are averaged. Each other is its own.
REAL = "Indian Pines"
