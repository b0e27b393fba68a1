<tool id="triptych_function_evaluate" name="triptych function evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>an annotation against known categories</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_1775" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
$link('truth', $truth)
@TRIPTYCH@ function evaluate '$result.extra_files_path'
    --truth '$named('truth', $truth)'
    --output results
    ]]></command>
    <inputs>
        <expand macro="result_input" name="result" label="Result" maker="function annotate"/>
        <param argument="--truth" type="data" format="@TABLE@" label="Table of the true categories" help="With the columns 'id' and 'categories', which is empty for a sequence that should get none"/>
    </inputs>
    <outputs>
        <data name="evaluation" format="tabular" from_work_dir="results/evaluation.tsv" label="${tool.name} on ${on_string}: measures by category"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="result" class="Directory" value="function-result" ftype="directory"/>
            <param name="truth" value="categories.tsv" ftype="tabular"/>
            <output name="evaluation" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="J\t[^\t]+\t2\t0\t0\t3(\t1.0){5}"/>
                    <has_line_matching expression="N\tCell motility\t0\t0\t1\t4\t0.8\t0.0\t1.0\t\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives the five measures of the Woods paper for each category: accuracy, sensitivity, specificity,
precision and Matthews' correlation coefficient (MCC), with their means.

A sequence is in a category if that is any of its letters; without a call it is in none. Sequences
that the table lacks are left out. A measure that would divide by zero is left empty.
    ]]></help>
    <expand macro="citation" doi="@WOODS@"/>
</tool>
