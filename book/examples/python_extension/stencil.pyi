import numpy as np
from numpy.typing import NDArray

def laplacian(field: NDArray[np.float64]) -> NDArray[np.float64]: ...
