- id: robots-lint
  name: robots lint
  description: Finds the lines of a robots.txt that do not do what they read.
  entry: robots lint
  language: golang
  files: (^|/)robots\.txt$
- id: robots-lint-fix
  name: robots lint -fix
  description: Applies lint's fixes to a robots.txt, and reports the findings that remain.
  entry: robots lint -fix
  language: golang
  files: (^|/)robots\.txt$
