"""The names of the contenders, as the tables and figures show them."""

AUTO, PER_PIXEL, APPLIED = "auto", "auto, no spatial", "auto, applied"
SVM, FILTERED, FOREST = "SVM", "SVM + majority", "random forest"
OURS, PEERS = (AUTO, APPLIED, PER_PIXEL), (SVM, FILTERED, FOREST)
# The one part of the ablation that bears on the per-pixel map alone.
ADOPTION = "adoption of neighbours"
# Indian Pines' cases share a group, over which the errors are averaged. Each other is its own.
REAL = "Indian Pines"
