cimport cython

cdef object _MASK_TYPES, _ARRAY, _TRUE, _FALSE

@cython.final
cdef class Actions:
    cdef readonly tuple members
    cdef readonly Py_ssize_t count
    cdef readonly dict indexes
    cdef readonly bytes everything
    cdef bytearray scratch

    cpdef Py_ssize_t index(self, action) except -1
    cpdef bytes mask(self, legal)
    @cython.locals(booleans=Py_ssize_t, action=Py_ssize_t)
    cdef bytes from_list(self, list legal)
    cdef bint is_mask_of_numbers(self, list legal) except -1
    @cython.locals(seen=int, action=Py_ssize_t)
    cpdef bytes checked(self, bytes mask)
