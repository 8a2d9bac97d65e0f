cimport cython

from .parts cimport Part

@cython.final
@cython.freelist(8)
cdef class Terms:
    cdef readonly bytes legal
    cdef readonly tuple offers
    cdef readonly object forced, suggestion

@cython.final
cdef class Actions:
    cdef readonly bint named, listed
    cdef readonly tuple parts, names, starts, offered
    cdef readonly Terms free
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
    cpdef Py_ssize_t forbidden(self, Terms terms, action) except -2
    @cython.locals(place=Py_ssize_t)
    cpdef forced(self, force, Terms terms)
    cpdef suggested(self, suggestion, Terms terms)
    @cython.locals(place=Py_ssize_t, part=Part)
    cdef bint differ_in_a_choice(self, action, other) except -1
    cpdef Terms terms(self, legal, force=*, suggest=*)
    @cython.locals(terms=Terms)
    cpdef Terms completed(self, bytes mask, tuple offers, force, suggest)
    cpdef varied(self, action, Py_ssize_t place, value)
