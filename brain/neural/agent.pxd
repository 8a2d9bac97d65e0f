cimport cython

from ..policy.agent cimport Agent
from .player cimport Outlook, Player

cdef class NeuralAgent(Agent):
    cdef Player player
    cdef object trainer
    cdef Outlook outlook
    cdef list vector
    cdef tuple choice, suggestion
    cdef bytes legal
    cdef double value, time
    cdef long long before

    cpdef void look(self, state) except *
    cpdef void look_next(self, batch) except *
    @cython.locals(player=Player, outlook=Outlook, masks=list, choice=tuple, script=tuple, suggested=tuple)
    cpdef decide(self, double reward, double discount, bytes legal, forced, suggestion)
    @cython.locals(player=Player)
    cpdef void finish(self, double reward, double discount, bytes legal) except *
    cpdef practise(self, double seconds)
    @cython.locals(player=Player, outlook=Outlook, epsilon=double, best=tuple, choice=tuple)
    cdef tuple choose(self, list masks)
    @cython.locals(chosen=list, head=Py_ssize_t, roll=double)
    cdef tuple draw(self, list masks, double skill, list amounts)
