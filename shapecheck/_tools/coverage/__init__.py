"""How much of a project was checked, from the record of operators that each check leaves."""
