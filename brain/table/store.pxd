cimport cython
from libc.stdint cimport int64_t

from ..support.checks cimport finite, fraction
from .index cimport StateIndex
from ..policy.values cimport Values

cdef class Rows(Values):
    cdef readonly StateIndex index
    cdef readonly double initial
    cdef readonly int64_t[::1] visits
    cdef public object model

    @cython.locals(td_error=double)
    cpdef double update(self, Py_ssize_t cell, double reward, double discount, double future_value,
                        double alpha) except? -1e300
    @cython.locals(column=Py_ssize_t, row=Py_ssize_t, amount=double, step=double, future_value=double)
    cpdef double teach(self, state, action, reward, after, bint ended, alpha, legal) except? -1e300
    @cython.locals(row=Py_ssize_t, action=Py_ssize_t, checked=list)
    cpdef assign(self, state, values)
    cpdef Py_ssize_t find(self, state) except -1
    cpdef dict find_many(self, states, int64_t[::1] rows, bint adding)
    cpdef key(self, Py_ssize_t row)
    cpdef Py_ssize_t find_key(self, key) except -1
    cpdef Py_ssize_t add(self) except -1
    @cython.locals(row=Py_ssize_t)
    cpdef Py_ssize_t place(self, key) except -1
