class: GalaxyWorkflow
label: "triptych: transcripts to functions"
doc: Find the coding transcripts of each sample, annotate their peptides, and compare the samples.
license: MIT
creator:
  - {class: Organization, name: The triptych project}
inputs:
  transcripts:
    type: collection
    collection_type: list
    doc: A FASTA file for each sample.
outputs:
  coding_calls: {outputSource: predict/table}
  peptides: {outputSource: predict/peptides}
  calls: {outputSource: annotate/table}
  overview: {outputSource: compare/overview}
  report: {outputSource: compare/report}
steps:
  predict:
    doc: Find the coding transcripts, and mend their peptides.
    tool_id: triptych_coding_predict
    in:
      transcripts: transcripts
    state:
      extras: [peptides, report]
  annotate:
    doc: Give each peptide a COG.
    tool_id: triptych_function_annotate
    in:
      input|sequences: predict/peptides
    state:
      input: {type: proteins}
      extras: [report]
  compare:
    doc: Put the samples side by side.
    tool_id: triptych_compare
    in:
      function: annotate/report
      coding: predict/report
    state:
      extras: [tables, report]
