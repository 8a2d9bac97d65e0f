cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t

from ..policy.agent cimport Batch
from ..policy.core cimport Core
from ..spaces.actions cimport Terms
from .ticking cimport Ticker

ctypedef int8_t[::1] Plan

cdef int _HOLD, _EARLY
cdef double _UNTIMED

@cython.locals(core=Core, seconds=double, given=Terms, when=Plan, turn=Py_ssize_t, at=Py_ssize_t, index=Py_ssize_t,
               npc=Ticker, batch=Batch)
cpdef tick_all(Ticker leader, list npcs, const int64_t[::1] active, states, const double[::1] rewards, dt, list terms,
               const uint8_t[:] decide, int64_t[::1] columns)
@cython.locals(core=Core, given=Terms, at=Py_ssize_t, index=Py_ssize_t, npc=Ticker, batch=Batch)
cpdef finish_all(Ticker leader, list npcs, states, const double[::1] rewards, list terms)
@cython.locals(npc=Ticker)
cpdef list actions_in_effect(list npcs)
