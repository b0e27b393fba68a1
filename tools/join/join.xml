<tool id="triptych_join" name="triptych join" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>functions with taxa: who does what</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3174" operation="operation_3436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
#if $counts
    $link('counts', $counts)
#end if
@TRIPTYCH@ join '$functions.extra_files_path' '$taxa.extra_files_path'
    --rank $rank
    #if $counts
        --counts '$named('counts', $counts)' --sample='$sample_of($functions)'
    #end if
    --output results
@KEEP_FOLDER@
    ]]></command>
    <inputs>
        <expand macro="result_input" name="functions" label="Functions of the contigs, or of the transcripts' peptides" maker="function annotate"/>
        <expand macro="result_input" name="taxa" label="Taxa of the same contigs or transcripts" maker="taxonomy classify"/>
        <expand macro="rank_input"/>
        <param argument="--counts" type="data" format="@TABLE@" optional="true" label="Weight the genes by a table of counts" help="With the column 'id', of genes or contigs. Of several columns of counts, the one that is named like the sample is taken"/>
        <expand macro="extras_input">
            <option value="genes">The taxon of each gene</option>
        </expand>
    </inputs>
    <outputs>
        <data name="cogs" format="tabular" from_work_dir="results/cogs_by_taxon.tsv" label="${tool.name} on ${on_string}: COGs by taxon"/>
        <data name="categories" format="tabular" from_work_dir="results/categories_by_taxon.tsv" label="${tool.name} on ${on_string}: categories by taxon"/>
        <expand macro="extra_output" name="genes" file="gene_taxa.tsv" what="genes"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="4">
            <param name="functions" class="Directory" value="contig-functions" ftype="directory"/>
            <param name="taxa" class="Directory" value="contig-taxa" ftype="directory"/>
            <param name="rank" value="family"/>
            <param name="extras" value="genes,report"/>
            <output name="cogs" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="cog\tcategories\tname\tEnterobacteriaceae\thigher_rank\tunclassified"/>
                </assert_contents>
            </output>
            <output name="genes" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="e_coli_2\tannotated\tCOG\d+\t\w+\t543\tEnterobacteriaceae"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="functions" class="Directory" value="function-result" ftype="directory"/>
            <param name="taxa" class="Directory" value="contig-taxa" ftype="directory"/>
            <assert_stderr>
                <has_text text="has no row for the sequence of"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each gene the taxon of the contig or transcript that it lies on, and counts the genes by COG
and taxon, and by category and taxon.

Run **triptych taxonomy classify** and **triptych function annotate** on the same contigs first.
For transcripts, annotate the peptides from **triptych coding predict**.

No gene is left out. Those of sequences that were placed only above the chosen rank are in the column
``higher_rank``, and the rest in ``unclassified``. Those without a COG are in the last rows.
    ]]></help>
    <expand macro="all_citations"/>
</tool>
