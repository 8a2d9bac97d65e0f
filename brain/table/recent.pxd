cimport cython

cdef Py_ssize_t _KEPT

@cython.final
cdef class Recent:
    cdef double[::1] cells, rewards
    cdef Py_ssize_t at

    cdef inline void note(self, Py_ssize_t cell, double reward) noexcept
