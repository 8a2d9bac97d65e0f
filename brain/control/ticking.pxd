cimport cython

from ..policy.agent cimport Agent
from ..policy.core cimport Core
from ..spaces.actions cimport Actions, Terms
from ..support.checks cimport finite
from .clock cimport Clock
from .meter cimport Tally

cdef int _HOLD, _DUE, _EARLY
cdef double _NO_LESSON, _UNTIMED

cdef class Ticker(Clock):
    cdef public Agent _agent
    cdef public Terms _terms
    cdef public Tally _tally
    cdef public object _action, _listener, _receipt, _heard
    cdef public double _earned
    cdef readonly bint decided
    cdef public object _seen

    @cython.final
    cdef inline Core _made(self)
    @cython.final
    @cython.locals(seconds=double, terms=Terms, when=int)
    cdef inline _tick(self, state, double reward, dt, legal, force, suggest, bint decide)
    @cython.final
    cdef inline int _when(self, double seconds, Terms terms, bint decide) except -1
    @cython.final
    @cython.locals(actions=Actions)
    cdef bint _is_overruled(self, Terms terms) except -1
    @cython.final
    cdef inline int _look(self, state, Terms terms) except -1
    @cython.final
    @cython.locals(first=bint)
    cdef inline int _step(self, int when, double reward, double seconds, Terms terms) except -1
    @cython.final
    cdef inline void _earn(self, double reward) noexcept
    @cython.final
    @cython.locals(intervals=double)
    cdef inline int _decide(self, Terms terms) except -1
    @cython.final
    cdef inline double _intervals(self) except -2
    @cython.final
    cdef _report(self, double intervals, Terms next_terms)
    @cython.final
    cdef int _close(self, state, double reward, Terms terms) except -1
    @cython.final
    @cython.locals(intervals=double)
    cdef _finish(self, double reward, Terms terms)
    @cython.final
    cdef int _leave(self) except -1
