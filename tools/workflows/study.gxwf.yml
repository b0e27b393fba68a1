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
    state:
      input: {layout: collection, pair: {$link: reads}}
      search:
        method: fast
        reference: {source: cached, cached: {$link: database}}
        thresholds: {min_confidence: 0.9, min_species_confidence: 0.5}
      totals: {counts: null}
      extras: [report]
  classify_contigs:
    doc: Give each contig a taxon.
    tool_id: triptych_taxonomy_classify
    state:
      input: {layout: single, reads: {$link: contigs}}
      search:
        method: fast
        reference: {source: cached, cached: {$link: database}}
        thresholds: {min_confidence: 0.9, min_species_confidence: 0.5}
      totals: {counts: null}
      extras: [report]
  annotate:
    doc: Find the genes, and give each a COG.
    tool_id: triptych_function_annotate
    state:
      input: {type: contigs, genetic_code: default, sequences: {$link: contigs}}
      search: {method: fast, reference: {source: builtin}, sensitive: false, evalue: 1.0e-6}
      totals: {counts: null, multi_category: split}
      extras: [report]
  join:
    doc: Give each gene the taxon of its contig.
    tool_id: triptych_join
    state:
      functions: {$link: annotate/report}
      taxa: {$link: classify_contigs/report}
      counts: null
      rank: genus
      extras: [report]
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
  annotate_peptides:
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
      taxonomy: {$link: classify/report}
      function: {$link: annotate/report}
      joined: {$link: join/report}
      coding: {$link: predict/report}
      groups: {$link: groups}
      rank: genus
      multi_category: split
      extras: [tables, report]
