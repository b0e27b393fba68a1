<tool id="triptych_function_annotate" name="triptych function annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>proteins with COG functions</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_1775" operation="operation_1777"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
$link('proteins', $sequences)
@TRIPTYCH@ function annotate '$named('proteins', $sequences)'
    #if $reference.source == 'history'
        --db '$reference.db.extra_files_path'
    #end if
    --evalue $search.evalue
    $search.are_proteins
    --output results
    @THREADS@
    ]]></command>
    <inputs>
        <param name="sequences" type="data" format="@FASTA@" label="Proteins"/>
        <expand macro="builtin_or_history" label="Database" builtin="Built in: COG 2003, with the names of COG 2024" argument="--db" maker="triptych function build"/>
        <section name="search" title="Search options" expanded="false">
            <param argument="--evalue" type="float" min="1e-300" max="10" value="1e-6" label="Largest e-value to accept"/>
            <param name="are_proteins" type="boolean" truevalue="--input-type proteins" falsevalue="" checked="false" label="These are proteins, even if they look like DNA" help="Only for peptides spelt almost wholly with A, C, G, T and N (--input-type)"/>
        </section>
        <expand macro="extras_input"/>
    </inputs>
    <outputs>
        <expand macro="table_output" panel="function" columns="cog,categories,name,subject,identity,query_coverage,evalue,bitscore,stage"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="sequences" value="proteins.fasta" ftype="fasta"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_line_matching expression="WP_001142358.1\tannotated\tCOG0048\tJ\tRibosomal protein S12\t.*"/>
                    <has_line_matching expression="WP_004766281.1\tannotated\tCOG0468\tL\tRecA/RadA recombinase\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="sequences" value="proteins.fasta" ftype="fasta"/>
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="db" class="Directory" value="function-db" ftype="directory"/>
            </conditional>
            <section name="search">
                <param name="evalue" value="1e-100"/>
                <param name="are_proteins" value="true"/>
            </section>
            <param name="extras" value="summary"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="WP_001142358.1\tno_hit\t+"/>
                    <has_line_matching expression="WP_004755972.1\tannotated\tCOG0148\tG\tEnolase\tSMc01028\t.*"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="annotated" value="2"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="sequences" value="transcripts.fasta" ftype="fasta"/>
            <assert_stderr>
                <has_text text="transcripts.fasta: this looks like DNA or RNA, not protein"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each protein the COG (cluster of orthologous genes) of its best hit. Like Woods, it narrows
the search first and aligns second: short seeds vote for a few references, and only those are aligned.

**Outputs**

The table has a row for each protein, in their order:

=====================  ==========================================================================
id                     The protein's name
status                 ``annotated``, ``no_hit``, ``too_short``, ``too_ambiguous`` or ``too_long``
cog, categories, name  The COG of the best hit. Its main category is the first letter.
subject                The reference protein that was hit
identity               Percentage of the alignment's columns that are identical
query_coverage         Percentage of your protein that is aligned
evalue, bitscore       How significant the alignment is
stage                  The step that gave the call
=====================  ==========================================================================

``no_hit`` means that nothing similar was found. Category ``S`` means a known family of unknown function.

**Limits**

- The input must be protein: translate genes, or call them on contigs, first.
- The built-in database is the curated COG release of 2003, with 66 genomes. COG 2024 covers far more.
- A protein with several domains gets the COG of the best one. Low ``query_coverage`` shows this.
- Proteins of 10 to 100,000 residues are searched.
    ]]></help>
    <expand macro="citation" doi="@WOODS@"/>
</tool>
