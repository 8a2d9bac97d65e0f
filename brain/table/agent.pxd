cimport cython

from .evidence cimport Evidence
from .index cimport Sightings, StateIndex
from .late_rewards cimport LateReward
from .q_learning cimport QLearner
from .store cimport Store

cdef int _BEST, _EXPLORED, _FORCED, _UNSEEN, _MISTAKE, _SUGGESTED, _END, _NONE, _TRIES_COUNTED, _TRIES_AHEAD
cdef int _NOISE_MEMORY
cdef double _HABIT_KEPT

cdef class TableAgent(QLearner):
    cdef object sight, next_sight
    cdef Evidence evidence
    cdef int row, place, next_place, preferred
    cdef bint needs_next_action

    cpdef void look(self, state) except *
    @cython.locals(sightings=Sightings)
    cpdef void look_next(self, batch) except *
    cdef one(self, sight, int place)
    cpdef bint is_unchanged(self) except -1
    @cython.locals(index=StateIndex, row=Py_ssize_t)
    cdef key(self)
    @cython.locals(index=StateIndex)
    @cython.final
    cdef inline Py_ssize_t meet(self) except -1
    @cython.locals(table=Store, row=Py_ssize_t, action=Py_ssize_t, epsilon=double, learning=bint, weighed=bint,
                   valued=bint)
    cpdef decide(self, double reward, double discount, bytes legal, forced, suggestion)
    @cython.locals(ahead=Evidence)
    cdef int move_evidence(self, double reward, double discount, Py_ssize_t row, bytes legal, suggestion) except -1
    @cython.locals(row=Py_ssize_t, mask=bytes)
    cpdef void finish(self, double reward, double discount, bytes legal) except *
    @cython.locals(roll=double)
    @cython.final
    cdef inline Py_ssize_t choose(self, Py_ssize_t row, bytes legal, double epsilon) except -1
    @cython.locals(table=Store, action=Py_ssize_t, untried=bytes)
    cdef Py_ssize_t choose_with(self, double roll, Py_ssize_t row, bytes legal, double epsilon) except -1
    @cython.locals(best=double)
    @cython.final
    cdef inline Py_ssize_t choose_best(self, Py_ssize_t row, bytes legal, double roll) except -1
    @cython.locals(table=Store, considered=bytes, action=Py_ssize_t)
    cdef Py_ssize_t choose_by_skill(self, Py_ssize_t row, bytes legal, double roll) except -1
    @cython.locals(table=Store, mask=bytearray, action=Py_ssize_t, cell=Py_ssize_t)
    cdef bytes untried(self, Py_ssize_t row, bytes legal)
    @cython.locals(table=Store, cell=Py_ssize_t, regret=double, tries=double)
    cdef bint dares(self, Py_ssize_t row, bytes legal, Py_ssize_t action) except -1
    @cython.locals(table=Store)
    cdef int note_noise(self, double surprise) except -1
    @cython.locals(found=Evidence, evidence=Evidence)
    cdef Evidence evidence_at(self, Py_ssize_t row, bytes legal, suggestion)
    @cython.locals(evidence=Evidence)
    cdef Evidence evidence_on(self, Py_ssize_t row, Py_ssize_t suggestion)
    @cython.locals(table=Store, preferred=Py_ssize_t, action=Py_ssize_t, roll=double, near=bytes)
    cdef Py_ssize_t choose_by_script(self, Py_ssize_t row, bytes legal, double epsilon, Evidence evidence,
                                     bint suggested) except -1
    @cython.locals(table=Store, evidence=Evidence, late=LateReward, future_value=double, target=double)
    cdef int weigh(self, double reward, double discount, Py_ssize_t row, bytes legal, Evidence ahead) except -1
