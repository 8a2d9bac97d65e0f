cimport cython

from .evidence cimport Evidence
from .q_learning cimport QLearner
from .store cimport Store

cdef double _ANY_LOSS, _TRIES_AHEAD, _RULED_OUT, _CLEAR, _WELL_TRIED

cdef class TableChooser(QLearner):
    cdef bytes legal
    cdef Evidence evidence
    cdef int row, preferred
    cdef bint unseen

    @cython.final
    cdef bytes considered(self)
    cdef encode(self, action)
    cdef draw(self, double allowance, double roll)
    @cython.locals(table=Store, evidence=Evidence, start=Py_ssize_t)
    cdef double regret(self, choice, usual) except? -1e300
    cdef double tries(self, choice) except -1
    cdef double noise(self) except -1
    cdef habit(self)
    cdef bint knows_its_way(self) except -1
    cdef proven(self, script)
    @cython.locals(table=Store, evidence=Evidence, start=Py_ssize_t, best=Py_ssize_t, gap=double, leaves=bint)
    cdef improved(self, script)
    @cython.locals(table=Store)
    cdef nearby(self, choice, double roll)
    @cython.locals(table=Store)
    cdef double distance(self, choice, other) except -1
    @cython.locals(table=Store, mask=bytearray, action=Py_ssize_t, cell=Py_ssize_t)
    cdef untried(self, double roll)
