cimport cython

from ..spaces.actions cimport Terms
from .agent cimport Agent
from .books cimport Books, Stretch
from .core cimport Core
from .ledger cimport Ledger

cdef int _BEST, _EXPLORED, _FORCED, _MISTAKE, _SUGGESTED, _SCRIPT, _FREE
cdef double _ANY_LOSS, _TRIES_COUNTED, _RARELY, _OFTEN, _REGRET_RATE, _EARLY, _EULER, _BOLDEST

cdef class Chooser(Agent):
    cdef Stretch stretch
    cdef object whim
    cdef Py_ssize_t whim_left

    @cython.final
    @cython.locals(epsilon=double, suggested=bint, side=int)
    cdef choose(self, Terms terms)
    @cython.final
    @cython.locals(wary=Books)
    cdef double emboldened(self, double epsilon) except -1
    @cython.final
    @cython.locals(longest=Py_ssize_t, usual=double)
    cdef roam(self, double epsilon)
    @cython.final
    @cython.locals(roll=double)
    cdef play(self, usual, double epsilon)
    @cython.final
    cdef play_by(self, double roll, usual, double epsilon)
    @cython.final
    @cython.locals(core=Core, regret=double, doubt=double, step=double, ordinary=double, noise=double)
    cdef bint dares(self, choice, usual) except -1
    @cython.final
    cdef double allowance(self) except -1
    @cython.final
    @cython.locals(ledger=Ledger, stretch=Stretch, age=double)
    cdef int side_to_play(self, double epsilon, bint suggested) except -1
    @cython.final
    cdef int earn(self, double reward, double intervals, bint changed) except -1
    @cython.final
    @cython.locals(stretch=Stretch)
    cdef int close_stretch(self, double reward, double intervals, bint ended) except -1
    @cython.locals(stretch=Stretch, ledger=Ledger, books=Books)
    cpdef book_late(self, side, double amount)

    cdef encode(self, action)
    cdef draw(self, double allowance, double roll)
    cdef double regret(self, choice, usual) except? -1e300
    cdef double tries(self, choice) except -1
    cdef double noise(self) except -1
    cdef habit(self)
    cdef improved(self, script)
    cdef bint knows_its_way(self) except -1
    cdef proven(self, script)
    cdef nearby(self, choice, double roll)
    cdef double distance(self, choice, other) except -1
    cdef bint can_repeat(self, choice) except -1
    cdef untried(self, double roll)
    cdef jittered(self, choice)
