cimport cython
from libc.stdint cimport int64_t

from ..policy.core cimport Core
from ..support.checks cimport finite

cdef double _UNTIMED, _SLACK, _LONG_FRAME
cdef int _LONG_FRAMES_IN_A_ROW

cdef class Clock:
    cdef double _waited, _last_dt
    cdef int64_t _frame
    cdef int _long_frames
    cdef public Core _core
    cdef double _elapsed

    @cython.final
    @cython.locals(seconds=double)
    cdef double _seconds(self, dt) except -2
    @cython.final
    cdef bint _is_long(self, double seconds) noexcept
    @cython.final
    cdef void _count_frame(self, double seconds) noexcept
    @cython.final
    cdef bint _is_due(self, double seconds) noexcept
    @cython.final
    cdef void _advance(self, double seconds) noexcept
    @cython.final
    @cython.locals(interval=double, slack=double)
    cdef int _restart(self, bint first, bint early) except -1
