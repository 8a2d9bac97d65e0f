cimport cython

from ..policy.agent cimport Batch
from ..spaces.actions cimport Terms
from .choosing cimport TableChooser
from .evidence cimport Evidence
from .index cimport Sightings, StateIndex
from .late_rewards cimport LateReward
from .store cimport Store

cdef int _BEST, _UNSEEN, _MISTAKE, _END, _NONE, _NOISE_MEMORY
cdef double _HABIT_KEPT

cdef class TableAgent(TableChooser):
    cdef object sight, next_sight
    cdef int place, next_place
    cdef bint needs_next_action

    cpdef int look(self, state, Terms terms) except -1
    @cython.locals(sightings=Sightings)
    cdef int look_at(self, Batch batch, Py_ssize_t index) except -1
    cdef one(self, sight, int place)
    cdef bint is_unchanged(self) except -1
    @cython.locals(index=StateIndex, row=Py_ssize_t)
    cdef key(self)
    @cython.locals(index=StateIndex)
    @cython.final
    cdef inline int meet(self) except -1
    @cython.locals(table=Store, legal=bytes, row=Py_ssize_t, action=Py_ssize_t, epsilon=double, discount=double,
                   learning=bint, weighed=bint, scripted=bint, best=bint)
    cdef decide(self, double reward, double intervals, Terms terms)
    @cython.locals(roll=double, start=Py_ssize_t, best=double)
    @cython.final
    cdef inline Py_ssize_t choose_plainly(self, bytes legal, double epsilon) except -1
    @cython.locals(row=Py_ssize_t, legal=bytes, discount=double)
    cdef int finish(self, double reward, double intervals, Terms terms) except -1
    @cython.locals(table=Store)
    cdef int note_noise(self, double surprise) except -1
    @cython.locals(table=Store, ahead=Evidence, evidence=Evidence, paused=bint)
    cdef int move_evidence(self, double reward, double intervals, double discount, bytes legal, suggestion) except -1
    @cython.locals(evidence=Evidence)
    cdef Evidence evidence_on(self, Py_ssize_t row, Py_ssize_t suggestion)
    @cython.locals(table=Store, evidence=Evidence, late=LateReward, future_value=double, target=double)
    cdef int weigh(self, double reward, double discount, Py_ssize_t row, bytes legal, Evidence ahead) except -1
    @cython.locals(table=Store, row=Py_ssize_t)
    cpdef explain(self, action, Terms terms)
