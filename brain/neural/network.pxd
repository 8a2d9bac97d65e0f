cimport cython

from .layers cimport Linear, Sequential
from .layout cimport Inputs, Offered
from .senses.block cimport Encoder

@cython.final
cdef class Trunk:
    cdef readonly list blocks, encoders, sizes
    cdef readonly Py_ssize_t frames, extra, first, inputs, needed, width
    cdef readonly Sequential layers

    @cython.locals(codes=list, encoder=Encoder, at=Py_ssize_t)
    cpdef forward(self, list prepared, Py_ssize_t count, extra)

@cython.final
cdef class Scorer:
    cdef readonly Trunk trunk
    cdef readonly Linear output
    cdef Offered offer

    cpdef forward(self, Offered offer, state)

@cython.final
cdef class Network:
    cdef readonly Trunk body
    cdef readonly Linear output
    cdef readonly list scorers, linears, parameters
    cdef readonly object size, bumps, flat, gradient

    cpdef forward(self, Inputs inputs, continuous=*)
