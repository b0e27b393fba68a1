<tool id="data_manager_triptych_function" name="triptych function database" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT" tool_type="manage_data">
    <description>from COG 2024, eggNOG 5 or a history</description>
    <macros>
        <import>macros.xml</import>
        <xml name="fetch_inputs">
            <param argument="--method" type="select" label="For the method">
                <option value="fast" selected="true">Fast</option>
                <option value="woods">Woods too: train its random forest, which takes hours</option>
            </param>
            <expand macro="server_input"/>
        </xml>
    </macros>
    <expand macro="edam" topic="topic_1775" operation="operation_0227"/>
    <expand macro="requirements"/>
    <command detect_errors="exit_code" use_shared_home="true"><![CDATA[
#if $origin.source == 'history'
    @REGISTER@ --kind function --copy '$origin.folder.extra_files_path' > '$entry'
#else
    @TRIPTYCH@ db fetch $origin.source
        #if $origin.source == 'eggnog'
            --level $origin.level
        #end if
        --method $origin.method
        #if $origin.server
            --server '$origin.server'
        #end if
        #if $name
            --name='$name'
        #end if
        --downloads downloads --output '$entry.extra_files_path' @THREADS@ &&
    @REGISTER@ --kind function > '$entry'
#end if
    ]]></command>
    <inputs>
        <conditional name="origin">
            <param name="source" type="select" label="Proteins from">
                <option value="cog" selected="true">NCBI's COG 2024</option>
                <option value="eggnog">eggNOG 5</option>
                <option value="history">A database in your history</option>
            </param>
            <when value="cog">
                <expand macro="fetch_inputs"/>
            </when>
            <when value="eggnog">
                <param argument="--level" type="select" label="The orthologous groups of">
                    <option value="bacteria" selected="true">Bacteria</option>
                    <option value="archaea">Archaea</option>
                    <option value="fungi">Fungi</option>
                    <option value="eukaryotes">Eukaryotes</option>
                </param>
                <expand macro="fetch_inputs"/>
            </when>
            <when value="history">
                <param name="folder" type="data" format="directory" label="Dataset" help="Made by 'triptych function build', or uploaded"/>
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
                <param name="folder" class="Directory" value="function-db" ftype="directory"/>
            </conditional>
            <output name="entry" ftype="data_manager_json">
                <assert_contents>
                    <has_text text="triptych_function"/>
                    <has_json_property_with_text property="method" text="woods"/>
                    <has_json_property_with_text property="name" text="function-db"/>
                    <has_json_property_with_text property="format_version" text="1"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Downloads labelled proteins and indexes them, or takes a finished database from your history, and
offers it to every user of **triptych function annotate**.

COG 2024 needs about 12 GB of memory, to build and to use, and as much disk.
    ]]></help>
    <expand macro="citation" doi="@WOODS@"/>
</tool>
