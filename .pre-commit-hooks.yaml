- id: shapecheck
  name: shapecheck
  description: Find tensor shape and dtype mistakes before the code runs
  entry: shapecheck check
  language: python
  types_or: [python, jupyter]
  # One run sees all the files, and spreads them over the cores itself.
  require_serial: true
