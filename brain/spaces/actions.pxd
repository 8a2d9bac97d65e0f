cimport cython

from .parts cimport Part

@cython.final
cdef class Actions:
    cdef readonly bint named, listed
    cdef readonly tuple parts, names, starts
    cdef readonly Part first
    cdef readonly bytes everything
    cdef object make

    cpdef tuple split(self, action)
    cpdef join(self, values)
    @cython.locals(part=Part)
    cpdef checked(self, action)
    @cython.locals(part=Part)
    cpdef bytes mask(self, legal)
    @cython.locals(place=Py_ssize_t, start=Py_ssize_t, part=Part)
    cpdef Py_ssize_t forbidden(self, bytes mask, action) except -2
    @cython.locals(place=Py_ssize_t)
    cpdef forced(self, force, bytes mask)
    cpdef suggested(self, suggestion, bytes mask)
    cpdef varied(self, action, Py_ssize_t place, value)
