<tool id="data_manager_triptych_taxonomy" name="triptych taxonomy database" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT" tool_type="manage_data">
    <description>from RefSeq, MGnify or a history</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_0637" operation="operation_0227"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
#if $origin.source == 'history'
    @REGISTER@ --kind taxonomy --copy '$origin.folder.extra_files_path' > '$entry'
#else
    @TRIPTYCH@ db fetch $origin.source
        #if $origin.source == 'refseq'
            #for $group in str($origin.groups).split(',')
                --group $group
            #end for
            --one-per $origin.one_per $origin.human
        #else
            --catalogue '$origin.catalogue' --release '$origin.release'
        #end if
        @MEMORY@
        --method $origin.method
        #if $origin.server
            --server '$origin.server'
        #end if
        #if $name
            --name='$name'
        #end if
        --downloads downloads --output '$entry.extra_files_path' @THREADS@ &&
    @REGISTER@ --kind taxonomy > '$entry'
#end if
    ]]></command>
    <inputs>
        <conditional name="origin">
            <param name="source" type="select" label="Genomes from">
                <option value="refseq" selected="true">NCBI RefSeq</option>
                <option value="mgnify">A catalogue of MGnify, such as the human gut's</option>
                <option value="history">A database in your history</option>
            </param>
            <when value="refseq">
                <param name="groups" argument="--group" type="select" multiple="true" optional="false" label="Groups">
                    <option value="bacteria" selected="true">Bacteria</option>
                    <option value="archaea" selected="true">Archaea</option>
                    <option value="viral">Viruses</option>
                    <option value="fungi">Fungi</option>
                    <option value="protozoa">Protozoa</option>
                </param>
                <param argument="--one-per" type="select" label="One genome for each" help="The species of bacteria number tens of thousands, and take hundreds of gigabytes">
                    <option value="species" selected="true">Species</option>
                    <option value="genus">Genus: a much smaller database</option>
                </param>
                <param argument="--human" type="boolean" truevalue="--human" falsevalue="" label="Add the human genome" help="So that a host's reads are named"/>
                <expand macro="taxonomy_method_input"/>
                <expand macro="server_input"/>
            </when>
            <when value="mgnify">
                <param argument="--catalogue" type="text" value="human-gut" optional="false" label="Catalogue" help="Its folder on MGnify's server">
                    <validator type="regex">^[\w.-]*$</validator>
                </param>
                <param argument="--release" type="text" value="v2.0.2" optional="false" label="Release" help="Such as v1.0">
                    <validator type="regex">^[\w.-]*$</validator>
                </param>
                <expand macro="taxonomy_method_input"/>
                <expand macro="server_input"/>
            </when>
            <when value="history">
                <param name="folder" type="data" format="directory" label="Dataset" help="Made by 'triptych taxonomy build', or uploaded"/>
            </when>
        </conditional>
        <expand macro="name_input" default="" optional="true" help="What users will see in the list. If left empty, its own"/>
    </inputs>
    <outputs>
        <expand macro="entry_output"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <conditional name="origin">
                <param name="source" value="history"/>
                <param name="folder" class="Directory" value="taxonomy-db" ftype="directory"/>
            </conditional>
            <param name="name" value="Four pieces"/>
            <output name="entry" ftype="data_manager_json">
                <assert_contents>
                    <has_text text="triptych_taxonomy"/>
                    <has_json_property_with_text property="method" text="fast"/>
                    <has_json_property_with_text property="name" text="Four pieces"/>
                    <has_json_property_with_text property="format_version" text="1"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="1">
            <conditional name="origin">
                <param name="source" value="history"/>
                <param name="folder" class="Directory" value="coding-model" ftype="directory"/>
            </conditional>
            <assert_stderr>
                <has_text text="a coding database, not a taxonomy one"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Downloads genomes and indexes them, or takes a finished database from your history, and offers it to
every user of **triptych taxonomy classify**.

The fast method takes about 2.5 bytes for each base. A database that is larger than the job's memory
is built in shards.
    ]]></help>
    <expand macro="citation" doi="@NBC_MP@"/>
</tool>
