cimport cython
from libc.stdint cimport int64_t, uint8_t

from ..policy.core cimport Core
from ..policy.values cimport Values
from ..support.checks cimport finite
from .evidence cimport Evidence
from .index cimport StateIndex
from .recent cimport Recent

@cython.final
cdef class Store(Values):
    cdef readonly Py_ssize_t width
    cdef readonly Core core
    cdef readonly StateIndex index
    cdef readonly Recent recent
    cdef readonly tuple members
    cdef readonly dict late, evidence
    cdef readonly bint has_parts
    cdef readonly double initial
    cdef int64_t[::1] visits
    cdef uint8_t[::1] known
    cdef readonly object combinations
    cdef list memory
    cdef public object model
    cdef public double noise, earned, faded
    cdef public int64_t noise_count

    cpdef Py_ssize_t find(self, state) except -1
    cpdef Py_ssize_t meet(self, state) except -1
    @cython.locals(row=Py_ssize_t)
    cpdef Py_ssize_t place(self, key) except -1
    cpdef bytes mask(self, bytes legal)
    @cython.locals(row=Py_ssize_t, action=Py_ssize_t, checked=list)
    cpdef assign(self, state, values)
    @cython.locals(start=Py_ssize_t, tried=Py_ssize_t, untried=Py_ssize_t, action=Py_ssize_t, mask=bytearray)
    cdef bytes among_known(self, Py_ssize_t row, bytes legal)
    @cython.locals(start=Py_ssize_t, action=Py_ssize_t)
    cdef Py_ssize_t choose_known(self, Py_ssize_t row, bytes legal, double roll) except -1
    @cython.locals(usual=Evidence, evidence=Evidence)
    cdef Evidence habit(self, Py_ssize_t row, bytes legal)
    @cython.locals(action=Py_ssize_t)
    cpdef row_values(self, Py_ssize_t row)
    @cython.locals(action=Py_ssize_t)
    cpdef list row_visits(self, Py_ssize_t row)
