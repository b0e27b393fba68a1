class: GalaxyWorkflow
label: "triptych: reads to taxa"
doc: Classify the paired reads of each sample, and compare the samples.
license: MIT
creator:
  - {class: Organization, name: The triptych project}
inputs:
  reads:
    type: collection
    collection_type: list:paired
    doc: A pair of FASTQ files for each sample.
  database:
    type: string
    restrictOnConnections: true
    doc: A taxonomy database of the fast method that is installed on the server.
outputs:
  calls: {outputSource: classify/table}
  kraken_reports: {outputSource: classify/kraken_report}
  taxa: {outputSource: compare/taxa_table}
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
  compare:
    doc: Put the samples side by side.
    tool_id: triptych_compare
    in:
      taxonomy: classify/report
    state:
      extras: [tables, report]
