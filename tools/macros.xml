<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">25.1</token>
    <token name="@TRIPTYCH@">python '$__tool_directory__/scripts/run_triptych.py'</token>
    <token name="@THREADS@">--threads "\${GALAXY_SLOTS:-1}"</token>
    <token name="@FASTA@">fasta,fasta.gz,fasta.bz2</token>
    <token name="@FASTA_OR_FASTQ@">fasta,fasta.gz,fasta.bz2,fastqsanger,fastqsanger.gz,fastqsanger.bz2</token>
    <token name="@TABLE@">tabular,tsv,csv,txt</token>
    <!-- Inputs are linked under their names, made plain, so that messages and reports can cite them. -->
    <token name="@DEFINE_LINKS@"><![CDATA[
#import re
#def named($folder, $dataset)
#echo $folder + '/' + (re.sub(r'[^A-Za-z0-9_.-]', '_', str($dataset.element_identifier)).lstrip('.')[:100] or 'input')
#end def
#def link($folder, $dataset)
mkdir '$folder' && ln -s '$dataset' '$named($folder, $dataset)' &&
#end def
    ]]></token>

    <xml name="requirements">
        <requirements>
            <requirement type="package" version="3.11">python</requirement>
            <requirement type="package" version="1.88">biopython</requirement>
            <requirement type="package" version="8.5.0">click</requirement>
            <requirement type="package" version="3.1.6">jinja2</requirement>
            <requirement type="package" version="0.68.0">numba</requirement>
            <requirement type="package" version="2.4.6">numpy</requirement>
            <requirement type="package" version="4.13.0">platformdirs</requirement>
            <requirement type="package" version="1.9.0">pooch</requirement>
            <requirement type="package" version="3.7.1">pyrodigal</requirement>
            <requirement type="package" version="15.0.0">rich</requirement>
            <requirement type="package" version="1.9.1">scikit-learn</requirement>
            <requirement type="package" version="1.17.1">scipy</requirement>
            <requirement type="package" version="2.1.0">xopen</requirement>
            <requirement type="package" version="1.0.0">python-zlib-ng</requirement>
            <yield/>
        </requirements>
        <required_files>
            <include path="scripts/" type="prefix"/>
        </required_files>
        <version_command><![CDATA[@TRIPTYCH@ --version]]></version_command>
    </xml>
    <xml name="edam" tokens="topic,operation">
        <edam_topics>
            <edam_topic>@TOPIC@</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>

    <xml name="name_input" tokens="default">
        <param argument="--name" type="text" value="@DEFAULT@" optional="false" label="Name" help="Reports cite it by this name">
            <sanitizer invalid_char="_">
                <valid initial="string.ascii_letters,string.digits">
                    <add value=" "/>
                    <add value="-"/>
                    <add value="."/>
                    <add value=","/>
                    <add value="("/>
                    <add value=")"/>
                </valid>
            </sanitizer>
            <validator type="empty_field"/>
        </param>
    </xml>
    <xml name="builtin_or_history" tokens="label,builtin,argument,maker">
        <conditional name="reference">
            <param name="source" type="select" label="@LABEL@">
                <option value="builtin" selected="true">@BUILTIN@</option>
                <option value="history">From your history</option>
            </param>
            <when value="builtin"/>
            <when value="history">
                <param argument="@ARGUMENT@" type="data" format="directory" label="Dataset" help="Made by '@MAKER@'"/>
            </when>
        </conditional>
    </xml>
    <xml name="genetic_code_input" tokens="default">
        <param argument="--genetic-code" type="select" label="Genetic code">
            <option value="default" selected="true">@DEFAULT@</option>
            <yield/>
            <option value="4">4: Mycoplasma, Spiroplasma; mitochondria of moulds and protozoa</option>
            <option value="6">6: Ciliates such as Tetrahymena and Paramecium</option>
            <option value="2">2: Mitochondria of vertebrates</option>
            <option value="3">3: Mitochondria of yeasts</option>
            <option value="5">5: Mitochondria of invertebrates</option>
            <option value="9">9: Mitochondria of echinoderms and flatworms</option>
            <option value="10">10: Euplotid ciliates</option>
            <option value="12">12: Candida and its relatives</option>
            <option value="13">13: Mitochondria of ascidians</option>
            <option value="15">15: Blepharisma, some phages</option>
            <option value="25">25: Gracilibacteria and SR1</option>
            <option value="26">26: Pachysolen</option>
            <option value="29">29: Mesodinium</option>
            <option value="30">30: Peritrich ciliates</option>
        </param>
    </xml>
    <xml name="taxdump_inputs">
        <param name="nodes" type="data" format="@TABLE@" label="nodes.dmp from NCBI's taxdump"/>
        <param name="names" type="data" format="@TABLE@" label="names.dmp"/>
        <param name="merged" type="data" format="@TABLE@" optional="true" label="merged.dmp" help="Needed only for taxids that NCBI has since merged"/>
    </xml>
    <xml name="extras_input">
        <param name="extras" type="select" multiple="true" optional="true" display="checkboxes" label="Further outputs">
            <yield/>
            <option value="report">Report (HTML)</option>
            <option value="summary">Counts, options and versions (JSON)</option>
        </param>
    </xml>

    <xml name="table_output" tokens="panel,columns">
        <data name="table" format="tabular" from_work_dir="results/@PANEL@.tsv" label="${tool.name} on ${on_string}: table">
            <actions>
                <action name="column_names" type="metadata" default="id,status,@COLUMNS@"/>
            </actions>
        </data>
    </xml>
    <xml name="extra_outputs">
        <data name="report" format="html" from_work_dir="results/report.html" label="${tool.name} on ${on_string}: report">
            <filter>extras and 'report' in extras</filter>
        </data>
        <data name="summary" format="json" from_work_dir="results/summary.json" label="${tool.name} on ${on_string}: summary">
            <filter>extras and 'summary' in extras</filter>
        </data>
    </xml>
    <xml name="extra_output" tokens="name,file,what" token_format="tabular">
        <data name="@NAME@" format="@FORMAT@" from_work_dir="results/@FILE@" label="${tool.name} on ${on_string}: @WHAT@">
            <filter>extras and '@NAME@' in extras</filter>
            <yield/>
        </data>
    </xml>
    <xml name="result_folder_output">
        <data name="result_folder" format="directory" label="${tool.name} on ${on_string}: for evaluation">
            <filter>extras and 'folder' in extras</filter>
        </data>
    </xml>
    <xml name="folder_outputs" tokens="name,what">
        <data name="@NAME@" format="directory" label="${tool.name} on ${on_string}: @WHAT@"/>
        <data name="manifest" format="json" from_work_dir="manifest.json" label="${tool.name} on ${on_string}: what went in"/>
    </xml>

    <xml name="citation" tokens="doi">
        <citations>
            <citation type="doi">@DOI@</citation>
        </citations>
    </xml>
    <token name="@NBC_MP@">10.7717/peerj.559</token>
    <token name="@WOODS@">10.1016/j.ygeno.2015.04.001</token>
    <token name="@PORTRAIT@">10.1186/1471-2105-10-239</token>
</macros>
