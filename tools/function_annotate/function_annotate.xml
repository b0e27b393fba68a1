<tool id="triptych_function_annotate" name="triptych function annotate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>proteins, ORFs, contigs or reads with COGs, by Woods or the fast method</description>
    <macros>
        <import>macros.xml</import>
        <xml name="evalue_input">
            <param argument="--evalue" type="float" min="1e-300" value="1e-6" label="Largest e-value to accept"/>
        </xml>
        <xml name="database_input" tokens="for">
            <expand macro="builtin_or_other" label="Database" builtin="Built in: COG 2003, with the names of COG 2024" kind="function" method="@FOR@" other_method="woods" maker="function build"/>
        </xml>
    </macros>
    <expand macro="edam" topic="topic_1775" operation="operation_1777"/>
    <expand macro="requirements">
        <requirement type="package" version="2.1.24">diamond</requirement>
    </expand>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
#if $input.type == 'pairs'
    #set $prefix = str($input.pair.element_identifier) + '_'
    #set $files = [('reads', $input.pair.forward, $prefix), ('mates', $input.pair.reverse, $prefix)]
#else
    #set $files = [('sequences', $input.sequences)]
#end if
#set $wanted = str($extras).split(',')
#for $file in $files
    $link(*$file)
#end for
#if $totals.counts
    $link('counts', $totals.counts)
#end if
@TRIPTYCH@ function annotate
    #for $file in $files
        '$named(*$file)'
    #end for
    #if $input.type == 'proteins'
        $input.are_proteins
    #else
        --input-type ${str($input.type).replace('pairs', 'reads')}
        #if $input.genetic_code != 'default'
            --genetic-code $input.genetic_code
        #end if
    #end if
    #if $input.type == 'reads'
        $input.interleaved
    #end if
    $database('--db', $search.reference)
    --method $search.method
    #if $search.method == 'fast'
        $search.sensitive --evalue $search.evalue
    #elif $search.method == 'woods'
        --aligner $search.aligner --evalue $search.evalue
    #end if
    #if $totals.counts
        --counts '$named('counts', $totals.counts)'
    #end if
    --multi-category $totals.multi_category
    #if 'unannotated' in $wanted
        --write-reads
    #end if
    --output results
    @THREADS@
@KEEP_FOLDER@
#if 'unannotated' in $wanted
    && mkdir missed
    && for file in results/unannotated*; do
        mv "\$file" "missed/\$(basename "\$file" | sed 's/fastq\$/fastqsanger/')" || exit;
    done
#end if
    ]]></command>
    <inputs>
        <conditional name="input">
            <param name="type" type="select" label="The sequences are">
                <option value="proteins" selected="true">Proteins</option>
                <option value="orfs">Genes as nucleotides, from Prodigal or MetaGeneMark</option>
                <option value="contigs">Contigs or genomes of prokaryotes</option>
                <option value="reads">Reads, in one dataset</option>
                <option value="pairs">Paired reads, in a paired collection</option>
            </param>
            <when value="proteins">
                <param name="sequences" type="data" format="@FASTA@" label="Proteins"/>
                <param name="are_proteins" type="boolean" truevalue="--input-type proteins" falsevalue="" checked="false" label="Accept them even if they look like DNA" help="Only for peptides spelt almost wholly with A, C, G, T and N"/>
            </when>
            <when value="orfs">
                <param name="sequences" type="data" format="@FASTA@" label="Genes"/>
                <expand macro="genetic_code_input" default="11: Bacteria and archaea; also fits the standard code"/>
            </when>
            <when value="contigs">
                <param name="sequences" type="data" format="@FASTA@" label="Contigs"/>
                <expand macro="genetic_code_input" default="11 or 4, as fits each contig">
                    <option value="11">11: Bacteria and archaea</option>
                </expand>
            </when>
            <when value="reads">
                <param name="sequences" type="data" format="@FASTA_OR_FASTQ@" label="Reads"/>
                <param argument="--interleaved" type="boolean" truevalue="--interleaved" falsevalue="" checked="false" label="They are interleaved pairs"/>
                <expand macro="genetic_code_input" default="11: Bacteria and archaea; also fits the standard code"/>
            </when>
            <when value="pairs">
                <param name="pair" type="data_collection" collection_type="paired" format="@FASTA_OR_FASTQ@" label="Paired reads"/>
                <expand macro="genetic_code_input" default="11: Bacteria and archaea; also fits the standard code"/>
            </when>
        </conditional>
        <conditional name="search">
            <param argument="--method" type="select" label="Method">
                <option value="fast" selected="true">Fast: the quickest and the most accurate</option>
                <option value="woods">Woods as published: a random forest, then an aligner</option>
                <option value="forest">The forest of Woods alone: a rough category, no COG</option>
            </param>
            <when value="fast">
                <expand macro="database_input" for="fast"/>
                <param argument="--sensitive" type="boolean" truevalue="--sensitive" falsevalue="" checked="false" label="Search harder for distant hits" help="Finds about 4% more, in ten times the time"/>
                <expand macro="evalue_input"/>
            </when>
            <when value="woods">
                <expand macro="database_input" for="woods"/>
                <param argument="--aligner" type="select" label="Aligner">
                    <option value="diamond" selected="true">DIAMOND</option>
                    <option value="rapsearch">RAPSearch2, as in the paper (it needs triptych's container)</option>
                </param>
                <expand macro="evalue_input"/>
            </when>
            <when value="forest">
                <expand macro="database_input" for="woods"/>
            </when>
        </conditional>
        <section name="totals" title="Totals by category, COG and pathway" expanded="false">
            <param argument="--counts" type="data" format="@TABLE@" optional="true" label="Weight them by a table of genes by samples" help="With the column 'id' and one for each sample, or as featureCounts writes it"/>
            <expand macro="multi_category_input"/>
        </section>
        <expand macro="extras_input">
            <option value="categories" selected="true">Totals by category</option>
            <option value="cogs">Totals by COG</option>
            <option value="pathways">Totals by pathway</option>
            <option value="krona">Totals for Krona</option>
            <option value="domains">Every domain</option>
            <option value="hits">Alignments (BLAST tabular)</option>
            <option value="unannotated">Unannotated sequences</option>
        </expand>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="results/function.tsv" label="${tool.name} on ${on_string}: table"/>
        <data name="genes" format="gff3" from_work_dir="results/genes.gff3" label="${tool.name} on ${on_string}: genes">
            <filter>input['type'] == 'contigs'</filter>
        </data>
        <data name="proteins" format="fasta" from_work_dir="results/proteins.faa" label="${tool.name} on ${on_string}: proteins">
            <filter>input['type'] == 'contigs'</filter>
        </data>
        <expand macro="extra_output" name="categories" file="categories.tsv" what="totals by category"/>
        <expand macro="extra_output" name="cogs" file="cogs.tsv" what="totals by COG"/>
        <expand macro="extra_output" name="pathways" file="pathways.tsv" what="totals by pathway"/>
        <expand macro="extra_output" name="krona" file="krona.txt" what="for Krona"/>
        <expand macro="extra_output" name="domains" file="domains.tsv" what="domains"/>
        <expand macro="extra_output" name="hits" file="hits.m8" what="alignments"/>
        <collection name="unannotated" type="list" label="${tool.name} on ${on_string}: unannotated">
            <filter>extras and 'unannotated' in extras</filter>
            <discover_datasets pattern="__name_and_ext__" directory="missed"/>
        </collection>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="sequences" value="proteins.fasta" ftype="fasta"/>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="6"/>
                    <has_line_matching expression="WP_001142358.1\tannotated\tCOG0048\tJ\tRibosomal protein S12\t.*"/>
                    <has_line_matching expression="WP_004766281.1\tannotated\tCOG0468\tL\tRecA/RadA recombinase\t.*"/>
                </assert_contents>
            </output>
            <output name="categories" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="J\t.*\t2"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="9">
            <conditional name="input">
                <param name="sequences" value="proteins.fasta" ftype="fasta"/>
                <param name="are_proteins" value="true"/>
            </conditional>
            <conditional name="search">
                <conditional name="reference">
                    <param name="source" value="history"/>
                    <param name="history" class="Directory" value="function-db" ftype="directory"/>
                </conditional>
                <param name="sensitive" value="true"/>
                <param name="evalue" value="1e-100"/>
            </conditional>
            <section name="totals">
                <param name="counts" value="counts.tsv" ftype="tabular"/>
                <param name="multi_category" value="first"/>
            </section>
            <param name="extras" value="summary,cogs,pathways,krona,domains,hits,unannotated,report"/>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="WP_001142358.1\tno_hit\t.*"/>
                    <has_line_matching expression="WP_004755972.1\tannotated\tCOG0148\tG\tEnolase\t.*"/>
                </assert_contents>
            </output>
            <output name="cogs" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="COG0148\tG\tEnolase\t1\t30\t1"/>
                </assert_contents>
            </output>
            <output name="pathways" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="Glycolysis\t1\t30\t1"/>
                </assert_contents>
            </output>
            <output name="krona" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="3\tno_hit"/>
                </assert_contents>
            </output>
            <output name="domains" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
            <output name="hits" ftype="tabular">
                <assert_contents>
                    <has_n_columns n="12"/>
                </assert_contents>
            </output>
            <output_collection name="unannotated" type="list" count="1">
                <element name="unannotated" ftype="fasta">
                    <assert_contents>
                        <has_text text="&gt;" n="3"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="annotated" value="2"/>
                    <has_json_property_with_value property="sensitive" value="true"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="5">
            <conditional name="input">
                <param name="type" value="contigs"/>
                <param name="sequences" value="e_coli.fasta" ftype="fasta"/>
                <param name="genetic_code" value="4"/>
            </conditional>
            <conditional name="search">
                <param name="method" value="forest"/>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="e_coli_2\tannotated\t\t[A-Z]\t+forest\te_coli\t.*"/>
                </assert_contents>
            </output>
            <output name="genes" ftype="gff3">
                <assert_contents>
                    <has_text text="ID=e_coli_2;partial=00;transl_table=4"/>
                </assert_contents>
            </output>
            <output name="proteins" ftype="fasta">
                <assert_contents>
                    <has_line line="&gt;e_coli_2 partial=00"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="type" value="pairs"/>
                <param name="pair">
                    <collection type="paired">
                        <element name="forward" value="reads_1.fastq.gz" ftype="fastqsanger.gz"/>
                        <element name="reverse" value="reads_2.fastq.gz" ftype="fastqsanger.gz"/>
                    </collection>
                </param>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_n_lines n="51"/>
                    <has_line_matching expression="e_coli_\d+\tannotated\tCOG.*" min="7"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="sequences" value="proteins.fasta" ftype="fasta"/>
            </conditional>
            <conditional name="search">
                <param name="method" value="woods"/>
                <conditional name="reference">
                    <param name="source" value="cached"/>
                    <param name="cached" value="test-woods"/>
                </conditional>
                <param name="aligner" value="diamond"/>
            </conditional>
            <output name="table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="WP_004755972.1\tannotated\tCOG0148\t.*\tcategory\t.*"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="input">
                <param name="sequences" value="transcripts.fasta" ftype="fasta"/>
            </conditional>
            <assert_stderr>
                <has_text text="transcripts.fasta: this looks like DNA or RNA, not protein"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Gives each protein, gene or read the COG (cluster of orthologous genes) of its best hit. Genes are
first found in contigs, with Prodigal; reads are translated in all six frames.

Both methods narrow the search first and align second. In the fast one, short seeds vote for a few
references. In Woods, a random forest names the category to search; on a small reference such as the
built-in one that is slower and less accurate.

**Outputs**

The table has a row for each sequence, or for each gene of a contig, in their order:

==========================  =====================================================================
id                          The sequence's name
status                      ``annotated``, ``no_hit``, or why it could not be searched
cog, categories, name       The COG of the best hit
subject                     The reference protein that was hit
identity                    Percentage of the alignment's columns that are identical
query_coverage              Percentage of your sequence that is aligned
evalue, bitscore            How significant the alignment is
stage                       The step that gave the call
contig, start, end, strand  For contigs: where the gene is
query_start to subject_end  Where the alignment is
completeness                Whether the gene has both its ends
vote_share                  For the forest alone: the share of its trees that agree
==========================  =====================================================================

``no_hit`` means that nothing similar was found. Category ``S`` means a known family of unknown function.

**Limits**

- The built-in database is the curated COG release of 2003, with 66 genomes. COG 2024 covers far more.
- A protein with several domains counts for the COG of the best one. The output of domains has them all.
- Proteins of 10 to 100,000 residues are searched.
- For transcripts of eukaryotes, annotate the peptides from **triptych coding predict**.
    ]]></help>
    <expand macro="citation" doi="@WOODS@"/>
</tool>
