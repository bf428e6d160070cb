from . import analysis as analysis
from . import data_prep as data_prep
from . import models as models
from .analysis.unconverged import ConvergenceWarning as ConvergenceWarning
from .data_prep import DataError as DataError
from .data_prep import Filters as Filters
from .data_prep import load_group as load_group
from .data_prep import load_votes as load_votes
from .data_prep import load_voteview as load_voteview
from .data_prep.record import derive_positions as derive_positions
from .demonstration import demo as demo
from .exporting import export as export
from .fitting import fit as fit
from .models import Prior as Prior
from .models import simulate as simulate
from .placebos.batch import placebo as placebo
from .placebos.saved import read_placebos as read_placebos
from .published import published_scores as published_scores
from .replication import replicate as replicate
from .replication import replicate_alternatives as replicate_alternatives
from .reporting import write_published_report as write_published_report
from .reporting import write_report as write_report
from .run import Run as Run
from .run import open_run as open_run

__version__: str
