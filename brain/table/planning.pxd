cimport cython
from libc.stdint cimport int64_t

from .heap cimport Heap
from .store cimport Store

cdef Py_ssize_t MAX_OUTCOMES, COUNT, REWARD, REWARD_SPREAD, LATE_REWARD, DRIFT, PRIOR, PRIOR_SHARE, CELL_COLUMNS
cdef Py_ssize_t CELL, NEXT_ROW, SIBLING, BEFORE, AFTER, LINK_COLUMNS
cdef double _NEGLIGIBLE, _BACKGROUND, _LARGEST_SURPRISE, _ALLOWANCE, _ALARM, _ALARM_GROWTH, _QUIETEST

@cython.final
cdef class Model:
    cdef Store table
    cdef readonly double[::1] cells, weight, discount
    cdef readonly int64_t[::1] first_from, first_into, links
    cdef readonly list legal
    cdef readonly Heap queue
    cdef public Py_ssize_t cursor
    cdef public bint in_doubt
    cdef bint fresh

    @cython.locals(future=double, value=double, outcome=Py_ssize_t, at=Py_ssize_t)
    cdef double backup(self, Py_ssize_t cell, double epsilon) except? -1e300
    @cython.locals(row=Py_ssize_t)
    cdef inline double future_value(self, Py_ssize_t outcome, double epsilon) except? -1e300
    @cython.locals(largest=double, cell=Py_ssize_t, value=double)
    cpdef double sweep(self) except -1
    @cython.locals(_=Py_ssize_t, outcome=Py_ssize_t)
    cdef int spread(self, Py_ssize_t cell, Py_ssize_t backups, double epsilon) except -1
    @cython.locals(at=Py_ssize_t)
    cdef int plan(self, Py_ssize_t cell, double value_before, double alpha, Py_ssize_t backups,
                  double epsilon) except -1
    @cython.locals(row=Py_ssize_t, old=double, new=double, change=double, best=double)
    cdef int refresh(self, Py_ssize_t cell, double epsilon) except -1
    @cython.locals(at=Py_ssize_t, future=double, outcome=Py_ssize_t, count=double, error=double)
    cdef int observe(self, Py_ssize_t cell, double reward, double discount, Py_ssize_t next_row,
                     bytes legal) except -1
    @cython.locals(legal=bytes, action=Py_ssize_t, cell=Py_ssize_t)
    cdef int hope(self, Py_ssize_t row, double value) except -1
    cdef bint knows(self, Py_ssize_t cell) except -1
    cdef int expect_late(self, Py_ssize_t cell, double mean) except -1
    @cython.locals(at=Py_ssize_t, outcome=Py_ssize_t, count=double, mean=double, squares=double, future=double,
                   spread=double, surprise=double, noise=double, drift=double)
    cdef bint has_changed(self, Py_ssize_t cell, double target) except -1
    @cython.locals(column=Py_ssize_t, outcome=Py_ssize_t)
    cdef int forget(self, Py_ssize_t cell) except -1
    @cython.locals(lightest=Py_ssize_t, outcomes=Py_ssize_t, outcome=Py_ssize_t)
    cdef Py_ssize_t slot(self, Py_ssize_t cell, Py_ssize_t next_row, bytes legal) except -1
    @cython.locals(outcome=Py_ssize_t)
    cdef Py_ssize_t append(self, Py_ssize_t cell, Py_ssize_t next_row, bytes legal, double weight,
                           double discount) except -1
    @cython.locals(at=Py_ssize_t, first=Py_ssize_t)
    cdef int link(self, Py_ssize_t outcome, Py_ssize_t next_row, bytes legal) except -1
    @cython.locals(at=Py_ssize_t, before=Py_ssize_t, after=Py_ssize_t)
    cdef int unlink(self, Py_ssize_t outcome) except -1
    @cython.locals(at=Py_ssize_t)
    cpdef fill(self, const int64_t[::1] cells, const int64_t[::1] next_rows, list legal,
               const double[::1] weights, const double[::1] discounts)
    @cython.locals(at=Py_ssize_t)
    cpdef relink(self, const int64_t[::1] outcomes)
    @cython.locals(row=Py_ssize_t, outcome=Py_ssize_t, order=list)
    cpdef list arrivals(self)
