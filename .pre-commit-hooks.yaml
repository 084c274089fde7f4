- id: groundwire-diff
  name: groundwire diff
  description: Stop a commit that makes green CI mean less.
  entry: groundwire diff HEAD
  language: node
  pass_filenames: false
  always_run: true
