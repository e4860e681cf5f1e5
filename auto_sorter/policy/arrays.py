"""Names for the kinds of array that the policy passes around."""

from typing import Any

import numpy as np

type Array = np.ndarray[Any, np.dtype[Any]]
type Floats = Array
type Ints = Array
