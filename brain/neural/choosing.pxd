cimport cython

from ..policy.chooser cimport Chooser
from ..policy.values cimport Values
from .experience cimport Observation
from .heads cimport Heads
from .outlook cimport Outlook

cdef double _ANY_LOSS

cdef class NetworkChooser(Chooser):
    cdef readonly object schooling, model
    cdef Heads heads
    cdef Outlook outlook
    cdef Py_ssize_t index
    cdef tuple keys
    cdef list masks

    @cython.final
    @cython.locals(seen=Observation)
    cdef int turn_to(self, Outlook outlook, Py_ssize_t index) except -1
    cdef encode(self, action)
    @cython.locals(heads=Heads, outlook=Outlook, choice=tuple)
    cdef draw(self, double allowance, double roll)
    @cython.final
    @cython.locals(values=Values, first=Py_ssize_t, starts=list, chosen=list, head=Py_ssize_t)
    cdef tuple positions(self, list masks, double allowance, double roll)
    @cython.final
    @cython.locals(row=Values)
    cdef tuple strayed(self, tuple best, double allowance)
    @cython.final
    cdef tuple greedy(self)
    @cython.final
    @cython.locals(heads=Heads, outlook=Outlook, values=Values, first=Py_ssize_t, starts=list, value=double,
                   head=Py_ssize_t)
    cdef double worth(self, tuple choice) except? -1e300
    cdef double regret(self, choice, usual) except? -1e300
    cdef double tries(self, choice) except -1
    cdef double noise(self) except -1
    cdef habit(self)
    @cython.locals(heads=Heads, values=Values, first=Py_ssize_t, start=Py_ssize_t, head=Py_ssize_t, gain=double)
    cdef improved(self, script)
    cdef nearby(self, choice, double roll)
    cdef double distance(self, choice, other) except -1
    cdef bint can_repeat(self, choice) except -1
    cdef jittered(self, choice)
