cimport cython

@cython.final
cdef class RandomStream:
    cdef readonly object seed
    cdef object generator, block_start
    cdef const double[::1] block
    cdef Py_ssize_t used

    cpdef double roll(self) except -1
    cdef int refill(self) except -1
