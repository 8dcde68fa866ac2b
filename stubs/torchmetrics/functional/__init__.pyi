"""The metrics that steps usually log, which choose among many layouts by their `task`."""

from typing import Any

def _measure(*args: object, **options: object) -> Any: ...

accuracy = auroc = average_precision = confusion_matrix = f1_score = fbeta_score = _measure
jaccard_index = matthews_corrcoef = precision = recall = specificity = _measure
