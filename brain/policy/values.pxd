cimport cython

cdef double _INFINITY, _SLIP, _BLUNDER

cdef class Values:
    cdef readonly bytes everything
    cdef readonly Py_ssize_t width
    cdef public double[::1] q

    @cython.locals(action=Py_ssize_t)
    cpdef show(self, list values, Py_ssize_t start)
    @cython.locals(action=Py_ssize_t)
    cpdef row_values(self, Py_ssize_t row)
    @cython.final
    @cython.locals(best=double, action=Py_ssize_t, every=bint)
    cdef double best_value(self, Py_ssize_t row, bytes legal) except? -1e300
    @cython.final
    @cython.locals(best=double, total=double, count=Py_ssize_t, action=Py_ssize_t)
    cdef double expected_value(self, Py_ssize_t row, bytes legal, double epsilon) except? -1e300
    @cython.final
    @cython.locals(chosen=Py_ssize_t)
    cdef Py_ssize_t choose(self, Py_ssize_t row, bytes legal, double skill, double roll) except -1
    @cython.final
    @cython.locals(action=Py_ssize_t, chosen=Py_ssize_t, ties=Py_ssize_t, tied=Py_ssize_t, every=bint)
    cdef Py_ssize_t choose_by(self, double best, Py_ssize_t row, bytes legal, double skill, double roll) except -1
    @cython.final
    @cython.locals(start=Py_ssize_t, action=Py_ssize_t, chosen=Py_ssize_t, worst=double, total=double, mark=double,
                   weight=double)
    cdef Py_ssize_t draw(self, Py_ssize_t row, bytes legal, double best, double skill, double roll) except -1

cdef double _weight(double regret, double worst, double skill) noexcept
