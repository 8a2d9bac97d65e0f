cimport cython

from ..policy.values cimport Values

cdef Py_ssize_t _FEW

@cython.final
cdef class Scratch(Values):
    @cython.locals(at=Py_ssize_t, row=list)
    cdef show(self, list chunks, Py_ssize_t size)
