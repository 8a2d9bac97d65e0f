cimport cython

from .experience cimport Observation
from .heads cimport Heads
from .senses.block cimport Block
from .senses.senses cimport Senses

@cython.final
cdef class Offered:
    cdef readonly list counts, inputs
    cdef readonly Py_ssize_t width, total

@cython.final
cdef class Inputs:
    cdef readonly Py_ssize_t count
    cdef readonly list senses, offers, starts

@cython.final
cdef class Layout:
    cdef readonly Senses senses, done
    cdef readonly Heads heads
    cdef readonly Py_ssize_t frames
    cdef readonly list described, blocks, names, fixed_starts
    cdef readonly tuple blank

    @cython.locals(senses=Senses, read=list, own=list)
    cpdef tuple read_offers(self, offers)
    @cython.locals(senses=list, step=Py_ssize_t, at=Py_ssize_t, pieces=list, observation=Observation,
                   frame=Py_ssize_t, offers=list, starts=list, block=Block, inputs=Inputs)
    cpdef Inputs inputs(self, list observations, list only=*)
    @cython.locals(masks=list, observation=Observation)
    cpdef allowed(self, list observations, Inputs inputs, bint tried)
