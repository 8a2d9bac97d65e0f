cimport cython
from libc.stdint cimport int64_t

@cython.final
cdef class Rate:
    cdef readonly object setting
    cdef bint by_visits, fixed
    cdef double start, end
    cdef int64_t steps

    cpdef double at(self, int64_t decisions, int64_t visits) except -1
