cimport cython

from ...spaces.features cimport Feature

cdef double _LARGEST
cdef object _ARRAY

@cython.final
cdef class TileReader:
    cdef readonly object title, dtype
    cdef tuple shape
    cdef Feature tile
    cdef bytearray scratch
    cdef bytes levels
    cdef float[::1] numbers
    cdef Py_ssize_t filled
    cdef bint counted

    cpdef bytes read(self, grid)
    @cython.locals(size=Py_ssize_t)
    cdef walk(self, part, Py_ssize_t axis)
    @cython.locals(amount=double)
    cdef inline int put(self, cell) except -1
