cimport cython

from .scale cimport Scale

@cython.final
cdef class Prepared:
    cdef readonly object rows, extra

cdef class Encoder:
    cdef readonly object width, layers

    cpdef forward(self, Prepared prepared)

cdef class Block:
    cdef readonly object name
    cdef readonly Scale scale
    cdef readonly bytes blank

    cpdef bytes read(self, tuple values)
    cpdef rows(self, pieces)
    cpdef Prepared prepare(self, pieces)
