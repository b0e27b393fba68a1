<tool id="triptych_coding_train" name="triptych coding train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a PORTRAIT or fast model on your own transcripts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3308" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
$link('coding', $coding)
$link('noncoding', $noncoding)
@TRIPTYCH@ coding train
    --coding '$named('coding', $coding)'
    --noncoding '$named('noncoding', $noncoding)'
    --method $method
    #if $genetic_code != 'default'
        --genetic-code $genetic_code
    #end if
    --name='$name'
    --output '$model.extra_files_path'
    @THREADS@ > figures.tsv &&
cp '$model.extra_files_path/manifest.json' manifest.json
    ]]></command>
    <inputs>
        <param argument="--coding" type="data" format="@FASTA@" label="Coding transcripts" help="Whole mRNAs with their UTRs, on the sense strand"/>
        <param argument="--noncoding" type="data" format="@FASTA@" label="Non-coding transcripts"/>
        <param argument="--method" type="select" label="Method">
            <option value="fast" selected="true">Fast</option>
            <option value="portrait">PORTRAIT as published</option>
        </param>
        <expand macro="genetic_code_input" default="1: Standard">
            <option value="11">11: Bacteria, archaea and plastids</option>
        </expand>
        <expand macro="name_input" default="my model"/>
    </inputs>
    <outputs>
        <expand macro="folder_outputs" name="model" what="coding model"/>
        <data name="figures" format="tabular" from_work_dir="figures.tsv" label="${tool.name} on ${on_string}: cross-validated figures"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="coding" value="coding.fasta.gz" ftype="fasta.gz"/>
            <param name="noncoding" value="noncoding.fasta.gz" ftype="fasta.gz"/>
            <output name="model" ftype="directory">
                <extra_files type="file" name="counted.npy" value="coding-model/counted.npy" compare="sim_size" delta="0"/>
            </output>
            <output name="figures" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="damaged\t.*\t0\.[89]\d*"/>
                </assert_contents>
            </output>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="kind" text="coding"/>
                    <has_json_property_with_text property="method" text="fast"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <param name="coding" value="coding.fasta.gz" ftype="fasta.gz"/>
            <param name="noncoding" value="noncoding.fasta.gz" ftype="fasta.gz"/>
            <param name="method" value="portrait"/>
            <param name="genetic_code" value="11"/>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="method" text="portrait"/>
                    <has_text text="support_vectors" n="2"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Trains a model for **triptych coding predict**. That tool has a model built in, trained on animals,
a plant, fungi, a protist and bacteria. Your own is worth training if you have thousands of reliably
labelled transcripts of your species or of a close relative.

Give clean, whole transcripts: training makes its own fragments and sequencing errors from them. The
header of a coding transcript may give its CDS, as in ``>tx1 cds=120-1043`` (1-based, with the stop
codon). Otherwise its longest ORF is taken.

**Outputs**

The model; its cross-validated figures; and a count of the transcripts that were used and left out.

**Limits**

At least 20 distinct transcripts of each class. Choose the same genetic code again when you predict.
    ]]></help>
    <expand macro="citation" doi="@PORTRAIT@"/>
</tool>
