<tool id="triptych_compare" name="triptych compare" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>taxa, functions and coding calls across samples</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3174" operation="operation_2424"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@DEFINITIONS@
#if $groups
    $link('groups', $groups)
#end if
#set $results = [result for own in ($taxonomy, $function, $joined, $coding) for result in own if result]
#if not $results
    echo 'Choose the results of at least one tool.' >&2 && exit 1;
#end if
@TRIPTYCH@ compare
    #for $result in $results
        '$sample_of($result)=$result.extra_files_path'
    #end for
    --rank $rank
    --multi-category $multi_category
    #if $groups
        --groups '$named('groups', $groups)'
    #end if
    --output results &&
cp results/overview.tsv overview.tsv
#for $name in ['taxa'] * any($taxonomy) + ['cogs', 'categories'] * any($function) + ['coding'] * any($coding)
    && cp results/${name}.counts.tsv ${name}.tsv
#end for
    ]]></command>
    <inputs>
        <expand macro="result_input" name="taxonomy" multiple="true" optional="true" label="Taxa of each sample" maker="taxonomy classify"/>
        <expand macro="result_input" name="function" multiple="true" optional="true" label="Functions of each sample" maker="function annotate"/>
        <expand macro="result_input" name="joined" multiple="true" optional="true" label="Function by taxon of each sample" maker="join"/>
        <expand macro="result_input" name="coding" multiple="true" optional="true" label="Coding calls of each sample" maker="coding predict"/>
        <param argument="--groups" type="data" format="@TABLE@" optional="true" label="Table of groups" help="With the columns 'sample' and 'group'. It colours the ordination"/>
        <expand macro="rank_input"/>
        <expand macro="multi_category_input"/>
        <expand macro="extras_input" report="Report">
            <option value="tables" selected="true">Fractions, Bray-Curtis distances and function by taxon</option>
            <option value="biom">BIOM files</option>
            <option value="multiqc">Custom content for MultiQC</option>
            <option value="plots">The plots (SVG)</option>
        </expand>
    </inputs>
    <outputs>
        <data name="overview" format="tabular" from_work_dir="overview.tsv" label="${tool.name} on ${on_string}: overview and diversity"/>
        <data name="taxa_table" format="tabular" from_work_dir="taxa.tsv" label="${tool.name} on ${on_string}: taxa by sample">
            <filter>taxonomy</filter>
        </data>
        <data name="cogs_table" format="tabular" from_work_dir="cogs.tsv" label="${tool.name} on ${on_string}: COGs by sample">
            <filter>function</filter>
        </data>
        <data name="categories_table" format="tabular" from_work_dir="categories.tsv" label="${tool.name} on ${on_string}: categories by sample">
            <filter>function</filter>
        </data>
        <data name="coding_table" format="tabular" from_work_dir="coding.tsv" label="${tool.name} on ${on_string}: coding calls by sample">
            <filter>coding</filter>
        </data>
        <collection name="tables" type="list" label="${tool.name} on ${on_string}: further tables">
            <filter>extras and 'tables' in extras</filter>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(fractions|bray_curtis))\.tsv$" directory="results" format="tabular"/>
        </collection>
        <collection name="biom" type="list" label="${tool.name} on ${on_string}: BIOM">
            <filter>extras and 'biom' in extras</filter>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.biom$" directory="results" format="biom1"/>
        </collection>
        <collection name="multiqc" type="list" label="${tool.name} on ${on_string}: for MultiQC">
            <filter>extras and 'multiqc' in extras</filter>
            <discover_datasets pattern="(?P&lt;designation&gt;.+_mqc)\.json$" directory="results" format="json"/>
        </collection>
        <collection name="plots" type="list" label="${tool.name} on ${on_string}: plots">
            <filter>extras and 'plots' in extras</filter>
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.svg$" directory="results" format="svg"/>
        </collection>
        <expand macro="extra_outputs" report="report"/>
    </outputs>
    <tests>
        <test expect_num_outputs="11">
            <param name="taxonomy" class="Directory" value="taxonomy-result" ftype="directory"/>
            <param name="function" class="Directory" value="function-result" ftype="directory"/>
            <param name="coding" class="Directory" value="coding-result" ftype="directory"/>
            <param name="rank" value="phylum"/>
            <param name="extras" value="tables,biom,multiqc,plots,report,summary"/>
            <output name="taxa_table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="1224\tPseudomonadota\td__Bacteria;p__Pseudomonadota\t20"/>
                </assert_contents>
            </output>
            <output name="cogs_table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="COG0148\tG\tEnolase\t1"/>
                </assert_contents>
            </output>
            <output name="coding_table" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="noncoding\t5"/>
                </assert_contents>
            </output>
            <output_collection name="biom" type="list" count="3">
                <element name="taxa" ftype="biom1">
                    <assert_contents>
                        <has_text text="Taxon table"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="report" ftype="html">
                <assert_contents>
                    <has_text text="Of 50 reads, 40 (80.0%) were classified"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <param name="rank" value="genus"/>
            <assert_stderr>
                <has_text text="Choose the results of at least one tool"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Puts samples side by side: tables of taxa, COGs, categories and coding calls by sample, their
diversity, and a report with an ordination.

Give it **collections** of the outputs *report and result*: each sample is named after its element. Such collections
come of running a tool on a collection of samples. Results from different databases are refused.

**Outputs**

The tables hold counts, with zeros filled in. What got no call is in their last rows, and
``higher_rank`` is what was placed only above the chosen rank. A result that was weighted by a table
of counts gives weighted sums; the overview says which were.

Shannon's index and the Bray-Curtis distances come from the shares of what was assigned.

If the report shows as source code, download it, or ask your admin to allow this tool's HTML.
    ]]></help>
    <expand macro="all_citations"/>
</tool>
