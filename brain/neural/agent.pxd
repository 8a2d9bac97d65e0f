cimport cython
from libc.stdint cimport int64_t

from ..policy.agent cimport Batch
from ..spaces.actions cimport Terms
from .choosing cimport NetworkChooser
from .experience cimport Observation, Step
from .layout cimport Layout
from .outlook cimport Outlook

cdef int _BEST, _FORCED

cdef class NetworkAgent(NetworkChooser):
    cdef Layout layout
    cdef Observation seen
    cdef tuple seen_keys, choice, suggestion, script
    cdef object claim
    cdef double value, time
    cdef int64_t before
    cdef bint explored

    @cython.locals(observation=Observation)
    cpdef int look(self, state, Terms terms) except -1
    @cython.locals(layout=Layout, observation=Observation)
    @cython.final
    cdef Observation observe(self, tuple pieces, Terms terms)
    @cython.locals(read=list, observations=list, own=NetworkAgent, given=Terms, at=Py_ssize_t)
    cpdef look_many(self, states, places, list agents, list terms)
    cdef int look_at(self, Batch batch, Py_ssize_t index) except -1
    @cython.final
    cdef Observation looked_at(self)
    @cython.locals(now=Observation)
    cdef bint is_unchanged(self) except -1
    @cython.locals(observation=Observation, suggestion=tuple, greedy=tuple, choice=tuple, changed=bint)
    cdef decide(self, double reward, double intervals, Terms terms)
    cdef int finish(self, double reward, double intervals, Terms terms) except -1
    @cython.locals(discount=double, head=Py_ssize_t)
    @cython.final
    cdef int64_t learn(self, double reward, double intervals, Observation reached, double future) except -1
    cdef int practise(self, double seconds) except -1
