from .fit import Fit as Fit
