owner: triptych
description: Taxa, functions and coding calls for microbial communities and little-studied species
long_description: |
  triptych classifies reads to taxa, annotates proteins with COG functions, and tells coding from
  non-coding transcripts. It builds on the methods NBC-MP, Woods and PORTRAIT.
categories: [Metagenomics, Sequence Analysis, Transcriptomics]
suite:
  name: suite_triptych
  description: All the triptych tools
# Each repository carries the package, and only the data that its tool needs.
repositories:
  triptych_taxonomy_build:
    description: Build a taxonomy database from reference genomes
    include:
      - {source: tools/taxonomy_build/taxonomy_build.xml, strip_components: 2}
      - &macros {source: tools/macros.xml, strip_components: 1}
      - &package
        source:
          - LICENSE
          - scripts/**/*.py
          - scripts/triptych/core/report/*.j*
          - scripts/triptych/data/README.md
      - scripts/triptych/data/taxonomy/*
      - test-data/e_coli.fasta
      - test-data/v_cholerae.fasta
      - test-data/h_pylori.fasta
      - test-data/s_aureus.fasta
      - test-data/genomes.tsv
      - test-data/nodes.dmp
      - test-data/names.dmp
      - test-data/ncbi_dataset.zip
      - test-data/taxonomy-db
  triptych_taxonomy_classify:
    description: Classify reads to taxa, with a confidence
    include:
      - {source: tools/taxonomy_classify/taxonomy_classify.xml, strip_components: 2}
      - *macros
      - *package
      - &tables {source: [tools/tool_data_table_conf.xml.sample, tools/tool-data], strip_components: 1}
      - {source: tools/taxonomy_classify/tool_data_table_conf.xml.test, strip_components: 2}
      - test-data/triptych_taxonomy.loc
      - test-data/reads_1.fastq.gz
      - test-data/reads_2.fastq.gz
      - test-data/transcripts.fasta
      - test-data/taxonomy-db
      - test-data/taxonomy-nbc-db
      - test-data/taxonomy-result/taxa.tsv
  triptych_taxonomy_evaluate:
    description: Measure the sensitivity and precision of a classification
    include:
      - {source: tools/taxonomy_evaluate/taxonomy_evaluate.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/taxonomy-result
      - test-data/truth.tsv
      - test-data/nodes.dmp
      - test-data/names.dmp
  triptych_function_build:
    description: Build a function database from labelled proteins
    include:
      - {source: tools/function_build/function_build.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/reference.fasta
      - test-data/labels.tsv
      - test-data/definitions.tsv
      - test-data/function-db
  triptych_function_annotate:
    description: Annotate proteins, genes, contigs or reads with COG functions
    include:
      - {source: tools/function_annotate/function_annotate.xml, strip_components: 2}
      - *macros
      - *package
      - *tables
      - {source: tools/function_annotate/tool_data_table_conf.xml.test, strip_components: 2}
      - test-data/triptych_function.loc
      - scripts/triptych/data/function/*
      - test-data/proteins.fasta
      - test-data/transcripts.fasta
      - test-data/e_coli.fasta
      - test-data/reads_1.fastq.gz
      - test-data/reads_2.fastq.gz
      - test-data/counts.tsv
      - test-data/function-db
  triptych_function_evaluate:
    description: Measure an annotation against known categories
    include:
      - {source: tools/function_evaluate/function_evaluate.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/function-result
      - test-data/categories.tsv
  triptych_coding_train:
    description: Train a model that tells coding from non-coding transcripts
    include:
      - {source: tools/coding_train/coding_train.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/coding.fasta.gz
      - test-data/noncoding.fasta.gz
      - test-data/coding-model
  triptych_coding_predict:
    description: Tell coding from non-coding transcripts, despite frameshifts
    include:
      - {source: tools/coding_predict/coding_predict.xml, strip_components: 2}
      - *macros
      - *package
      - *tables
      - {source: tools/coding_predict/tool_data_table_conf.xml.test, strip_components: 2}
      - test-data/triptych_coding.loc
      - scripts/triptych/data/coding/*/*
      - test-data/even.model
      - test-data/transcripts.fasta
      - test-data/proteins.fasta
      - test-data/coding-model
  triptych_coding_evaluate:
    description: Measure coding calls against known labels
    include:
      - {source: tools/coding_evaluate/coding_evaluate.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/coding-result
      - test-data/coding_labels.tsv
  triptych_join:
    description: Count functions by taxon
    include:
      - {source: tools/join/join.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/contig-functions
      - test-data/contig-taxa
      - test-data/function-result
  triptych_compare:
    description: Compare taxa, functions and coding calls across samples
    include:
      - {source: tools/compare/compare.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/taxonomy-result
      - test-data/function-result
      - test-data/coding-result
  triptych_split:
    description: Cut one large input into parts
    include:
      - {source: tools/split/split.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/proteins.fasta
      - test-data/transcripts.fasta
      - test-data/reads_1.fastq.gz
      - test-data/reads_2.fastq.gz
  triptych_merge:
    description: Merge the results of an input's parts
    include:
      - {source: tools/merge/merge.xml, strip_components: 2}
      - *macros
      - *package
      - test-data/taxonomy-result
      - test-data/function-result
      - test-data/coding-result
  data_manager_triptych:
    description: Fetch or import databases and models for triptych
    categories: [Data Managers]
    include:
      - {source: tools/data_manager/*, strip_components: 2}
      - *macros
      - *package
      - *tables
      - scripts/triptych/data/taxonomy/*
      - test-data/taxonomy-db
      - test-data/function-db
      - test-data/coding-model
