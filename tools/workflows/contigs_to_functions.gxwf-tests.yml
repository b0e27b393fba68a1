- doc: Pieces of two genomes.
  job:
    contigs:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: gut, path: ../../test-data/e_coli.fasta, filetype: fasta}
        - {class: File, identifier: skin, path: ../../test-data/s_aureus.fasta, filetype: fasta}
  outputs:
    cogs:
      asserts:
        - {that: has_line_matching, expression: 'cog\tcategories\tname\tgut\tskin'}
        - {that: has_line_matching, expression: 'COG2066\tE\t.*\t1\t0'}
