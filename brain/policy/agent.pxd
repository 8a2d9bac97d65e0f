cimport cython

from ..support.random_stream cimport RandomStream
from .core cimport Core
from .rates cimport Rate

cdef class Agent:
    cdef readonly Core core
    cdef public RandomStream stream
    cdef readonly Rate epsilon
    cdef readonly double skill
    cdef public double td_error
    cdef public int why, column
    cdef public bint learns, practises, careful, first_tie

    cpdef void look(self, state) except *
    cpdef void look_next(self, batch) except *
    cpdef bint is_unchanged(self) except -1
    cpdef decide(self, double reward, double discount, bytes legal, forced, suggestion)
    cpdef void finish(self, double reward, double discount, bytes legal) except *
    cpdef practise(self, double seconds)
