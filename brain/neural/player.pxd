cimport cython

from ..policy.values cimport Values
from ..spaces.actions cimport Actions
from .inputs cimport Inputs

@cython.final
cdef class Outlook:
    cdef readonly list vector, urges, amounts, outputs

@cython.final
cdef class Player:
    cdef readonly object trainer, heads
    cdef readonly Inputs inputs
    cdef Actions actions
    cdef list starts, rows, free
    cdef Py_ssize_t count, size
    cdef double share
    cdef object state_inputs, critic_inputs, critic, actor
    cdef float[::1] state_cells, critic_cells

    @cython.locals(urges=list, amounts=list)
    cpdef Outlook outlook(self, list vector)
    @cython.locals(at=Py_ssize_t)
    cdef list outputs_at(self, list vector, list amounts)
    cdef list masks(self, bytes legal)
    cdef list among_tried(self, list masks)
    @cython.locals(row=Values, start=Py_ssize_t)
    cdef Py_ssize_t pick(self, list outputs, Py_ssize_t head, bytes mask, double skill, double roll) except -1
    @cython.locals(head=Py_ssize_t)
    cdef list greedy(self, list outputs, list masks)
    @cython.locals(value=double)
    cdef double worth(self, list outputs, list chosen) except? -1e300
    cpdef double worth_of(self, Outlook outlook, tuple choice) except? -1e300
    cdef tuple habit(self, Outlook outlook, list masks)
    cdef tuple verdict(self, Outlook outlook, list masks, tuple script)
    cpdef tuple best(self, Outlook outlook, bytes legal)
