<tool id="triptych_taxonomy_evaluate" name="triptych taxonomy evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a classification against the reads' known sources</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3174" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
$link('truth', $truth)
#if $taxdump.given == 'yes'
    mkdir taxdump &&
    ln -s '$taxdump.nodes' taxdump/nodes.dmp &&
    ln -s '$taxdump.names' taxdump/names.dmp &&
    #if $taxdump.merged
        ln -s '$taxdump.merged' taxdump/merged.dmp &&
    #end if
#end if
@TRIPTYCH@ taxonomy evaluate '$result.extra_files_path'
    --truth '$named('truth', $truth)'
    #if $taxdump.given == 'yes'
        --taxdump taxdump
    #end if
    --output results
    ]]></command>
    <inputs>
        <expand macro="result_input" name="result" label="Result" maker="taxonomy classify"/>
        <param argument="--truth" type="data" format="@TABLE@" label="Table of the reads' sources" help="With the columns 'id', and 'taxid' or 'lineage'"/>
        <conditional name="taxdump">
            <param name="given" type="select" label="Does it have taxids that the database lacks?">
                <option value="no" selected="true">No</option>
                <option value="yes">Yes: look them up in NCBI's taxdump</option>
            </param>
            <when value="no"/>
            <when value="yes">
                <expand macro="taxdump_inputs"/>
            </when>
        </conditional>
    </inputs>
    <outputs>
        <data name="evaluation" format="tabular" from_work_dir="results/evaluation.tsv" label="${tool.name} on ${on_string}: sensitivity and precision"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="result" class="Directory" value="taxonomy-result" ftype="directory"/>
            <param name="truth" value="truth.tsv" ftype="tabular"/>
            <conditional name="taxdump">
                <param name="given" value="yes"/>
                <param name="nodes" value="nodes.dmp" ftype="txt"/>
                <param name="names" value="names.dmp" ftype="txt"/>
            </conditional>
            <output name="evaluation" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="92"/>
                    <has_line_matching expression="genus\tas_called\t40\t40\t40\t1.0\t1.0\t.*"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures how well reads of known origin were classified, as with a simulated or mock community.

The table of sources has a header and a row for each read. Taxid ``0``, or an empty lineage, marks a
read that should get no taxon. Reads without a row are left out.

**Output**

For each rank, a row for the calls as they were made (``as_called``), and one for each threshold of
confidence that could have been used:

===============  ===========================================================
reads            Reads whose source has a taxon of this rank
called, right    Reads given a taxon of this rank, and given the right one
sensitivity      ``right`` / ``reads``
precision        ``right`` / ``called``
mean_confidence  Of the called reads. Ideally it equals the precision.
===============  ===========================================================
    ]]></help>
    <expand macro="citation" doi="@NBC_MP@"/>
</tool>
