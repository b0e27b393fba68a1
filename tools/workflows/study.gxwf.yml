class: GalaxyWorkflow
label: "triptych: a whole study"
doc: Taxa from reads, functions and their taxa from contigs, and coding calls and functions from transcripts, compared across samples.
license: MIT
creator:
  - {class: Organization, name: The triptych project}
inputs:
  reads:
    type: collection
    collection_type: list:paired
    doc: A pair of FASTQ files for each sample.
  contigs:
    type: collection
    collection_type: list
    doc: A FASTA file for each sample that has contigs, named as in the reads.
  transcripts:
    type: collection
    collection_type: list
    doc: A FASTA file for each sample that has transcripts.
  database:
    type: string
    restrictOnConnections: true
    doc: A taxonomy database of the fast method that is installed on the server.
  groups:
    type: data
    optional: true
    doc: A table with the columns sample and group.
outputs:
  overview: {outputSource: compare/overview}
  taxa: {outputSource: compare/taxa_table}
  cogs: {outputSource: compare/cogs_table}
  cogs_by_taxon: {outputSource: join/cogs}
  peptide_functions: {outputSource: annotate_peptides/table}
  report: {outputSource: compare/report}
steps:
  classify:
    doc: Give each pair a taxon.
    tool_id: triptych_taxonomy_classify
    in:
      input|pair: reads
      search|reference|cached: database
    state:
      input: {layout: collection}
      search: {method: fast, reference: {source: cached}}
      extras: [report]
  classify_contigs:
    doc: Give each contig a taxon.
    tool_id: triptych_taxonomy_classify
    in:
      input|reads: contigs
      search|reference|cached: database
    state:
      input: {layout: single}
      search: {method: fast, reference: {source: cached}}
      extras: [report]
  annotate:
    doc: Find the genes, and give each a COG.
    tool_id: triptych_function_annotate
    in:
      input|sequences: contigs
    state:
      input: {type: contigs}
      extras: [report]
  join:
    doc: Give each gene the taxon of its contig.
    tool_id: triptych_join
    in:
      functions: annotate/report
      taxa: classify_contigs/report
    state:
      extras: [report]
  predict:
    doc: Find the coding transcripts, and mend their peptides.
    tool_id: triptych_coding_predict
    in:
      transcripts: transcripts
    state:
      extras: [peptides, report]
  annotate_peptides:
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
      taxonomy: classify/report
      function: annotate/report
      joined: join/report
      coding: predict/report
      groups: groups
    state:
      extras: [tables, report]
