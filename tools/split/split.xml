<tool id="triptych_split" name="triptych split" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>one large input into parts, for many jobs</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3359"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
@READ_FILES@
#set $stem = 'input/' + $plain($sample)
mkdir input &&
#if len($files) == 1
    ln -s '$files[0][1]' '$stem' && @TRIPTYCH@ split '$stem' $interleaved
#else
    ln -s '$files[0][1]' '${stem}_1' && ln -s '$files[1][1]' '${stem}_2' &&
    @TRIPTYCH@ split '${stem}_1' '${stem}_2'
#end if
    --parts $parts --compress --output results &&
mkdir parts &&
for file in results/*.gz; do
    name=\$(basename "\$file" | sed 's/fastq.gz\$/fastqsanger.gz/') &&
    #if $input.layout != 'single'
        name=\$(echo "\$name" | sed -E 's/_1(\.part[0-9of]+)(\.[a-z]+.gz)\$/\1_forward\2/; s/_2(\.part[0-9of]+)(\.[a-z]+.gz)\$/\1_reverse\2/') &&
    #end if
    mv "\$file" "parts/\$name" || exit;
done
    ]]></command>
    <inputs>
        <expand macro="reads_input" single="One dataset of reads, contigs, proteins or transcripts"/>
        <param argument="--parts" type="integer" min="1" max="1000" value="8" label="Parts" help="A small input may give fewer"/>
    </inputs>
    <outputs>
        <collection name="sequences" type="list" label="${tool.name} on ${on_string}: parts">
            <filter>input['layout'] == 'single'</filter>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.(?P&lt;ext&gt;fast[a-z]+\.gz)$" directory="parts"/>
        </collection>
        <collection name="pairs" type="list:paired" label="${tool.name} on ${on_string}: paired parts">
            <filter>input['layout'] != 'single'</filter>
            <discover_datasets pattern="(?P&lt;identifier_0&gt;.+)_(?P&lt;identifier_1&gt;forward|reverse)\.(?P&lt;ext&gt;fast[a-z]+\.gz)$" directory="parts"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="input">
                <param name="reads" value="proteins.fasta" ftype="fasta"/>
            </conditional>
            <param name="parts" value="2"/>
            <output_collection name="sequences" type="list" count="2">
                <element name="proteins.part1of2" ftype="fasta.gz" decompress="true">
                    <assert_contents>
                        <has_text text="&gt;WP_001142358.1"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="1">
            <conditional name="input">
                <param name="layout" value="paired"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                <param name="mates" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
            </conditional>
            <param name="parts" value="5"/>
            <output_collection name="pairs" type="list:paired" count="5">
                <element name="reads_1.fastq.gz.part5of5">
                    <element name="reverse" ftype="fastqsanger.gz" decompress="true">
                        <assert_contents>
                            <has_line_matching expression="@s_suis_\d+/2 simulated" n="10"/>
                            <has_n_lines n="40"/>
                        </assert_contents>
                    </element>
                </element>
            </output_collection>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="layout" value="paired"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                <param name="mates" value="transcripts.fasta" ftype="fasta"/>
            </conditional>
            <assert_stderr>
                <has_text text="mates are out of step"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts one input into consecutive parts of like length, so that a cluster can work on them at once.
Mates stay together.

Run **triptych taxonomy classify**, **function annotate** or **coding predict** on the collection of
parts, and give its outputs *report and result* to **triptych merge**. That gives what one job would have.
    ]]></help>
    <expand macro="all_citations"/>
</tool>
