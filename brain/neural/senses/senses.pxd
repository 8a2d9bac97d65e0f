cimport cython

from ...spaces.features cimport Features
from .block cimport Block
from .row cimport Row

cdef object _ARRAY

@cython.final
cdef class Senses:
    cdef readonly Features features
    cdef readonly Row row
    cdef readonly list blocks
    cdef bint _flat, _wide

    @cython.locals(values=tuple, block=Block)
    cpdef tuple read(self, state)
