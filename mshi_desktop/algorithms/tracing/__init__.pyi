from .rings import Rings as Rings
from .rings import joined as joined
from .rings import trace_rings as trace_rings
from .rings import trace_slit_rings as trace_slit_rings
from .runs import run_lengths as run_lengths
