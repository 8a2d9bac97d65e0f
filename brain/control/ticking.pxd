cimport cython
from libc.stdint cimport int64_t

from ..spaces.actions cimport Actions
from ..support.checks cimport finite
from ..support.random_stream cimport Dice
from ..table.q_learning cimport Learner
from ..policy.rates cimport Rate
from ..policy.values cimport Values

cdef int _NONE, _BEST, _EXPLORED, _FORCED, _UNSEEN, _MISTAKE
cdef double _UNTIMED, _SLACK

@cython.locals(seconds=double)
cdef double _seconds(dt) except -2

cdef class Controller:
    cdef readonly Learner _learner
    cdef readonly Values _values
    cdef public Dice _dice
    cdef public Rate _epsilon
    cdef bytes _legal
    cdef public double _skill, _earned
    cdef double _td_error, _elapsed, _waited
    cdef readonly int64_t _serial
    cdef readonly int _action
    cdef int _why
    cdef bint _first_tie
    cdef readonly bint decided

    @cython.final
    @cython.locals(actions=Actions, mask=bytes, forced=Py_ssize_t, early=bint)
    cdef inline _tick(self, state, double reward, double seconds, legal, force, bint decide)
    @cython.final
    cdef inline bint _must_decide(self, double seconds, bytes legal, Py_ssize_t forced) except -1
    @cython.final
    cdef inline bint _is_due(self, double seconds) except -1
    @cython.final
    cdef inline int _hold(self, double reward, double seconds) except -1
    @cython.final
    @cython.locals(unseen=bint, learner=Learner, values=Values, epsilon=double, action=Py_ssize_t, slack=double)
    cdef int _decide(self, Py_ssize_t row, double reward, double seconds, bytes legal, Py_ssize_t forced,
                     bint early) except -1
    @cython.final
    cdef inline Py_ssize_t _meet(self, Py_ssize_t row) except -1
    @cython.final
    @cython.locals(values=Values, roll=double, action=Py_ssize_t)
    cdef inline Py_ssize_t _choose(self, Py_ssize_t row, bytes legal, Py_ssize_t forced, double epsilon,
                                   bint unseen) except -1
    @cython.final
    @cython.locals(discount=double)
    cdef inline int _learn(self, Py_ssize_t row, bytes legal, Py_ssize_t next_action, double epsilon) except -1
    @cython.final
    cdef int _finish(self, Py_ssize_t row, double reward, bytes legal) except -1
    cpdef _abandon(self)

@cython.locals(seconds=double, at=Py_ssize_t, npc=Controller, legal=bytes, early=bint, row=Py_ssize_t)
cpdef tick_all(list npcs, const int64_t[::1] rows, dict unmet, const double[::1] rewards, dt, list masks,
               int64_t[::1] chosen)
@cython.locals(at=Py_ssize_t, npc=Controller, row=Py_ssize_t)
cpdef finish_all(list npcs, const int64_t[::1] rows, dict unmet, const double[::1] rewards, list masks)
