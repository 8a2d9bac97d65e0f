cimport cython

from ..support.checks cimport number

cdef object _MASK_TYPES, _ARRAY, _TRUE, _FALSE
cdef double _ROUNDING

@cython.final
cdef class Part:
    cdef readonly object name, title, kind, span
    cdef readonly bint flag, smooth, offered
    cdef readonly tuple members
    cdef readonly Py_ssize_t count
    cdef readonly dict indexes
    cdef readonly bytes everything
    cdef bytearray scratch

    cpdef Py_ssize_t index(self, choice) except -1
    @cython.locals(low=double, high=double, amount=double, slack=double)
    cpdef double amount(self, choice) except? -1e300
    cpdef member(self, choice)
    cpdef bytes mask(self, legal)
    @cython.locals(booleans=Py_ssize_t, at=Py_ssize_t)
    cdef bytes from_list(self, list legal)
    cdef bint is_mask_of_numbers(self, list legal) except -1
    @cython.locals(seen=int, action=Py_ssize_t)
    cpdef bytes checked(self, bytes mask)
