"""See and measure why models fail to generalise.

>>> import biasvariance
>>> biasvariance.run("polynomial", degree=5).numbers["variance"]  # doctest: +SKIP
"""

from biasvariance.errors import InputError
from biasvariance.labs import run

__all__ = ["InputError", "run"]
