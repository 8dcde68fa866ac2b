"""What each score requires of its two arguments, under the name that messages give it."""

from _markers import rule

from shapecheck import Array

@rule("samples.paired")
def _rows(first: Array, second: Array) -> None: ...
@rule("samples.paired", kind="outputs")
def _outputs(first: Array, second: Array) -> None: ...
@rule("samples.paired", kind="columns")
def _columns(first: Array, second: Array) -> None: ...

roc_auc_score = average_precision_score = log_loss = _rows
accuracy_score = f1_score = precision_score = _outputs
recall_score = jaccard_score = hamming_loss = _outputs
mean_squared_error = root_mean_squared_error = mean_absolute_error = _outputs
mean_absolute_percentage_error = median_absolute_error = r2_score = _outputs
explained_variance_score = classification_report = precision_recall_fscore_support = _outputs
balanced_accuracy_score = matthews_corrcoef = confusion_matrix = _columns
roc_curve = precision_recall_curve = _columns
