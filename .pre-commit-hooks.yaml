- id: shapecheck
  name: shapecheck
  description: Find tensor shape and dtype mistakes before the code runs
  # A change to a module, a stub or a configuration file can break code in any file, so all are
  # checked at each commit; the cache skips the unaffected.
  entry: shapecheck check .
  language: python
  always_run: true
  pass_filenames: false
  require_serial: true
