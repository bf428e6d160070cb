"""Run replicates on Dask workers, which need no access to the run folder."""

import uuid
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.metadata import version

from dask.system import CPU_COUNT
from distributed import Client, WorkerPlugin, as_completed, get_worker

from party_loyalty.analysis.placebo.experiment import Experiment, Replicate
from party_loyalty.placebos.local_cluster import local_cluster


@contextmanager
def connect(scheduler: str | None, cores: int | None, jobs: int) -> Iterator[Client]:
    """A client of ``scheduler``, or of new local processes: one a core, and no more than there are jobs."""
    with ExitStack() as stack:
        cluster = scheduler or stack.enter_context(local_cluster(min(cores or CPU_COUNT, jobs)))
        yield stack.enter_context(Client(cluster, set_as_default=False))


def run_replicates(
    client: Client, experiment: Experiment, numbers: Sequence[int]
) -> Generator[tuple[int, Replicate | str]]:
    """Yield each replicate as it ends, or the cause of its failure. Dask reruns those of a lost worker."""
    name = f"placebo-{uuid.uuid4().hex}"
    client.register_plugin(_ExperimentPlugin(experiment, version("party-loyalty")), name=name)
    try:
        keys = {f"{name}-{number}": number for number in numbers}
        for future in as_completed(client.map(_fit, numbers, key=list(keys), name=name), loop=client.loop):
            if future.cancelled():
                raise ConnectionError("lost the Dask scheduler; run the same command again to go on")
            error = future.exception()
            yield keys[future.key], f"{type(error).__name__}: {error}" if error else future.result()
            future.release()
    finally:
        if client.status == "running":
            client.unregister_worker_plugin(name)


@dataclass
class _ExperimentPlugin(WorkerPlugin):
    """The scheduler gives a plugin once to each worker, including those that join later."""

    experiment: Experiment
    version: str


def _fit(number: int, name: str) -> Replicate:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, _ExperimentPlugin)
    if (installed := version("party-loyalty")) != plugin.version:
        raise RuntimeError(f"the worker has party-loyalty {installed}, and the client {plugin.version}")
    return plugin.experiment.fit(number)
