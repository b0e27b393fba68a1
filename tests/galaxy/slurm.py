"""A cluster of one node on the loopback interface, from Debian's packages. Needs root."""

import contextlib
import socket
import subprocess
import tempfile
from pathlib import Path

from processes import free_port, process, wait_for

SETTINGS = """ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
JobCompType=jobcomp/filetxt
JobCompLoc={work}/slurm-jobs.txt
NodeName={host} NodeAddr=127.0.0.1 CPUs=4 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
"""


@contextlib.contextmanager
def running_slurm(work):
    """`SLURM_CONF` must name `work/slurm.conf`. Finished jobs are listed in `slurm-jobs.txt`."""
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        folder, host = Path(name), socket.gethostname().partition(".")[0]
        folder.chmod(0o755)
        text = SETTINGS.format(
            host=host, ports=(free_port(), free_port()), folder=folder, work=work
        )
        (work / "slurm.conf").write_text(text)
        subprocess.run(["mungekey", "-c", "-k", folder / "munge.key"], check=True)
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        munged = ["munged", "--foreground", f"--socket={folder}/munge.socket", *files]
        child = stack.enter_context(process(munged, work / "munged.log"))
        wait_for((folder / "munge.socket").exists, child, work / "munged.log")
        for daemon in ("slurmctld", "slurmd"):
            child = stack.enter_context(process([daemon, "-D"], work / f"{daemon}.log"))
        wait_for(
            lambda: subprocess.getoutput("sinfo -h -o %t") == "idle", child, work / "slurmd.log"
        )
        yield
