cimport cython
from libc.stdint cimport int64_t

# Neither can be part of a cycle. Were they tracked, each full collection would walk the whole replay memory.
@cython.final
@cython.no_gc
cdef class Observation:
    cdef readonly tuple pieces, offers
    cdef readonly bytes legal

@cython.final
@cython.no_gc
cdef class Step:
    cdef readonly Observation state, next_state
    cdef readonly tuple choice, suggestion
    cdef public double reward, intervals, next_value
    cdef public int64_t successor
    cdef public bint explored
