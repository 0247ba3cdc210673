site_name: dominosim
site_description: A self-play simulator for Muggins, Mexican Train and other domino games
strict: true
use_directory_urls: false  # so that the pages open from disk
exclude_docs: |
  /_mkdocs/*
  !/_mkdocs/style.css
  !/_mkdocs/iframe-worker.js
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
watch: [dominosim]

theme:
  name: material
  font: false  # the site loads nothing from other hosts
  palette:
    primary: black
    accent: blue
  features: [content.code.copy, navigation.footer, navigation.sections, toc.follow]
extra_css: [_mkdocs/style.css]
extra:
  polyfills: [_mkdocs/iframe-worker.js]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

hooks: [docs/_mkdocs/outside_links.py]
plugins:
  - offline  # lets the search work on pages that are opened from disk
  - search:
      separator: '[\s\-,:=()`/]+'
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            extensions: [docs/_mkdocs/signatures.py]
            filters: ["!^_"]
            heading_level: 3
            inherited_members: true
            line_length: 88
            members_order: alphabetical
            merge_init_into_class: true
            separate_signature: true
            show_attribute_values: false
            show_bases: false
            show_root_members_full_path: true
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Findings: findings.md
  - Notebooks:
      - repository/notebooks/tour.md
      - repository/notebooks/muggins.md
      - repository/notebooks/mexican-train.md
      - repository/notebooks/rankings.md
      - repository/notebooks/reading.md
      - repository/notebooks/peers.md
      - repository/notebooks/first-move.md
      - repository/notebooks/network.md
      - repository/notebooks/perfect-play.md
      - repository/notebooks/ladder.md
      - repository/notebooks/good-play.md
  - How to:
      - how-to/benchmark-an-agent.md
      - how-to/compare-two-searches.md
      - how-to/measure-the-first-move.md
      - how-to/ship-a-bot.md
      - how-to/train-a-policy.md
      - how-to/write-a-search.md
      - how-to/use-the-engine.md
      - how-to/play-and-review.md
      - how-to/query-a-run.md
      - how-to/run-at-scale.md
  - Reference:
      - reference/glossary.md
      - reference/rules.md
      - reference/commands.md
      - reference/experiments.md
      - reference/agents.md
      - reference/difficulty.md
      - reference/networks.md
      - reference/agent-interface.md
      - reference/games.md
      - reference/environments.md
      - reference/protocol.md
      - reference/export.md
      - reference/playing.md
      - reference/analysis.md
      - reference/data.md
      - reference/runs.md
      - reference/statistics.md
      - reference/validation.md
      - reference/performance.md
      - reference/releases.md
      - reference/api.md
  - Architecture: architecture.md
