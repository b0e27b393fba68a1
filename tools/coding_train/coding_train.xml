<tool id="triptych_coding_train" name="triptych coding train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a model on your own transcripts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3308" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
$link('coding', $coding)
$link('noncoding', $noncoding)
@TRIPTYCH@ coding train
    --coding '$named('coding', $coding)'
    --noncoding '$named('noncoding', $noncoding)'
    --name='$name'
    --output '$model.extra_files_path'
    @THREADS@ &&
cp '$model.extra_files_path/manifest.json' manifest.json
    ]]></command>
    <inputs>
        <param argument="--coding" type="data" format="@FASTA@" label="Coding transcripts" help="Whole mRNAs with their UTRs, on the sense strand"/>
        <param argument="--noncoding" type="data" format="@FASTA@" label="Non-coding transcripts"/>
        <expand macro="name_input" default="my model"/>
    </inputs>
    <outputs>
        <expand macro="folder_outputs" name="model" what="coding model"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="coding" value="coding.fasta.gz" ftype="fasta.gz"/>
            <param name="noncoding" value="noncoding.fasta.gz" ftype="fasta.gz"/>
            <output name="model" ftype="directory">
                <extra_files type="file" name="amino_acids.npy" value="coding-model/amino_acids.npy"/>
            </output>
            <output name="manifest" ftype="json">
                <assert_contents>
                    <has_json_property_with_text property="kind" text="coding"/>
                    <has_json_property_with_value property="noncoding" value="95"/>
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

The model, and a count of the transcripts that were used and left out.

**Limits**

At least 50 transcripts of each class, with the standard genetic code.
    ]]></help>
    <expand macro="citation" doi="@PORTRAIT@"/>
</tool>
