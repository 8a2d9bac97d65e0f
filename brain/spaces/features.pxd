cimport cython
from libc.stdint cimport int64_t

from ..support.checks cimport number

ctypedef int64_t[::1] Codes
ctypedef const double[:, :] Numbers

cdef object _ARRAY

@cython.final
cdef class Feature:
    cdef readonly object name, title, kind, bins
    cdef readonly bint binned, flag, shaped
    cdef readonly tuple members
    cdef readonly Py_ssize_t size
    cdef const double[::1] cuts
    cdef readonly dict levels

    cpdef double amount(self, value) except? -1e300
    cpdef Py_ssize_t level(self, value) except -1
    cdef Py_ssize_t level_of_other(self, value) except -1
    @cython.locals(level=Py_ssize_t, left=Py_ssize_t, half=Py_ssize_t)
    cdef inline Py_ssize_t bin(self, double value) except -1

@cython.final
cdef class Features:
    cdef readonly tuple each, names
    cdef readonly Py_ssize_t count
    cdef readonly object size, shaped
    cdef readonly bint wide

    cpdef tuple ordered(self, state)
    @cython.locals(code=int64_t, place=Py_ssize_t, feature=Feature)
    cdef int64_t read(self, tuple values) except -2
    @cython.locals(out=Codes, numbers=Numbers, place=Py_ssize_t, npc=Py_ssize_t,
                   level=Py_ssize_t, value=double, feature=Feature)
    cpdef codes(self, states)
