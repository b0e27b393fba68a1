<tool id="triptych_taxonomy_classify" name="triptych taxonomy classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads to taxa, with a confidence</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3174" operation="operation_3460"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
#if $input.layout == 'collection'
    #set $files = [('reads', $input.pair.forward), ('mates', $input.pair.reverse)]
#elif $input.layout == 'paired'
    #set $files = [('reads', $input.reads), ('mates', $input.mates)]
#else
    #set $files = [('reads', $input.reads)]
#end if
#for $folder, $dataset in $files
    $link($folder, $dataset)
#end for
@TRIPTYCH@ taxonomy classify
    #for $folder, $dataset in $files
        '$named($folder, $dataset)'
    #end for
    --db '$db.extra_files_path'
    --min-confidence $thresholds.min_confidence
    --min-species-confidence $thresholds.min_species_confidence
    --output results
    @THREADS@
    ]]></command>
    <inputs>
        <conditional name="input">
            <param name="layout" type="select" label="The reads are">
                <option value="single" selected="true">Single reads, long reads or contigs</option>
                <option value="collection">Pairs, in a paired collection</option>
                <option value="paired">Pairs, in two datasets</option>
            </param>
            <when value="single">
                <param name="reads" type="data" format="@FASTA_OR_FASTQ@" label="Reads"/>
            </when>
            <when value="collection">
                <param name="pair" type="data_collection" collection_type="paired" format="@FASTA_OR_FASTQ@" label="Paired reads"/>
            </when>
            <when value="paired">
                <param name="reads" type="data" format="@FASTA_OR_FASTQ@" label="Forward reads"/>
                <param name="mates" type="data" format="@FASTA_OR_FASTQ@" label="Reverse reads" help="In the same order as the forward reads"/>
            </when>
        </conditional>
        <param argument="--db" type="data" format="directory" label="Database" help="Made by 'triptych taxonomy build'"/>
        <section name="thresholds" title="Confidence thresholds" expanded="false">
            <param argument="--min-confidence" type="float" min="0" max="1" value="0.8" label="Least confidence for a genus or a higher rank" help="Below it, the call moves to a higher rank, or the read stays unclassified"/>
            <param argument="--min-species-confidence" type="float" min="0" max="1" value="0.5" label="Least confidence for a species" help="Its genus must be confident too. Raise it if you expect species that the database lacks"/>
        </section>
        <expand macro="extras_input"/>
    </inputs>
    <outputs>
        <expand macro="table_output" panel="taxonomy" columns="taxid,rank,name,confidence,genome,score"/>
        <data name="kraken_report" format="tabular" from_work_dir="results/kraken.report" label="${tool.name} on ${on_string}: Kraken-style report"/>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="layout" value="single"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
            </conditional>
            <param name="db" class="Directory" value="taxonomy-db" ftype="directory"/>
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
        <test expect_num_outputs="4">
            <conditional name="input">
                <param name="layout" value="collection"/>
                <param name="pair">
                    <collection type="paired">
                        <element name="forward" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                        <element name="reverse" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
                    </collection>
                </param>
            </conditional>
            <param name="db" class="Directory" value="taxonomy-db" ftype="directory"/>
            <section name="thresholds">
                <param name="min_confidence" value="0.9"/>
                <param name="min_species_confidence" value="1"/>
            </section>
            <param name="extras" value="report,summary"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="v_cholerae_\d+\tclassified\t662\tgenus\tVibrio\t.*" n="10"/>
                </assert_contents>
            </output>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="50 pairs in forward and reverse"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="classified" value="40"/>
                    <has_json_property_with_value property="min_confidence" value="0.9"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="layout" value="paired"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                <param name="mates" value="transcripts.fasta" ftype="fasta"/>
            </conditional>
            <param name="db" class="Directory" value="taxonomy-db" ftype="directory"/>
            <assert_stderr>
                <has_text text="mates are out of step: pair 1 is 'e_coli_1/1' and 'FBtr0082757'"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each read, pair or contig the lowest taxon that it can be confident of, from species up to
domain. Like NBC-MP, it scores a read against many overlapping profiles of each genome. Its seeds
skip the third positions of codons, so it places more reads of unknown species in their genus.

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
are of all reads, and are not corrected for the size of genomes.

**Limits**

- A read needs 29 known bases in a row.
- A read from a species that the database lacks can look like a strain of a close one that it has.
  Trust the genus more than the species.
    ]]></help>
    <expand macro="citation" doi="@NBC_MP@"/>
</tool>
