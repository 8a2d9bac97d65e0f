cimport cython
from libc.stdint cimport int64_t

cdef double _GOLDEN
cdef int _TOGETHER, _FAIR_SHARE

@cython.final
cdef class Stagger:
    cdef readonly int64_t frame, ticks, population, arrivals, restarts

    cdef int64_t count(self, int64_t last_frame) noexcept
    cdef double head_start(self) except -1
    cdef double delay(self) except -1
