site_name: biasengine
use_directory_urls: false
theme:
  name: mkdocs
  highlightjs: false
plugins: [search]
hooks: [tools/site_home.py]
markdown_extensions: [tables, pymdownx.superfences, {pymdownx.highlight: {noclasses: true}}]
validation: {anchors: warn, omitted_files: warn, unrecognized_links: warn}
nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Lesson: lesson.md
  - Guides: [recipes.md, guide-paper.md, guide-people.md, guide-table.md, guide-text.md, timbl.md, guide-plugin.md]
  - Reference:
      - language.md
      - biases.md
      - learners.md
      - numbers.md
      - words.md
      - tasks.md
      - tagging.md
      - evaluation.md
      - search.md
      - commands.md
      - repl.md
      - explorer.md
      - server.md
      - files.md
      - limits.md
      - plugins.md
      - api.md
      - api-reference.md
      - plugin-reference.md
      - architecture.md
  - Results: [results.md, speed.md]
  - Glossary: glossary.md
