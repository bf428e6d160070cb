from .predictor import predictor_blocks as predictor_blocks
from .priors import Prior as Prior
from .sampling import sample_posterior as sample_posterior
from .simulation import Chamber as Chamber
from .simulation import simulate as simulate
from .simulation import simulate_votes as simulate_votes
