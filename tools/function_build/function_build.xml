<tool id="triptych_function_build" name="triptych function build" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a database from labelled proteins</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_1775" operation="operation_0227"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
$link('proteins', $proteins)
$link('labels', $labels)
#if $definitions
    $link('definitions', $definitions)
#end if
@TRIPTYCH@ function build '$named('proteins', $proteins)'
    --labels '$named('labels', $labels)'
    #if $definitions
        --definitions '$named('definitions', $definitions)'
    #end if
    --name='$name'
    --output '$db.extra_files_path'
    @THREADS@ &&
cp '$db.extra_files_path/manifest.json' manifest.json
    ]]></command>
    <inputs>
        <param name="proteins" type="data" format="@FASTA@" label="Reference proteins"/>
        <param argument="--labels" type="data" format="@TABLE@" label="Table of the proteins' COGs" help="With the columns 'protein' and 'cog', and 'categories' unless the definitions give them"/>
        <param argument="--definitions" type="data" format="@TABLE@" optional="true" label="Table of the COGs' definitions" help="With the columns 'cog', 'categories' and 'name'. NCBI's def.tab is read as it is"/>
        <expand macro="name_input" default="my proteins"/>
    </inputs>
    <outputs>
        <expand macro="folder_outputs" name="db" what="function database"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="proteins" value="reference.fasta" ftype="fasta"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <param name="definitions" value="definitions.tsv" ftype="tabular"/>
            <param name="name" value="five COGs'; touch x; '"/>
            <output name="db" ftype="directory">
                <extra_files type="file" name="postings.npy" value="function-db/postings.npy"/>
                <extra_files type="file" name="cog_names.npy" value="function-db/cog_names.npy"/>
            </output>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="name" text="five COGs__ touch x_ _"/>
                    <has_json_property_with_value property="entries" value="39"/>
                    <has_json_property_with_value property="cogs" value="5"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="proteins" value="reference.fasta" ftype="fasta"/>
            <param name="labels" value="labels.tsv" ftype="tabular"/>
            <assert_stderr>
                <has_text text="labels.tsv, line 2: 'COG0048' has no categories"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Indexes your own labelled proteins for **triptych function annotate**. That tool has a COG database
built in, so you need this one only for another reference, such as a newer COG release.

**The tables**

They are tab- or comma-separated, with a header::

    protein  cog      start  end          cog      categories  name
    aq_1834  COG0048                      COG0048  J           Ribosomal protein S12
    b0002    COG0527  1      461          COG0527  E           Aspartate kinase
    b0002    COG0460  462    820          COG0460  E           Homoserine dehydrogenase

``protein`` is the first word of a FASTA header. ``start`` and ``end`` are needed only where a label
covers one domain. Any kind of family can stand in for a COG.

**Outputs**

The database, and a list of what went into it. That also counts what was left out: proteins without
a label, and labels without a protein.

**Limits**

2 billion residues, and 100,000 in one protein.
    ]]></help>
    <expand macro="citation" doi="@WOODS@"/>
</tool>
