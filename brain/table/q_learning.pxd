cimport cython

from .planning cimport Model
from ..policy.rates cimport Rate
from .store cimport Rows
from .traces cimport Traces
from ..policy.values cimport Values

cdef class Learner:
    cdef readonly Values values
    cdef public bint learns
    cdef bint needs_next_action, curious
    cdef public object state_key

    cpdef begin(self, Py_ssize_t row, Py_ssize_t action, bytes legal)
    cpdef double learn(self, double reward, double discount, Py_ssize_t row, bytes legal, Py_ssize_t action,
                       double epsilon) except? -1e300
    cpdef finish(self)
    cdef bytes untried(self, Py_ssize_t row, bytes legal)
    cpdef credit(self, mark, double amount)

cdef class TableLearner(Learner):
    cdef Rows table
    cdef Rate alpha
    cdef Traces traces
    cdef Py_ssize_t cell, planning
    cdef bint on_policy

    cpdef begin(self, Py_ssize_t row, Py_ssize_t action, bytes legal)
    @cython.locals(table=Rows, model=Model, future_value=double, value_before=double, alpha=double,
                   td_error=double)
    cpdef double learn(self, double reward, double discount, Py_ssize_t row, bytes legal, Py_ssize_t action,
                       double epsilon) except? -1e300
    cpdef finish(self)
    @cython.locals(table=Rows, mask=bytearray, action=Py_ssize_t, cell=Py_ssize_t)
    cdef bytes untried(self, Py_ssize_t row, bytes legal)
    @cython.locals(cell=Py_ssize_t, alpha=double)
    cpdef credit(self, mark, double amount)
