<tool id="triptych_taxonomy_build" name="triptych taxonomy build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a database from reference genomes</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_0637" operation="operation_0227"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
$link('table', $table)
#if $taxa.source == 'taxids'
    mkdir taxdump &&
    ln -s '$taxa.nodes' taxdump/nodes.dmp &&
    ln -s '$taxa.names' taxdump/names.dmp &&
    #if $taxa.merged
        ln -s '$taxa.merged' taxdump/merged.dmp &&
    #end if
#end if
#for $number, $genome in enumerate($genomes)
    $link('genome_%d' % $number, $genome)
#end for
@TRIPTYCH@ taxonomy build '$named('table', $table)'
    --files '$files'
    #if $taxa.source == 'taxids'
        --taxdump taxdump
    #end if
    --name='$name'
    --output '$db.extra_files_path'
    @THREADS@ &&
cp '$db.extra_files_path/manifest.json' manifest.json
    ]]></command>
    <configfiles>
        <configfile name="files"><![CDATA[
@DEFINE_LINKS@
#import json
#set $pairs = []
#for $number, $genome in enumerate($genomes)
    #silent $pairs.append([str($genome.element_identifier), $named('genome_%d' % $number, $genome)])
#end for
#echo json.dumps($pairs)
        ]]></configfile>
    </configfiles>
    <inputs>
        <param name="genomes" type="data" format="@FASTA@" multiple="true" label="Genomes" help="One dataset for each genome, with all its chromosomes, plasmids or contigs. A collection will do"/>
        <param name="table" type="data" format="@TABLE@" label="Table of the genomes' taxa" help="A header, then a row for each genome. Its 'file' or 'id' is the name of the dataset"/>
        <conditional name="taxa">
            <param name="source" type="select" label="The table gives">
                <option value="lineages" selected="true">Lineages, in a column 'lineage'</option>
                <option value="taxids">NCBI taxids, in a column 'taxid'</option>
            </param>
            <when value="lineages"/>
            <when value="taxids">
                <param name="nodes" type="data" format="@TABLE@" label="nodes.dmp from NCBI's taxdump"/>
                <param name="names" type="data" format="@TABLE@" label="names.dmp"/>
                <param name="merged" type="data" format="@TABLE@" optional="true" label="merged.dmp" help="Needed only if the table has taxids that NCBI has since merged"/>
            </when>
        </conditional>
        <expand macro="name_input" default="my genomes"/>
    </inputs>
    <outputs>
        <expand macro="folder_outputs" name="db" what="taxonomy database"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="genomes" value="e_coli.fasta,v_cholerae.fasta,h_pylori.fasta,s_aureus.fasta" ftype="fasta"/>
            <param name="table" value="genomes.tsv" ftype="tabular"/>
            <conditional name="taxa">
                <param name="source" value="taxids"/>
                <param name="nodes" value="nodes.dmp" ftype="txt"/>
                <param name="names" value="names.dmp" ftype="txt"/>
            </conditional>
            <param name="name" value="four pieces"/>
            <output name="db" ftype="directory">
                <extra_files type="file" name="buckets.npy" value="taxonomy-db/buckets.npy"/>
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
            <param name="genomes" value="e_coli.fasta,v_cholerae.fasta,h_pylori.fasta,s_aureus.fasta" ftype="fasta"/>
            <param name="table" value="genomes.tsv" ftype="tabular"/>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="taxids" text="minted"/>
                    <has_json_property_with_text property="taxon" text="Helicobacter pylori"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="genomes" value="e_coli.fasta" ftype="fasta"/>
            <param name="table" value="genomes.tsv" ftype="tabular"/>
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

**Outputs**

The database, which takes about 2.4 bytes for each base, and a list of what went into it.

**Limits**

4.5 billion bases, which is about 1,200 bacterial genomes.
    ]]></help>
    <expand macro="citation" doi="@NBC_MP@"/>
</tool>
