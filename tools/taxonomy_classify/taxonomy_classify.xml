<tool id="triptych_taxonomy_classify" name="triptych taxonomy classify" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads to taxa, by NBC-MP or the fast method</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3174" operation="operation_3460"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINE_LINKS@
#if $input.layout == 'collection'
    #set $files = [('reads', $input.pair.forward), ('mates', $input.pair.reverse)]
    #set $sample = $input.pair.element_identifier
#elif $input.layout == 'paired'
    #set $files = [('reads', $input.reads), ('mates', $input.mates)]
    #set $sample = $input.reads.element_identifier
#else
    #set $files = [('reads', $input.reads)]
    #set $sample = $input.reads.element_identifier
#end if
#set $wanted = str($extras).split(',')
#set $sample = re.sub(r'[^A-Za-z0-9_.]', '_', str($sample))
#for $folder, $dataset in $files
    $link($folder, $dataset)
#end for
@TRIPTYCH@ taxonomy classify
    #for $folder, $dataset in $files
        '$named($folder, $dataset)'
    #end for
    --db '$db.extra_files_path'
    #if str($thresholds.min_confidence)
        --min-confidence $thresholds.min_confidence
    #end if
    #if str($thresholds.min_species_confidence)
        --min-species-confidence $thresholds.min_species_confidence
    #end if
    --sample '$sample'
    #if 'reads' in $wanted
        --write-reads
    #end if
    --output results
    @THREADS@
#if 'reads' in $wanted
    && mkdir sorted
    && for file in results/*classified*; do
        mv "\$file" "sorted/\$(basename "\$file" | sed 's/fastq\$/fastqsanger/')" || exit;
    done
#end if
#if 'folder' in $wanted
    && mkdir -p '$result_folder.extra_files_path'
    && cp results/taxonomy.tsv results/taxa.tsv results/confidences.bin results/summary.json '$result_folder.extra_files_path'
#end if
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
        <section name="thresholds" title="Confidence thresholds, for a database of the fast method" expanded="false">
            <param argument="--min-confidence" type="float" min="0" max="1" optional="true" label="Least confidence for a genus or a higher rank" help="0.9 if left empty. Below it, the call moves to a higher rank, or the read stays unclassified"/>
            <param argument="--min-species-confidence" type="float" min="0" max="1" optional="true" label="Least confidence for a species" help="0.5 if left empty. Raise it if you expect species that the database lacks"/>
        </section>
        <expand macro="extras_input">
            <option value="abundance">Abundance table: read counts, and shares corrected for genome length</option>
            <option value="krona">Text for Krona</option>
            <option value="cami">CAMI profile</option>
            <option value="kraken">Kraken-style line for each read</option>
            <option value="reads">The classified and the unclassified reads</option>
            <option value="folder">What 'triptych taxonomy evaluate' needs</option>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table_output" panel="taxonomy" columns="taxid,rank,name,confidence,genome,score"/>
        <data name="kraken_report" format="tabular" from_work_dir="results/kraken.report" label="${tool.name} on ${on_string}: Kraken-style report"/>
        <data name="abundance" format="tabular" from_work_dir="results/abundance.tsv" label="${tool.name} on ${on_string}: abundance">
            <filter>extras and 'abundance' in extras</filter>
        </data>
        <data name="krona" format="tabular" from_work_dir="results/krona.txt" label="${tool.name} on ${on_string}: Krona text">
            <filter>extras and 'krona' in extras</filter>
        </data>
        <data name="cami" format="txt" from_work_dir="results/cami.profile" label="${tool.name} on ${on_string}: CAMI profile">
            <filter>extras and 'cami' in extras</filter>
        </data>
        <data name="kraken" format="tabular" from_work_dir="results/kraken.out" label="${tool.name} on ${on_string}: Kraken-style lines">
            <filter>extras and 'kraken' in extras</filter>
        </data>
        <collection name="sorted_reads" type="list" label="${tool.name} on ${on_string}: reads">
            <discover_datasets pattern="__name_and_ext__" directory="sorted"/>
            <filter>extras and 'reads' in extras</filter>
        </collection>
        <data name="result_folder" format="directory" label="${tool.name} on ${on_string}: for evaluation">
            <filter>extras and 'folder' in extras</filter>
        </data>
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
        <test expect_num_outputs="10">
            <conditional name="input">
                <param name="layout" value="collection"/>
                <param name="pair">
                    <collection type="paired" name="gut'; touch x; '">
                        <element name="forward" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                        <element name="reverse" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
                    </collection>
                </param>
            </conditional>
            <param name="db" class="Directory" value="taxonomy-db" ftype="directory"/>
            <section name="thresholds">
                <param name="min_confidence" value="0.95"/>
                <param name="min_species_confidence" value="1"/>
            </section>
            <param name="extras" value="abundance,krona,cami,kraken,reads,folder,report,summary"/>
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
            <output name="result_folder" ftype="directory">
                <extra_files type="file" name="taxa.tsv" value="taxonomy-result/taxa.tsv"/>
            </output>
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
                    <has_json_property_with_value property="min_confidence" value="0.95"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="2">
            <conditional name="input">
                <param name="layout" value="paired"/>
                <param name="reads" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                <param name="mates" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
            </conditional>
            <param name="db" class="Directory" value="taxonomy-nbc-db" ftype="directory"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="h_pylori_\d+\tclassified\t210\tspecies\tHelicobacter pylori\t\th_pylori\t-\d+\.\d+" n="10"/>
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

The method is the database's. With NBC-MP or NBC as published there is no confidence and no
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
