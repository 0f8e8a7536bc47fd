# Builds the robots command for site owners who do not have Go.
# To try it, run: goreleaser release --snapshot --clean
version: 2
project_name: robots

builds:
  - main: ./cmd/robots
    env: [CGO_ENABLED=0]
    flags: [-trimpath, -buildvcs=true] # The command reports the version that Go stamps on it.
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE, README.md, CHANGELOG.md, docs/*]

# CHANGELOG.md takes the place of a list of commits.
changelog:
  disable: true
