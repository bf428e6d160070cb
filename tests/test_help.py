"""Every public name's ``help()`` has its parameters, and an example that works."""

import copy
import doctest
import inspect
import re
from importlib.metadata import version

import pytest

import party_loyalty
from party_loyalty.folders.formats import data_digest

PACKAGES = [party_loyalty, party_loyalty.analysis, party_loyalty.models, party_loyalty.data_prep]
NAMED = [getattr(package, name) for package in PACKAGES for name in package.__all__]
METHODS = [party_loyalty.Run.summary, party_loyalty.Run.save, party_loyalty.Run.loo]
PUBLIC = list(dict.fromkeys(thing for thing in NAMED + METHODS if callable(thing)))
NOT_RUN = {"derive_positions", "replicate", "replicate_alternatives"}  # they download, and take many minutes
each_name = pytest.mark.parametrize("thing", PUBLIC, ids=lambda thing: thing.__qualname__)


@pytest.fixture(scope="module", autouse=True)
def shared_fits():
    """Most examples start with the same fit or batch, which is made once."""

    def once(function, key):
        made = {}

        def remembered(first, *args, **options):
            call = key(first), repr((args, options))
            if call not in made:
                made[call] = function(first, *args, **options)
            return copy.copy(made[call])

        return remembered

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(party_loyalty, "fit", once(party_loyalty.fit, data_digest))
        patch.setattr(party_loyalty, "placebo", once(party_loyalty.placebo, lambda run: id(run.posterior)))
        yield


@each_name
def test_every_parameter_is_described(thing):
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    parameters = set() if is_error else set(inspect.signature(thing).parameters) - {"self"}
    entries = re.findall(r"^([\w, ]+) : .+\n    \S", inspect.cleandoc(thing.__doc__), re.MULTILINE)
    assert parameters <= {name for entry in entries for name in entry.split(", ")}


@each_name
def test_the_example(thing, tmp_path, monkeypatch, request):
    text = inspect.cleandoc(thing.__doc__)
    assert "Examples\n--------\n>>> " in text and ("+SKIP" in text) == (thing.__name__ in NOT_RUN)
    if 'data_dir="voteview"' in text:
        (tmp_path / "voteview").symlink_to(request.getfixturevalue("shared") / "voteview")
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(text, {}, thing.__qualname__, None, 0)
    assert doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(example).failed == 0


def test_the_version():
    assert party_loyalty.__version__ == version("party-loyalty")
