cimport cython
from libc.stdint cimport int64_t

from ..policy.agent cimport Agent
from ..policy.core cimport Core
from ..support.checks cimport finite

ctypedef const int64_t[::1] Places

cdef double _NO_LESSON, _UNTIMED, _SLACK, _LONG_FRAME
cdef int _LONG_FRAMES_IN_A_ROW

cdef class Ticker:
    cdef readonly Agent _agent
    cdef public Core _core
    cdef readonly object _action, _listener
    cdef readonly bytes _legal
    cdef public object _receipt
    cdef object _heard, _seen
    cdef double _earned, _elapsed, _waited, _frame
    cdef int _long_frames
    cdef bint _playing
    cdef readonly bint decided

    @cython.final
    cdef inline Core _made(self)
    @cython.final
    @cython.locals(seconds=double, mask=bytes)
    cdef inline _tick(self, state, double reward, dt, legal, force, suggest, bint decide)
    @cython.final
    cdef inline int _claimed_step(self, state, double reward, double seconds, bytes legal, forced, suggestion,
                                  bint decide) except -1
    @cython.final
    @cython.locals(seconds=double)
    cdef inline double _seconds(self, dt) except -2
    @cython.final
    cdef inline bint _is_long(self, double seconds) noexcept
    @cython.final
    cdef inline int _pass(self, double seconds) except -1
    @cython.final
    @cython.locals(early=bint)
    cdef inline int _step(self, state, batch, double reward, double seconds, bytes legal, forced, suggestion,
                          bint decide) except -1
    @cython.final
    @cython.locals(discount=double)
    cdef inline int _decide(self, state, batch, double reward, double seconds, bytes legal, forced,
                            suggestion) except -1
    @cython.final
    cdef inline bint _must_decide(self, double seconds, bytes legal, forced) except -1
    @cython.final
    cdef inline bint _is_due(self, double seconds) noexcept
    @cython.final
    cdef inline int _look(self, state, batch) except -1
    @cython.final
    cdef inline void _hold(self, double reward, double seconds) noexcept
    @cython.final
    @cython.locals(slack=double)
    cdef inline int _restart_clock(self, double seconds, bint early) except -1
    @cython.final
    cdef inline double _discount(self) except -2
    @cython.final
    cdef _report(self, double discount, bytes next_legal)
    @cython.final
    cdef int _close(self, state, double reward, bytes legal) except -1
    @cython.final
    @cython.locals(discount=double)
    cdef _finish(self, state, batch, double reward, bytes legal)
    @cython.final
    cdef int _leave(self) except -1

cpdef listen(Ticker npc, listener, in_place_of=*)
@cython.locals(core=Core, seconds=double, everything=bytes, legal=bytes, active=Places, count=Py_ssize_t,
               turn=Py_ssize_t, at=Py_ssize_t, npc=Ticker, due=list, urged=bint, plain=bint)
cpdef tick_all(Ticker leader, list npcs, places, states, const double[::1] rewards, dt, list masks, list forced,
               list suggested, list decide, int64_t[::1] columns)
@cython.locals(core=Core, at=Py_ssize_t, npc=Ticker)
cpdef finish_all(Ticker leader, list npcs, states, const double[::1] rewards, list masks)
