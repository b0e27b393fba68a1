<tool id="triptych_taxonomy_classify" name="triptych taxonomy classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads to taxa, by NBC-MP or the fast method</description>
    <macros>
        <import>macros.xml</import>
        <xml name="database_input" tokens="for">
            <conditional name="reference">
                <param name="source" type="select" label="Database">
                    <option value="cached" selected="true">Installed on this server</option>
                    <option value="history">From your history</option>
                </param>
                <expand macro="database_sources" kind="taxonomy" method="@FOR@" maker="taxonomy build"/>
            </conditional>
        </xml>
    </macros>
    <expand macro="edam" topic="topic_3174" operation="operation_3460"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
@READ_FILES@
#set $wanted = str($extras).split(',')
#for $file in $files
    $link(*$file)
#end for
#if $totals.counts
    $link('counts', $totals.counts)
#end if
@TRIPTYCH@ taxonomy classify
    #for $file in $files
        '$named(*$file)'
    #end for
    $interleaved
    --method $search.method
    $database('--db', $search.reference)
    #if $search.method == 'fast'
        --min-confidence $search.thresholds.min_confidence
        --min-species-confidence $search.thresholds.min_species_confidence
    #end if
    #if $totals.counts
        --counts '$named('counts', $totals.counts)'
    #end if
    --sample '$plain($sample)'
    #if 'reads' in $wanted
        --write-reads
    #end if
    --output results
    @THREADS@
@KEEP_FOLDER@
#if 'reads' in $wanted
    && mkdir sorted
    && for file in results/*classified*; do
        mv "\$file" "sorted/\$(basename "\$file" | sed 's/fastq\$/fastqsanger/')" || exit;
    done
#end if
    ]]></command>
    <inputs>
        <expand macro="reads_input" single="Single reads, long reads, contigs or transcripts"/>
        <conditional name="search">
            <expand macro="taxonomy_method_input"/>
            <when value="fast">
                <expand macro="database_input" for="fast"/>
                <section name="thresholds" title="Confidence thresholds" expanded="false">
                    <param argument="--min-confidence" type="float" min="0" max="1" value="0.9" label="Least confidence for a genus or a higher rank" help="Below it, the call moves to a higher rank, or the read stays unclassified"/>
                    <param argument="--min-species-confidence" type="float" min="0" max="1" value="0.5" label="Least confidence for a species" help="Raise it if you expect species that the database lacks"/>
                </section>
            </when>
            <when value="nbc-mp">
                <expand macro="database_input" for="nbc-mp"/>
            </when>
            <when value="nbc">
                <expand macro="database_input" for="nbc"/>
            </when>
        </conditional>
        <section name="totals" title="For contigs: weight them by their abundance" expanded="false">
            <param argument="--counts" type="data" format="@TABLE@" optional="true" label="Weight the abundance table by a table of contigs by samples" help="With the column 'id' and one for each sample"/>
        </section>
        <expand macro="extras_input">
            <option value="abundance">Abundance table: read counts, and shares corrected for genome length</option>
            <option value="krona">Text for Krona</option>
            <option value="cami">CAMI profile</option>
            <option value="kraken">Kraken-style line for each read</option>
            <option value="reads">The classified and the unclassified reads</option>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table_output" panel="taxonomy" columns="taxid,rank,name,confidence,genome,score"/>
        <data name="kraken_report" format="tabular" from_work_dir="results/kraken.report" label="${tool.name} on ${on_string}: Kraken-style report"/>
        <expand macro="extra_output" name="abundance" file="abundance.tsv" what="abundance"/>
        <expand macro="extra_output" name="krona" file="krona.txt" what="Krona text"/>
        <expand macro="extra_output" name="cami" file="cami.profile" what="CAMI profile" format="txt"/>
        <expand macro="extra_output" name="kraken" file="kraken.out" what="Kraken-style lines"/>
        <collection name="sorted_reads" type="list" label="${tool.name} on ${on_string}: reads">
            <discover_datasets pattern="__name_and_ext__" directory="sorted"/>
            <filter>extras and 'reads' in extras</filter>
        </collection>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="layout" value="single"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
            </conditional>
            <conditional name="search">
                <conditional name="reference">
                    <param name="source" value="cached"/>
                    <param name="cached" value="test-fast"/>
                </conditional>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="51"/>
                    <has_line_matching expression="e_coli_\d+/1\tclassified\t562\tspecies\tEscherichia coli\t[01]\.\d{4}\te_coli\t\d+" n="10"/>
                    <has_line_matching expression="s_suis_\d+/1\tunclassified\t+" n="10"/>
                </assert_contents>
            </output>
            <output name="kraken_report" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression=" 20.00\t10\t10\tS\t210\t +Helicobacter pylori"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="9">
            <conditional name="input">
                <param name="layout" value="collection"/>
                <param name="pair">
                    <collection type="paired" name="gut'; touch x; '">
                        <element name="forward" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                        <element name="reverse" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
                    </collection>
                </param>
            </conditional>
            <conditional name="search">
                <section name="thresholds">
                    <param name="min_confidence" value="0.95"/>
                    <param name="min_species_confidence" value="1"/>
                </section>
                <conditional name="reference">
                    <param name="source" value="history"/>
                    <param name="history" class="Directory" value="taxonomy-db" ftype="directory"/>
                </conditional>
            </conditional>
            <param name="extras" value="abundance,krona,cami,kraken,reads,report,summary"/>
            <output name="abundance" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="662\tgenus\tVibrio\t10\t10\t0.20000000\t0.25000000"/>
                </assert_contents>
            </output>
            <output name="krona" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="10\tBacteria\t.*\tVibrio"/>
                </assert_contents>
            </output>
            <output name="cami" ftype="txt">
                <assert_contents>
                    <has_line line="@SampleID:gut___touch_x___"/>
                </assert_contents>
            </output>
            <output name="kraken" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="C\tv_cholerae_1\t662\t150\|150\t0:0"/>
                </assert_contents>
            </output>
            <output_collection name="sorted_reads" type="list" count="4">
                <element name="unclassified_2" ftype="fastqsanger">
                    <assert_contents>
                        <has_line_matching expression="@s_suis_\d+/2 simulated" n="10"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="v_cholerae_\d+\tclassified\t662\tgenus\tVibrio\t.*" n="10"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="50 pairs in gut___touch_x____forward and gut___touch_x____reverse"/>
                </assert_contents>
                <extra_files type="file" name="taxa.tsv" value="taxonomy-result/taxa.tsv"/>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="classified" value="40"/>
                    <has_json_property_with_value property="min_confidence" value="0.95"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="layout" value="paired"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                <param name="mates" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
            </conditional>
            <conditional name="search">
                <param name="method" value="nbc-mp"/>
                <conditional name="reference">
                    <param name="source" value="cached"/>
                    <param name="cached" value="test-nbc-mp"/>
                </conditional>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="h_pylori_\d+\tclassified\t210\tspecies\tHelicobacter pylori\t\th_pylori\t-\d+\.\d+" n="10"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="reads" value="transcripts.fasta" ftype="fasta"/>
            </conditional>
            <conditional name="search">
                <param name="method" value="nbc"/>
                <conditional name="reference">
                    <param name="source" value="history"/>
                    <param name="history" class="Directory" value="taxonomy-db" ftype="directory"/>
                </conditional>
            </conditional>
            <assert_stderr>
                <has_text text="made for --method fast, not nbc"/>
            </assert_stderr>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="layout" value="interleaved"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
            </conditional>
            <conditional name="search">
                <conditional name="reference">
                    <param name="source" value="cached"/>
                    <param name="cached" value="test-fast"/>
                </conditional>
            </conditional>
            <assert_stderr>
                <has_text text="mates are out of step: pair 1 is 'e_coli_1/1' and 'e_coli_2/1'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each read, pair or contig the lowest taxon that it can be confident of, from species up to
domain. Like NBC-MP, it scores a read against many overlapping profiles of each genome. Its seeds
skip the third positions of codons, so it places more reads of unknown species in their genus.

A database is made for one method. With NBC-MP or NBC as published there is no confidence and no
threshold, and the score is the read's log probability.

**Outputs**

The **table** has a row for each read or pair, in their order:

=================  ======================================================================
id                 The read's name. A pair's name drops ``/1``.
status             ``classified``, ``unclassified``, ``too_short`` or ``too_ambiguous``
taxid, rank, name  The lowest confident taxon
confidence         The estimated probability that this taxon is right
genome             The reference that matched best
score              The number of the read's bases that matched it
=================  ======================================================================

The **Kraken-style report** counts reads by taxon, for MultiQC, Pavian and taxpasta. Its percentages
are of all reads, and are not corrected for the size of genomes. The **abundance table** has both
``read_share``, of all reads, and ``genome_share``, an estimate of the share of the classified cells.

**Limits**

- A read needs 29 known bases in a row.
- A read from a species that the database lacks can look like a strain of a close one that it has.
  Trust the genus more than the species.
    ]]></help>
    <expand macro="citation" doi="@NBC_MP@"/>
</tool>
