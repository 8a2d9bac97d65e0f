cimport cython
from libc.stdint cimport int64_t

cdef int64_t _IDLE_TICKS

@cython.final
cdef class Meter:
    cdef public object ring
    cdef public int64_t decisions, due, idle

    cpdef admit(self)

@cython.final
cdef class Tally:
    cdef readonly Meter meter
    cdef public int64_t decisions
    cdef public double reward
    cdef public bint suggested

    cdef void count(self, bint suggested) noexcept
