cimport cython

cdef double _INFINITY

cdef class Values:
    cdef readonly bytes everything
    cdef public double[::1] q

    @cython.final
    @cython.locals(best=double, action=Py_ssize_t, every=bint)
    cdef double best_value(self, Py_ssize_t start, bytes legal) except? -1e300
    @cython.final
    @cython.locals(best=double, total=double, count=Py_ssize_t, action=Py_ssize_t)
    cdef double expected_value(self, Py_ssize_t start, bytes legal, double epsilon) except? -1e300
    @cython.final
    @cython.locals(chosen=Py_ssize_t, best=double)
    cdef Py_ssize_t choose(self, Py_ssize_t start, bytes legal, double allowance, double roll) except -1
    @cython.final
    @cython.locals(action=Py_ssize_t, chosen=Py_ssize_t, ties=Py_ssize_t, tied=Py_ssize_t, every=bint)
    cdef Py_ssize_t choose_best(self, Py_ssize_t start, bytes legal, double best, double roll) except -1
    @cython.final
    @cython.locals(action=Py_ssize_t, chosen=Py_ssize_t, total=double, mark=double, weight=double)
    cdef Py_ssize_t draw(self, Py_ssize_t start, bytes legal, double best, double allowance, double roll) except -1

cpdef double admitted(double loss, double allowance) noexcept
