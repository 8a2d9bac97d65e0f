cimport cython
from libc.stdint cimport int64_t

from ..spaces.actions cimport Actions
from ..support.random_stream cimport Dice

cdef double _INFINITY

cdef class Values:
    cdef readonly Actions actions
    cdef readonly Py_ssize_t width
    cdef readonly double gamma, interval
    cdef readonly Dice dice
    cdef public int64_t decisions
    cdef public double[::1] q

    cpdef Py_ssize_t find(self, state) except -1
    cpdef dict find_many(self, states, int64_t[::1] rows, bint adding)
    cpdef key(self, Py_ssize_t row)
    cpdef Py_ssize_t find_key(self, key) except -1
    cpdef Py_ssize_t add(self) except -1
    @cython.locals(action=Py_ssize_t)
    cpdef row_values(self, Py_ssize_t row)
    @cython.locals(best=double, action=Py_ssize_t, every=bint)
    cpdef double best_value(self, Py_ssize_t row, bytes legal) except? -1e300
    @cython.locals(best=double, total=double, count=Py_ssize_t, action=Py_ssize_t)
    cdef double expected_value(self, Py_ssize_t row, bytes legal, double epsilon) except? -1e300
    @cython.locals(start=Py_ssize_t, action=Py_ssize_t, chosen=Py_ssize_t, best=double, blunder=double,
                   total=double, mark=double, weight=double, value=double, ties=Py_ssize_t, every=bint)
    cpdef Py_ssize_t choose(self, Py_ssize_t row, bytes legal, double skill, double roll) except -1

cdef double _weight(double regret, double blunder, double skill) noexcept
