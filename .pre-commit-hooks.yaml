- id: shapecheck
  name: shapecheck
  description: Find tensor shape and dtype mistakes before the code runs
  # A change can break a caller in any file, so all are checked; the cache skips the unaffected.
  entry: shapecheck check .
  language: python
  types_or: [python, jupyter]
  pass_filenames: false
  require_serial: true
