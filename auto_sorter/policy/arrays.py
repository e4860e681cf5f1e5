"""Names for the kinds of array that the policy passes around."""

from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = "np.ndarray[Any, np.dtype[Any]]"
Floats: TypeAlias = Array
Ints: TypeAlias = Array
