"""Values, the heap, joins, forgetting, the budget, and the record of findings."""
