<tool id="triptych_coding_predict" name="triptych coding predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>which transcripts code, by PORTRAIT or the fast method</description>
    <macros>
        <import>macros.xml</import>
        <xml name="model_input" tokens="for">
            <expand macro="builtin_or_other" label="Model" builtin="Built in, for any species" kind="coding" method="@FOR@" maker="coding train"/>
        </xml>
    </macros>
    <expand macro="edam" topic="topic_3308" operation="operation_0436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
#set $wanted = str($extras).split(',')
$link('transcripts', $transcripts)
@TRIPTYCH@ coding predict '$named('transcripts', $transcripts)'
    $database('--model', $classifier.reference)
    --method $classifier.method
    #if $classifier.method == 'fast'
        --kind $classifier.kind
    #end if
    --strand $strand
    #if $genetic_code != 'default'
        --genetic-code $genetic_code
    #end if
    #for $svm in $libsvm.svms
        --svm '$svm.classifier=$svm.file'
    #end for
    #if 'libsvm_files' in $wanted
        --export-libsvm
    #end if
    --output results
    @THREADS@
@KEEP_FOLDER@
    ]]></command>
    <inputs>
        <param name="transcripts" type="data" format="@FASTA_OR_FASTQ@" label="Transcripts" help="Assembled transcripts, ESTs or fragments, on either strand"/>
        <conditional name="classifier">
            <param argument="--method" type="select" label="Method">
                <option value="fast" selected="true">Fast: the quickest, and the best on fragments and errors</option>
                <option value="portrait">PORTRAIT as published</option>
            </param>
            <when value="fast">
                <param argument="--kind" type="select" display="radio" label="The transcripts are">
                    <option value="mixed" selected="true">Whole ones and fragments, or I do not know</option>
                    <option value="full-length">Whole and free of errors, as from a genome's annotation</option>
                    <option value="fragments">Fragments with errors, such as ESTs or raw reads</option>
                </param>
                <expand macro="model_input" for="fast"/>
            </when>
            <when value="portrait">
                <expand macro="model_input" for="portrait"/>
            </when>
        </conditional>
        <param argument="--strand" type="select" display="radio" label="Their strand is">
            <option value="both" selected="true">Unknown: try both</option>
            <option value="forward">The sense strand, as from a stranded library</option>
        </param>
        <expand macro="genetic_code_input" default="1: Standard">
            <option value="11">11: Bacteria, archaea and plastids</option>
        </expand>
        <section name="libsvm" title="Classifiers from LIBSVM" expanded="false">
            <repeat name="svms" title="Model from svm-train" max="2">
                <param name="file" type="data" format="txt" label="Model" help="Trained with -b 1 on the features that this tool exports"/>
                <param name="classifier" type="select" label="In place of">
                    <option value="mixed-both">mixed-both</option>
                    <option value="mixed-forward">mixed-forward</option>
                    <option value="full-length-both">full-length-both</option>
                    <option value="full-length-forward">full-length-forward</option>
                    <option value="fragments-both">fragments-both</option>
                    <option value="fragments-forward">fragments-forward</option>
                    <option value="protein-dependent">protein-dependent, of PORTRAIT</option>
                    <option value="protein-independent">protein-independent, of PORTRAIT</option>
                </param>
            </repeat>
        </section>
        <expand macro="extras_input">
            <option value="peptides" selected="true">Repaired peptides</option>
            <option value="cds">Repaired CDS</option>
            <option value="coding">Coding transcripts</option>
            <option value="noncoding">Non-coding transcripts</option>
            <option value="genes">CDS and frameshifts (GFF3)</option>
            <option value="libsvm_files">The classifiers and their features, for LIBSVM</option>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table_output" panel="coding" columns="probability,strand,cds_start,cds_end,frameshifts,model"/>
        <expand macro="extra_output" name="peptides" file="peptides.faa" what="peptides" format="fasta"/>
        <expand macro="extra_output" name="cds" file="cds.fasta" what="CDS" format="fasta"/>
        <expand macro="extra_output" name="coding" file="coding.fasta" what="coding" format="fasta"/>
        <expand macro="extra_output" name="noncoding" file="noncoding.fasta" what="non-coding" format="fasta"/>
        <expand macro="extra_output" name="genes" file="genes.gff3" what="CDS and frameshifts" format="gff3"/>
        <collection name="libsvm_files" type="list" label="${tool.name} on ${on_string}: for LIBSVM">
            <filter>extras and 'libsvm_files' in extras</filter>
            <discover_datasets pattern="__name__" directory="results/libsvm" format="txt"/>
        </collection>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <param name="transcripts" value="transcripts.fasta" ftype="fasta"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="FBtr0082757\tcoding\t(0\.9|1\.0)\d+\t\+\t162\t1754\t0\t.*"/>
                    <has_line_matching expression="FBtr\d+\tcoding\t0\.9.*" n="5"/>
                    <has_line_matching expression="FBtr\d+\tnoncoding\t.*" min="4"/>
                </assert_contents>
            </output>
            <output name="peptides" ftype="fasta">
                <assert_contents>
                    <has_text_matching expression="FBtr0082757 partial=00\nM"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="7">
            <param name="transcripts" value="transcripts.fasta" ftype="fasta"/>
            <conditional name="classifier">
                <param name="method" value="portrait"/>
            </conditional>
            <param name="strand" value="forward"/>
            <param name="genetic_code" value="12"/>
            <param name="extras" value="cds,coding,noncoding,genes,libsvm_files,report"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="FBtr0082757\tcoding\t.*\tprotein-dependent"/>
                </assert_contents>
            </output>
            <output name="cds" ftype="fasta">
                <assert_contents>
                    <has_text_matching expression="FBtr0082757 partial=00\nATG"/>
                </assert_contents>
            </output>
            <output name="coding" ftype="fasta">
                <assert_contents>
                    <has_text text="label=coding" n="5"/>
                </assert_contents>
            </output>
            <output name="noncoding" ftype="fasta">
                <assert_contents>
                    <has_text text="label=noncoding" n="5"/>
                </assert_contents>
            </output>
            <output name="genes" ftype="gff3">
                <assert_contents>
                    <has_text text="FBtr0082757&#9;triptych&#9;CDS&#9;162&#9;1754"/>
                </assert_contents>
            </output>
            <output_collection name="libsvm_files" type="list" count="6">
                <element name="protein-dependent.model" ftype="txt">
                    <assert_contents>
                        <has_line line="svm_type c_svc"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="3">
            <param name="transcripts" value="transcripts.fasta" ftype="fasta"/>
            <conditional name="classifier">
                <param name="kind" value="fragments"/>
                <conditional name="reference">
                    <param name="source" value="cached"/>
                    <param name="cached" value="test-fast"/>
                </conditional>
            </conditional>
            <section name="libsvm">
                <repeat name="svms">
                    <param name="file" value="even.model" ftype="txt"/>
                    <param name="classifier" value="fragments-both"/>
                </repeat>
            </section>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="FBtr\d+\tcoding\t0.500000\t.*\tfragments-both" n="10"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <param name="transcripts" value="transcripts.fasta" ftype="fasta"/>
            <conditional name="classifier">
                <conditional name="reference">
                    <param name="source" value="history"/>
                    <param name="history" class="Directory" value="coding-model" ftype="directory"/>
                </conditional>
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
status              ``coding``, ``noncoding``, or why it could not be judged
probability         The probability that it codes. From 0.5 up it is called coding.
strand              The strand that codes
cds_start, cds_end  The CDS with its stop codon: 1-based, inclusive, on the sequence as given
frameshifts         How many times the reading frame changes within it
model               The classifier that gave the call
==================  ==========================================================================

The peptides have their frameshifts mended, and **triptych function annotate** takes them as they are.

**Limits**

- A fragment that holds only the UTR of an mRNA is non-coding.
- Because it forgives broken frames, it calls some long non-coding RNAs coding. If you know that the
  transcripts are whole and free of errors, say so: it is then much more accurate.
- The fast method takes 30 known bases to a million. PORTRAIT takes 80 to 65,535, of which a fifth may be unknown.
    ]]></help>
    <expand macro="citation" doi="@PORTRAIT@"/>
</tool>
