from .fit import Fit as Fit
from .identification import check_identification as check_identification
