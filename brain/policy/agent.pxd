cimport cython

from ..spaces.actions cimport Terms
from ..support.random_stream cimport RandomStream
from .core cimport Core
from .rates cimport Rate

cdef class Batch:
    pass

cdef class Agent:
    cdef readonly Core core
    cdef public RandomStream stream
    cdef public Rate epsilon
    cdef public double skill
    cdef public double td_error
    cdef public int why, column
    cdef public bint learns, practises, careful, first_tie, following

    cpdef int look(self, state, Terms terms) except -1
    cdef int look_at(self, Batch batch, Py_ssize_t index) except -1
    cdef bint is_unchanged(self) except -1
    cdef decide(self, double reward, double intervals, Terms terms)
    cdef int finish(self, double reward, double intervals, Terms terms) except -1
    cdef int practise(self, double seconds) except -1
