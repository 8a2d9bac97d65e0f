cimport cython
from libc.stdint cimport int32_t, int64_t

from ..spaces.features cimport Codes, Features

cdef object _ARRAY

@cython.final
cdef class StateIndex:
    cdef readonly Features features
    cdef readonly list keys
    cdef readonly dict rows
    cdef int32_t[::1] direct
    cdef Py_ssize_t novel
    cdef bint warned

    cpdef Py_ssize_t find(self, state) except -1
    @cython.locals(row=Py_ssize_t)
    cdef inline Py_ssize_t find_code(self, int64_t code) except -1
    cpdef Py_ssize_t find_key(self, key) except -1
    @cython.locals(known=Codes, npc=Py_ssize_t)
    cdef int find_many(self, states, int64_t[::1] rows, dict unmet) except -1
    cpdef int check_room(self, Py_ssize_t new) except -1
    cdef int watch_novelty(self) except -1
    cdef Py_ssize_t add(self, key) except -1
