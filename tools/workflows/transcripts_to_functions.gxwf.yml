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
    state:
      transcripts: {$link: transcripts}
      classifier: {method: fast, kind: mixed, reference: {source: builtin}}
      strand: both
      genetic_code: default
      libsvm: {svms: []}
      extras: [peptides, report]
  annotate:
    doc: Give each peptide a COG.
    tool_id: triptych_function_annotate
    state:
      input: {type: proteins, are_proteins: false, sequences: {$link: predict/peptides}}
      search: {method: fast, reference: {source: builtin}, sensitive: false, evalue: 1.0e-6}
      totals: {counts: null, multi_category: split}
      extras: [report]
  compare:
    doc: Put the samples side by side.
    tool_id: triptych_compare
    state:
      taxonomy: null
      function: {$link: annotate/report}
      joined: null
      coding: {$link: predict/report}
      groups: null
      rank: genus
      multi_category: split
      extras: [tables, report]
