cimport cython
from libc.stdint cimport int64_t

cdef double _KEPT, _QUICKEST, _SURE, _FEWEST, _PRIOR
cdef Py_ssize_t TRIES, GAIN, GAIN_SQUARED, LATE, LATE_SQUARED, COLUMNS

@cython.final
cdef class Evidence:
    cdef readonly Py_ssize_t suggestion, width
    cdef public double times, value, baseline
    cdef public int64_t runs
    cdef readonly double[::1] sums

    @cython.locals(at=Py_ssize_t, gain=double, surprise=double)
    cdef double record(self, Py_ssize_t action, double target, double late, bint preferred) except? -1e300
    cdef int credit(self, Py_ssize_t action, double amount) except -1
    cdef double tries(self, Py_ssize_t action) noexcept
    cdef double mean(self, Py_ssize_t action) except? -1e300
    @cython.locals(at=Py_ssize_t, tries=double, squares=double, explained=double)
    cdef double variance(self, Py_ssize_t action, double noise) except -1
    @cython.locals(variance=double, error=double)
    cdef double lead(self, Py_ssize_t action, Py_ssize_t other, double errors, double noise) except? -1e300
    @cython.locals(chosen=Py_ssize_t, action=Py_ssize_t, surest=double, lead=double)
    cpdef Py_ssize_t verdict(self, bytes legal, double noise) except -1
