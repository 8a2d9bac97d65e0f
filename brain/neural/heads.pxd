cimport cython

from ..spaces.actions cimport Actions
from ..spaces.parts cimport Part

@cython.final
cdef class Heads:
    cdef readonly Actions actions
    cdef readonly list places, parts, starts, free, mask_bytes
    cdef readonly Py_ssize_t fixed, count, continuous, width
    cdef readonly double share
    cdef public set untried

    cpdef list masks(self, bytes legal)
    @cython.locals(head=Py_ssize_t, part=Part, low=double, high=double)
    cpdef tuple encode(self, action, tuple keys)
    @cython.locals(head=Py_ssize_t, values=list)
    cpdef decode(self, tuple choice, tuple keys)
    @cython.locals(part=Part, low=double, high=double)
    cpdef value_of(self, Py_ssize_t head, own)
