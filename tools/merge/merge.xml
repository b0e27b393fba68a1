<tool id="triptych_merge" name="triptych merge" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>the results of an input's parts</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3436"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
@TRIPTYCH@ merge
    #for $result in $input.results
        '$result.extra_files_path'
    #end for
    --output results &&
ln 'results/${input.panel}.tsv' table.tsv
@KEEP_FOLDER@
#if 'files' in str($extras).split(',')
    && mkdir files && find results -type f -exec ln {} files ';'
#end if
    ]]></command>
    <inputs>
        <conditional name="input">
            <param name="panel" type="select" label="The results are of">
                <option value="taxonomy" selected="true">triptych taxonomy classify</option>
                <option value="function">triptych function annotate</option>
                <option value="coding">triptych coding predict</option>
            </param>
            <when value="taxonomy">
                <expand macro="result_input" name="results" multiple="true" label="Results of all the parts" maker="taxonomy classify"/>
            </when>
            <when value="function">
                <expand macro="result_input" name="results" multiple="true" label="Results of all the parts" maker="function annotate"/>
            </when>
            <when value="coding">
                <expand macro="result_input" name="results" multiple="true" label="Results of all the parts" maker="coding predict"/>
            </when>
        </conditional>
        <expand macro="extras_input">
            <option value="files">Every file of the result, in a collection</option>
        </expand>
    </inputs>
    <outputs>
        <data name="table" format="tabular" from_work_dir="table.tsv" label="${tool.name} on ${on_string}: table"/>
        <data name="kraken_report" format="tabular" from_work_dir="results/kraken.report" label="${tool.name} on ${on_string}: Kraken-style report">
            <filter>input['panel'] == 'taxonomy'</filter>
        </data>
        <data name="categories" format="tabular" from_work_dir="results/categories.tsv" label="${tool.name} on ${on_string}: totals by category">
            <filter>input['panel'] == 'function'</filter>
        </data>
        <data name="peptides" format="fasta" from_work_dir="results/peptides.faa" label="${tool.name} on ${on_string}: peptides">
            <filter>input['panel'] == 'coding'</filter>
        </data>
        <collection name="files" type="list" label="${tool.name} on ${on_string}: files">
            <filter>extras and 'files' in extras</filter>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(tsv|m8|out|report|txt))$" directory="files" format="tabular"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(fasta|faa))$" directory="files" format="fasta"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(fastq))$" directory="files" format="fastqsanger"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(gff3))$" directory="files" format="gff3"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(svg))$" directory="files" format="svg"/>
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(profile|model|features|ids))$" directory="files" format="txt"/>
        </collection>
        <expand macro="extra_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="results" class="Directory" value="taxonomy-result" ftype="directory"/>
            </conditional>
            <output name="kraken_report" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression=" 20.00\t10\t10\tS\t210\t +Helicobacter pylori"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="3">
            <conditional name="input">
                <param name="panel" value="function"/>
                <param name="results" class="Directory" value="function-result" ftype="directory"/>
            </conditional>
            <param name="extras" value="files"/>
            <output name="categories" ftype="tabular">
                <assert_contents>
                    <has_line_matching expression="J\t.*\t2"/>
                </assert_contents>
            </output>
            <output_collection name="files" type="list" count="10">
                <element name="cogs.tsv" ftype="tabular">
                    <assert_contents>
                        <has_line_matching expression="COG0148\tG\tEnolase\t1"/>
                    </assert_contents>
                </element>
            </output_collection>
        </test>
        <test expect_num_outputs="4">
            <conditional name="input">
                <param name="panel" value="coding"/>
                <param name="results" class="Directory" value="coding-result" ftype="directory"/>
            </conditional>
            <param name="extras" value="report,summary"/>
            <output name="peptides" ftype="fasta">
                <assert_contents>
                    <has_text text="&gt;" n="5"/>
                </assert_contents>
            </output>
            <output name="summary" ftype="json">
                <assert_contents>
                    <has_json_property_with_value property="records" value="10"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins the results of the parts that **triptych split** made, and rebuilds every total and report.
It gives what one job on the whole input would have.

The parts may come in any order, but must all be there. Results of other inputs, such as the lanes
of one sample, are joined in the order given. All must have the same database and options.
    ]]></help>
    <expand macro="all_citations"/>
</tool>
