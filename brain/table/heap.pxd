cimport cython
from libc.stdint cimport int64_t

@cython.final
cdef class Heap:
    cdef readonly Py_ssize_t size
    cdef readonly int64_t[::1] rows, places
    cdef readonly double[::1] urgency

    @cython.locals(place=Py_ssize_t)
    cpdef int push(self, Py_ssize_t row, double urgency) except -1
    @cython.locals(top=Py_ssize_t, row=Py_ssize_t, urgency=double, place=Py_ssize_t, child=Py_ssize_t)
    cdef Py_ssize_t pop(self) except -1
    cdef inline int put(self, Py_ssize_t place, Py_ssize_t row, double urgency) except -1
