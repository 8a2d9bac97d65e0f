cimport cython

from ...spaces.features cimport Feature, Features
from ...support.checks cimport number
from .block cimport Block, Prepared

cdef double _LARGEST
cdef object _ARRAY

cdef class Row(Block):
    cdef readonly Features features
    cdef readonly list places, starts
    cdef readonly Py_ssize_t width
    cdef readonly object numeric, dtype, columns
    cdef readonly bint compact, direct
    cdef bytearray scratch
    cdef float[::1] numbers

    @cython.locals(at=Py_ssize_t, feature=Feature, start=Py_ssize_t, level=Py_ssize_t, other=Py_ssize_t)
    cpdef bytes read(self, tuple values)
    cpdef rows(self, pieces)
    cpdef Prepared prepare(self, pieces)
    cpdef read_array(self, rows)
    @cython.final
    cdef inline int put(self, Py_ssize_t column, int flag) except -1
    @cython.locals(at=Py_ssize_t)
    cdef int read_vector(self, Feature feature, value, Py_ssize_t start) except -1

cdef double _bounded(double amount, name) except? -1e300
