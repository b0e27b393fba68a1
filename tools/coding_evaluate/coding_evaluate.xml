<tool id="triptych_coding_evaluate" name="triptych coding evaluate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>coding calls against known labels</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3308" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
$link('truth', $truth)
@TRIPTYCH@ coding evaluate '$result.extra_files_path'
    --truth '$named('truth', $truth)'
    --output results
    ]]></command>
    <inputs>
        <expand macro="result_input" name="result" label="Result" maker="coding predict"/>
        <param argument="--truth" type="data" format="@TABLE@" label="Table of the true labels" help="With the columns 'id' and 'label', which is 'coding' or 'noncoding'"/>
    </inputs>
    <outputs>
        <data name="evaluation" format="tabular" from_work_dir="results/evaluation.tsv" label="${tool.name} on ${on_string}: measures"/>
        <data name="plot" format="svg" from_work_dir="results/roc.svg" label="${tool.name} on ${on_string}: ROC plot"/>
        <data name="curve" format="tabular" from_work_dir="results/roc.tsv" label="${tool.name} on ${on_string}: ROC points"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="result" class="Directory" value="coding-result" ftype="directory"/>
            <param name="truth" value="coding_labels.tsv" ftype="tabular"/>
            <output name="evaluation" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="true_positives\t5"/>
                    <has_line_matching expression="auc\t1.0"/>
                </assert_contents>
            </output>
            <output name="plot" ftype="svg">
                <assert_contents>
                    <has_text text="AUC 1.000"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives the measures of the PORTRAIT paper, with coding as the positive class: accuracy, sensitivity,
specificity, F-measure, precision (PPV) and the area under the ROC curve (AUC), and plots that curve.

Transcripts that the table lacks are left out. One that could not be judged counts as non-coding.
    ]]></help>
    <expand macro="citation" doi="@PORTRAIT@"/>
</tool>
