<tool id="triptych_taxonomy_build" name="triptych taxonomy build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a database from reference genomes, for NBC-MP or the fast method</description>
    <macros>
        <import>macros.xml</import>
        <xml name="genomes_and_table" tokens="column">
            <param name="genomes" type="data" format="@FASTA@" multiple="true" label="Genomes" help="One dataset for each genome, with all its chromosomes, plasmids or contigs. A collection will do"/>
            <param name="table" type="data" format="@TABLE@" label="Table with the columns 'id' and '@COLUMN@'" help="A row for each genome. Its 'id', or a column 'file', is the name of the dataset"/>
        </xml>
        <xml name="bayes_inputs">
            <param argument="-k" type="integer" min="6" max="15" value="15" label="Length of the k-mers"/>
            <param argument="--smoothing" type="select" label="Score of a k-mer that a profile lacks">
                <option value="rosen" selected="true">A fixed penalty, as in Rosen's NBC</option>
                <option value="add-one">From adding one to every count</option>
            </param>
        </xml>
    </macros>
    <expand macro="edam" topic="topic_0637" operation="operation_0227"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
#if $input.source == 'lineages'
    #set $taxdump = ''
#else
    #set $taxdump = '--taxdump taxdump'
    mkdir taxdump &&
    ln -s '$input.nodes' taxdump/nodes.dmp &&
    ln -s '$input.names' taxdump/names.dmp &&
    #if $input.merged
        ln -s '$input.merged' taxdump/merged.dmp &&
    #end if
#end if
#if $input.source == 'datasets'
    $link('package', $input.package)
    @TRIPTYCH@ taxonomy build '$named('package', $input.package)' --files '$files'
#else
    $link('table', $input.table)
    #for $number, $genome in enumerate($input.genomes)
        $link('genome_%d' % $number, $genome)
    #end for
    @TRIPTYCH@ taxonomy build '$named('table', $input.table)' --files '$files'
#end if
    $taxdump
    --method $index.method
    #if $index.method != 'fast'
        -k $index.k --smoothing $index.smoothing
    #end if
    @MEMORY@
    --name='$name'
    --output '$db.extra_files_path'
    @THREADS@ &&
cp '$db.extra_files_path/manifest.json' manifest.json
    ]]></command>
    <configfiles>
        <configfile name="files"><![CDATA[
@DEFINITIONS@
#import json
#set $pairs = []
#for $number, $genome in enumerate([] if $input.source == 'datasets' else $input.genomes)
    #silent $pairs.append([str($genome.element_identifier), $named('genome_%d' % $number, $genome)])
#end for
#echo json.dumps($pairs)
        ]]></configfile>
    </configfiles>
    <inputs>
        <conditional name="input">
            <param name="source" type="select" label="The genomes come as">
                <option value="lineages" selected="true">Datasets, with a table of their lineages</option>
                <option value="taxids">Datasets, with a table of their NCBI taxids</option>
                <option value="datasets">A zip file from NCBI Datasets</option>
            </param>
            <when value="lineages">
                <expand macro="genomes_and_table" column="lineage"/>
            </when>
            <when value="taxids">
                <expand macro="genomes_and_table" column="taxid"/>
                <expand macro="taxdump_inputs"/>
            </when>
            <when value="datasets">
                <param name="package" type="data" format="zip" label="ncbi_dataset.zip" help="Upload it with the type 'zip', or Galaxy will unpack its first file"/>
                <expand macro="taxdump_inputs"/>
            </when>
        </conditional>
        <conditional name="index">
            <expand macro="taxonomy_method_input"/>
            <when value="fast"/>
            <when value="nbc-mp">
                <expand macro="bayes_inputs"/>
            </when>
            <when value="nbc">
                <expand macro="bayes_inputs"/>
            </when>
        </conditional>
        <expand macro="name_input" default="my genomes"/>
    </inputs>
    <outputs>
        <expand macro="folder_outputs" name="db" what="taxonomy database"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="source" value="taxids"/>
                <param name="genomes" value="e_coli.fasta,v_cholerae.fasta,h_pylori.fasta,s_aureus.fasta" ftype="fasta"/>
                <param name="table" value="genomes.tsv" ftype="tabular"/>
                <param name="nodes" value="nodes.dmp" ftype="txt"/>
                <param name="names" value="names.dmp" ftype="txt"/>
            </conditional>
            <param name="name" value="four pieces"/>
            <output name="db" ftype="directory">
                <extra_files type="file" name="buckets.0.npy" value="taxonomy-db/buckets.0.npy"/>
                <extra_files type="file" name="taxids.npy" value="taxonomy-db/taxids.npy"/>
            </output>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="name" text="four pieces"/>
                    <has_json_property_with_text property="taxids" text="NCBI"/>
                    <has_text text="&quot;bases&quot;: 20000" n="4"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="source" value="lineages"/>
                <param name="genomes" value="e_coli.fasta,v_cholerae.fasta,h_pylori.fasta,s_aureus.fasta" ftype="fasta"/>
                <param name="table" value="genomes.tsv" ftype="tabular"/>
            </conditional>
            <conditional name="index">
                <param name="method" value="nbc-mp"/>
                <param name="k" value="8"/>
                <param name="smoothing" value="add-one"/>
            </conditional>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="taxids" text="minted"/>
                    <has_json_property_with_text property="method" text="nbc-mp"/>
                    <has_json_property_with_value property="k" value="8"/>
                    <has_json_property_with_text property="smoothing" text="add-one"/>
                    <has_json_property_with_text property="taxon" text="Helicobacter pylori"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="source" value="datasets"/>
                <param name="package" value="ncbi_dataset.zip" ftype="zip"/>
                <param name="nodes" value="nodes.dmp" ftype="txt"/>
                <param name="names" value="names.dmp" ftype="txt"/>
            </conditional>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="id" text="GCA_000000002.1"/>
                    <has_text text="the same assembly as GCF_000000001.1"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="source" value="lineages"/>
                <param name="genomes" value="e_coli.fasta" ftype="fasta"/>
                <param name="table" value="genomes.tsv" ftype="tabular"/>
            </conditional>
            <assert_stderr>
                <has_text text="genomes.tsv, line 3: none of the genomes given are named 'v_cholerae.fasta'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Indexes reference genomes for **triptych taxonomy classify**.

Reads can only be given taxa that are in the database. Include what you expect in your samples, and
its relatives: they are what lets a read be placed at the right rank.

**The table**

It is tab- or comma-separated, with a header and a row for each genome::

    id      file          lineage
    e_coli  e_coli.fasta  d__Bacteria;f__Enterobacteriaceae;g__Escherichia;s__Escherichia coli

- ``file`` is the name of the genome's dataset; extensions such as ``.fasta.gz`` do not matter.
  Without this column, ``id`` must be that name.
- ``lineage`` is in GTDB's style, or is seven names from domain to species joined by ``;``.
  The taxids in the results are then made up from the names, and are not NCBI's.
- Or give ``taxid``, with the files of NCBI's taxdump.

**Methods**

- **Fast** places reads at the lowest rank that it is confident of, and leaves unrelated ones
  unclassified. It takes about 2.5 bytes for each base.
- **NBC-MP** and **NBC** give the exact naive Bayes score of the paper. They have no threshold:
  every read goes to some genome, even if its source is not in the database. They take about 5 bytes
  for each base.

**Outputs**

The database, and a list of what went into it. One that is larger than the job's memory is built in
shards, which changes no call.
    ]]></help>
    <expand macro="citation" doi="@NBC_MP@"/>
</tool>
