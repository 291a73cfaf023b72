"""Train many small neural networks on a table at once.

`Classifier` and `Regressor` are scikit-learn estimators, and `sweep` finds which learning rate and batch size suit a
table. Each runs the `gradsweep` command, which this package carries.
"""

import importlib.metadata

from ._command import GradsweepWarning, find_command
from ._estimators import Classifier, Regressor
from ._sweep import SweepResult, sweep

__all__ = ["Classifier", "GradsweepWarning", "Regressor", "SweepResult", "find_command", "sweep"]
__version__ = importlib.metadata.version("gradsweep")
