<tool id="triptych_coding_predict" name="triptych coding predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>which transcripts code, despite frameshifts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3308" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
$link('transcripts', $transcripts)
@TRIPTYCH@ coding predict '$named('transcripts', $transcripts)'
    #if $reference.source == 'history'
        --model '$reference.model.extra_files_path'
    #end if
    --output results
    @THREADS@
    ]]></command>
    <inputs>
        <param name="transcripts" type="data" format="@FASTA_OR_FASTQ@" label="Transcripts" help="Assembled transcripts, ESTs or fragments, on either strand"/>
        <expand macro="builtin_or_history" label="Model" builtin="Built in, for any species" argument="--model" maker="triptych coding train"/>
        <expand macro="extras_input"/>
    </inputs>
    <outputs>
        <expand macro="table_output" panel="coding" columns="probability,strand,cds_start,cds_end,frameshifts,model"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="transcripts" value="transcripts.fasta" ftype="fasta"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="FBtr0082757\tcoding\t0\.9\d+\t\+\t162\t1754\t0\t.*"/>
                    <has_line_matching expression="FBtr\d+\tcoding\t.*" n="5"/>
                    <has_line_matching expression="FBtr\d+\tnoncoding\t.*" n="5"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="transcripts" value="transcripts.fasta" ftype="fasta"/>
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="model" class="Directory" value="coding-model" ftype="directory"/>
            </conditional>
            <param name="extras" value="report"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="FBtr\d+\tcoding\t.*" n="5"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="10 transcripts in transcripts.fasta"/>
                    <has_text text="Reference: coding-model"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="transcripts" value="proteins.fasta" ftype="fasta"/>
            <assert_stderr>
                <has_text text="proteins.fasta, line 2: record 'WP_001142358.1' has 'P', not a nucleotide"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tells coding transcripts from non-coding ones, with no genome and no protein database. Like PORTRAIT,
it reads codons across frameshifts, so it suits ESTs, fragments and error-laden assemblies of unknown
strand, on which a search for long ORFs fails.

**Outputs**

The table has a row for each transcript, in their order:

==================  ==========================================================================
id                  The transcript's name
status              ``coding``, ``noncoding``, ``too_short``, ``too_ambiguous`` or ``low_complexity``
probability         The probability that it codes. From 0.5 up it is called coding.
strand              The strand that codes
cds_start, cds_end  The CDS with its stop codon: 1-based, inclusive, on the sequence as given
frameshifts         How many times the reading frame changes within it
model               The classifier that gave the call
==================  ==========================================================================

**Limits**

- It assumes the standard genetic code. Ciliates and Mycoplasma will lose genes to misread stops.
- A fragment that holds only the UTR of an mRNA is non-coding.
- On clean, full-length transcripts it calls more non-coding RNAs coding than CPC2 does.
- A transcript needs 30 known bases.
    ]]></help>
    <expand macro="citation" doi="@PORTRAIT@"/>
</tool>
