cimport cython

from ..spaces.features cimport Feature, Features

cdef double _LARGEST, _CLIP
cdef object _ARRAY, _FLOAT

@cython.final
cdef class Inputs:
    cdef readonly Features features
    cdef readonly list names, starts
    cdef readonly Py_ssize_t size
    cdef readonly object numeric, flags, direct, moments, centre, scale
    cdef float[::1] centres, scales

    @cython.locals(values=tuple, vector=list, place=Py_ssize_t, start=Py_ssize_t, feature=Feature, amount=double)
    cpdef list encode(self, state)
    @cython.locals(at=Py_ssize_t, amount=double)
    cdef int scale_into(self, list vector, float[::1] inputs) except -1
