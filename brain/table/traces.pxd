cimport cython
from libc.stdint cimport int64_t

from ..policy.rates cimport Rate
from .store cimport Store

cdef double _FAINTEST
cdef Py_ssize_t _LONGEST

@cython.final
cdef class Traces:
    cdef double decay
    cdef Py_ssize_t length
    cdef int64_t[::1] cells
    cdef double[::1] strength

    @cython.locals(fade=double, kept=Py_ssize_t, at=Py_ssize_t, earlier=Py_ssize_t, strength=double)
    cdef int spread(self, Store table, Py_ssize_t cell, double td_error, double discount, Rate alpha) except -1
