class: GalaxyWorkflow
label: "triptych: contigs to functions"
doc: Find and annotate the genes in the contigs of each sample, and compare the samples.
license: MIT
creator:
  - {class: Organization, name: The triptych project}
inputs:
  contigs:
    type: collection
    collection_type: list
    doc: A FASTA file for each sample.
outputs:
  calls: {outputSource: annotate/table}
  genes: {outputSource: annotate/genes}
  cogs: {outputSource: compare/cogs_table}
  categories: {outputSource: compare/categories_table}
  report: {outputSource: compare/report}
steps:
  annotate:
    doc: Find the genes, and give each a COG.
    tool_id: triptych_function_annotate
    in:
      input|sequences: contigs
    state:
      input: {type: contigs}
      extras: [report]
  compare:
    doc: Put the samples side by side.
    tool_id: triptych_compare
    in:
      function: annotate/report
    state:
      extras: [tables, report]
