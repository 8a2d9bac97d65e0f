cimport cython
from libc.stdint cimport int32_t, int64_t

from ..policy.agent cimport Batch
from ..spaces.features cimport Codes, Features

cdef object _ARRAY

@cython.final
cdef class Sightings(Batch):
    cdef int64_t[::1] rows
    cdef object sights

@cython.final
cdef class StateIndex:
    cdef readonly Features features
    cdef readonly list keys
    cdef readonly dict rows
    cdef int32_t[::1] direct
    cdef Py_ssize_t novel
    cdef bint warned

    cpdef sight(self, state)
    cpdef Py_ssize_t find(self, sight) except -1
    cdef Py_ssize_t find_plain(self, sight) except -1
    cpdef key(self, sight)
    cdef inline Py_ssize_t find_code(self, int64_t code) except -1
    @cython.locals(row=Py_ssize_t)
    cdef Py_ssize_t find_new_code(self, int64_t code) except -1
    cpdef Py_ssize_t find_key(self, key) except -1
    @cython.locals(known=Codes, rows=Codes, npc=Py_ssize_t, unmet=set)
    cdef Sightings find_many(self, states, places, bint adding)
    cpdef int check_room(self, Py_ssize_t new) except -1
    cdef int watch_novelty(self) except -1
    cdef Py_ssize_t add(self, key) except -1
