cimport cython
from libc.stdint cimport int64_t

from ..spaces.actions cimport Actions
from ..spaces.features cimport Features
from ..support.random_stream cimport RandomStream

cdef double _GOLDEN
cdef int _TOGETHER

@cython.final
cdef class Core:
    cdef readonly Actions actions
    cdef readonly Features features
    cdef public double gamma
    cdef readonly double interval
    cdef readonly RandomStream stream
    cdef public int64_t decisions, playing, arrivals
    cdef public bint busy

    cpdef int enter(self) except -1
    cdef double arrive(self) except -1
    cdef int leave(self) except -1
