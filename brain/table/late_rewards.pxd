cimport cython
from libc.stdint cimport int64_t

cdef double _PATIENCE

@cython.final
cdef class LateReward:
    cdef readonly double mean, weight, delay
    cdef readonly int64_t settled

    cdef int expire(self, int64_t uses, double alpha) except -1
    @cython.locals(rate=double, reach=double)
    cdef int credit(self, int64_t use, int64_t uses, double amount, double alpha) except -1
    cdef double rate(self, double alpha) except -1
    @cython.locals(kept=double)
    cdef int settle(self, int64_t use, double rate) except -1

cpdef double weight_of(int64_t uses, double rate) except -1
